"""The torch twin of `chart/scores.py`: charts that stay on the device, and carry gradients."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from sapar_allen.chart.cyk import best_spans
from sapar_allen.chart.masks import Mask, barred_labels
from sapar_allen.chart.scores import EMPTY, IMPOSSIBLE

# Takes starts and ends, each (batch, spans), and gives scores, (batch, spans, labels). It must give
# finite scores to spans that are empty or lie past a sentence's end.
ScoreFunction = Callable[[Tensor, Tensor], Tensor]


class LabelledSpans(NamedTuple):
    """A batch's trees, as the start, end and label id of each of their spans.

    Each has the shape (batch, spans). Padding has the label EMPTY.
    """

    starts: Tensor
    ends: Tensor
    labels: Tensor


def fill_charts(
    score: ScoreFunction,
    lengths: Tensor,
    chunk: int,
    summarise: Callable[[Tensor], Sequence[Tensor]],
) -> list[Tensor]:
    """Score every span, and return a chart, (batch, fences, fences), for each summary of it.

    Args:
        score: Gives the label scores of some spans.
        lengths: The number of words in each sentence.
        chunk: About how many spans to score at a time.
        summarise: Reduces scores over their labels, to one or more tensors of (batch, spans).
    """
    batch, fences = len(lengths), int(lengths.max()) + 1
    charts: list[Tensor] = []
    pairs = torch.triu_indices(fences, fences, 1, device=lengths.device)
    for starts, ends in pairs.split(max(1, chunk // batch), dim=1):
        summaries = summarise(score(starts.expand(batch, -1), ends.expand(batch, -1)))
        if not charts:
            charts = [summary.new_zeros(batch, fences, fences) for summary in summaries]
        for chart, summary in zip(charts, summaries, strict=True):
            chart[:, starts, ends] = summary
    return charts


def decode(score: ScoreFunction, lengths: Tensor, chunk: int) -> LabelledSpans:
    """Return each sentence's best tree (Eq. 1, by Eq. 3 and 4), parents first."""
    with torch.no_grad():
        best, labels = fill_charts(score, lengths, chunk, lambda scores: scores.max(-1))
    torch.clear_autocast_cache()  # weights first cast just now would stay cut off from gradients
    spans = best_spans(best.float().cpu().numpy(), lengths.cpu().numpy())
    starts, ends = (torch.from_numpy(fences).to(lengths.device) for fences in spans)
    return LabelledSpans(starts, ends, look_up(labels, starts, ends))


def look_up(chart: Tensor, starts: Tensor, ends: Tensor) -> Tensor:
    """Return each sentence's cells of a chart at some spans, with the shape (batch, spans)."""
    return chart[torch.arange(len(chart), device=chart.device).unsqueeze(1), starts, ends]


def label_chart(spans: LabelledSpans, fences: int) -> Tensor:
    """Return each span's label, with the shape (batch, fences, fences)."""
    chart = spans.labels.new_full((len(spans.labels), fences * fences), EMPTY)
    chart.scatter_(1, spans.starts * fences + spans.ends, spans.labels)
    return chart.view(-1, fences, fences)


def masked(score: ScoreFunction, masks: Sequence[Mask], lengths: Tensor) -> ScoreFunction:
    """Return scores under which any tree that breaks a mask is IMPOSSIBLE."""
    tables = barred_labels(masks, int(lengths.max()) + 1)
    kinds, barred = (torch.from_numpy(table).to(lengths.device) for table in tables)

    def masked_score(starts: Tensor, ends: Tensor) -> Tensor:
        return score(starts, ends).masked_fill(barred[look_up(kinds, starts, ends)], IMPOSSIBLE)

    return masked_score


def tempered(score: ScoreFunction, temperature: float) -> ScoreFunction:
    """Return scores divided by a temperature. Above 1, it evens out the trees' probabilities."""
    return lambda starts, ends: score(starts, ends) / temperature
