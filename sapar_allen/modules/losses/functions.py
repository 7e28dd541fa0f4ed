"""The losses of a chart parser. Each gives one number a sentence, with the shape (batch,).

In all of them, `score` gives the label scores of some spans, `lengths` has the number of words in
each sentence, and `chunk` is about how many spans to score at a time. `span_loss.py` registers
them under the names that a config uses, such as `hinge`.
"""

from collections.abc import Sequence

import torch
from torch import Tensor

from sapar_allen.chart.masks import Mask
from sapar_allen.chart.scores import EMPTY
from sapar_allen.modules.losses.charts import (
    LabelledSpans,
    ScoreFunction,
    decode,
    fill_charts,
    label_chart,
    look_up,
    masked,
)
from sapar_allen.modules.losses.partition import log_partition


def hinge_loss(score: ScoreFunction, lengths: Tensor, gold: LabelledSpans, chunk: int) -> Tensor:
    """Return by how much the best rival of the gold tree, with its margin, outscores it.

    This is the paper's loss (Section 3.3): the structured hinge loss of Stern et al. (2017), with a
    margin of 1 for each wrong span. Only the spans of the gold tree and of its best rival are
    scored with gradients. If s is a tree's score, and Δ counts its wrong spans, then

        loss = max(0, max over trees T of [s(T) + Δ(T, gold)] − s(gold))
    """
    chart = label_chart(gold, int(lengths.max()) + 1)

    def with_margin(starts: Tensor, ends: Tensor) -> Tensor:
        """Return scores in which every label but the gold one has gained 1."""
        scores = score(starts, ends)
        right = look_up(chart, starts, ends).unsqueeze(-1)
        return (scores + 1).scatter_(-1, right, scores.gather(-1, right))

    rival = decode(with_margin, lengths, chunk)
    both = LabelledSpans(*(torch.cat(pair, dim=1) for pair in zip(rival, gold, strict=True)))
    sizes = [rival.labels.size(1), gold.labels.size(1)]
    rival_scores, gold_scores = _scores_of(score, both).split(sizes, dim=1)
    margin = (rival.labels != look_up(chart, rival.starts, rival.ends)).sum(1)
    return (rival_scores.sum(1) + margin - gold_scores.sum(1)).clamp(min=0)


def crf_loss(
    score: ScoreFunction, lengths: Tensor, gold: LabelledSpans, chunk: int, margin: float = 0.0
) -> Tensor:
    """Return the negative log probability of the gold tree, among all trees.

    Each rival gains `margin` for each phrase that it adds or misses (Gimpel and Smith 2010).
    """
    if margin:
        score = _with_costs(score, label_chart(gold, int(lengths.max()) + 1), margin)
    return (log_partition(score, lengths, chunk) - _scores_of(score, gold).sum(1)).float()


def partial_loss(
    score: ScoreFunction, lengths: Tensor, known: Sequence[Mask], chunk: int
) -> Tensor:
    """Return the negative log probability of all the trees that obey what is known."""
    completions = log_partition(masked(score, known, lengths), lengths, chunk)
    return (log_partition(score, lengths, chunk) - completions).float()


def per_span_loss(score: ScoreFunction, lengths: Tensor, gold: LabelledSpans, chunk: int) -> Tensor:
    """Return the cross-entropy of each span's label on its own, summed over spans."""
    (totals,) = fill_charts(score, lengths, chunk, lambda scores: [scores.logsumexp(-1)])
    ends = torch.arange(totals.size(1), device=lengths.device)
    within = totals.sum(1) * (ends <= lengths.unsqueeze(1))
    return within.sum(1) - _scores_of(score, gold).sum(1)


def _with_costs(score: ScoreFunction, chart: Tensor, margin: float) -> ScoreFunction:
    """Return scores under which a tree gains `margin` for each phrase that it adds or misses.

    Charge a missed phrase by lowering the gold label, so that the empty one stays at 0.
    """

    def with_costs(starts: Tensor, ends: Tensor) -> Tensor:
        scores = score(starts, ends)
        right = look_up(chart, starts, ends).unsqueeze(-1)
        costs = torch.full_like(scores, margin).scatter_(-1, right, -margin)
        costs[..., EMPTY] = 0
        return scores + costs

    return with_costs


def _scores_of(score: ScoreFunction, spans: LabelledSpans) -> Tensor:
    """Return each span's score for its own label, with the shape (batch, spans)."""
    return score(spans.starts, spans.ends).gather(-1, spans.labels.unsqueeze(-1)).squeeze(-1)
