"""Best labelled trees and the hinge loss, from a function that scores spans on demand.

No tensor here has both a chart's size and a label axis, so memory is O(n^2).
"""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

from sapar_allen.chart.cyk import best_trees

EMPTY = 0  # the label of a span that is no phrase; its score is always 0

# Takes starts and ends, each (batch, spans), and gives scores, (batch, spans, labels). It must give
# finite scores to spans that are empty or lie past a sentence's end.
SpanScores = Callable[[Tensor, Tensor], Tensor]


class LabelledSpans(NamedTuple):
    """Each has the shape (batch, spans). Padding has the label EMPTY."""

    starts: Tensor
    ends: Tensor
    labels: Tensor


def decode(
    score: SpanScores, lengths: Tensor, chunk: int, *, against: LabelledSpans | None = None
) -> LabelledSpans:
    """Return each sentence's best tree, scoring about `chunk` spans of the batch at a time.

    With `against`, each span whose label differs from that tree's scores 1 more.
    """
    batch, fences = len(lengths), int(lengths.max()) + 1
    rows = torch.arange(batch, device=lengths.device).unsqueeze(1)
    gold = None if against is None else label_chart(against, fences)
    chart = torch.zeros(batch, fences, fences, device=lengths.device)
    labels = torch.full_like(chart, EMPTY, dtype=torch.long)
    with torch.no_grad():
        pairs = torch.triu_indices(fences, fences, 1, device=lengths.device)
        for starts, ends in pairs.split(max(1, chunk // batch), dim=1):
            scores = score(starts.expand(batch, -1), ends.expand(batch, -1)).float()
            if gold is not None:
                right = gold[:, starts, ends].unsqueeze(-1)
                scores = (scores + 1).scatter_(-1, right, scores.gather(-1, right))
            chart[:, starts, ends], labels[:, starts, ends] = scores.max(-1)
        starts, ends = best_trees(chart, lengths)
    torch.clear_autocast_cache()  # weights first cast just now would stay cut off from gradients
    return LabelledSpans(starts, ends, labels[rows, starts, ends])


def hinge_loss(score: SpanScores, lengths: Tensor, gold: LabelledSpans, chunk: int) -> Tensor:
    """Return each sentence's structured hinge loss (Stern et al. 2017), with shape (batch,).

    Only the spans of the gold tree and of its best rival are scored with gradients.
    """
    rival = decode(score, lengths, chunk, against=gold)
    rows = torch.arange(len(lengths), device=lengths.device).unsqueeze(1)
    right = label_chart(gold, int(lengths.max()) + 1)[rows, rival.starts, rival.ends]
    starts, ends, labels = (torch.cat(pair, dim=1) for pair in zip(rival, gold, strict=True))
    # Shape: (batch, rival spans + gold spans)
    scores = score(starts, ends).float().gather(-1, labels.unsqueeze(-1)).squeeze(-1)
    rival_scores, gold_scores = scores.split([rival.labels.size(1), gold.labels.size(1)], dim=1)
    margin = (rival.labels != right).sum(1)
    return (rival_scores.sum(1) + margin - gold_scores.sum(1)).clamp(min=0)


def label_chart(spans: LabelledSpans, fences: int) -> Tensor:
    """Return each span's label, with the shape (batch, fences, fences)."""
    chart = spans.labels.new_full((len(spans.labels), fences * fences), EMPTY)
    chart.scatter_(1, spans.starts * fences + spans.ends, spans.labels)
    return chart.view(-1, fences, fences)
