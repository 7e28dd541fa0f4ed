"""The best tree of each sentence in a batch. `textbook.py` has the algorithm in plain form."""

from typing import NamedTuple

import numpy
from numpy import ndarray

from sapar_allen.chart.scores import SpanScores, look_up


class BestTrees(NamedTuple):
    """Each binary tree's spans, parents first. Each has the shape (batch, 2n - 1).

    Padding is the span from 0 to 0, with the label EMPTY.
    """

    starts: ndarray
    ends: ndarray
    labels: ndarray


def decode(scores: SpanScores) -> BestTrees:
    """A span's label does not depend on the rest of the tree, so each keeps its best one."""
    chart, labels = scores.charts(_highest)
    starts, ends = best_spans(chart, scores.lengths)
    return BestTrees(starts, ends, look_up(labels, starts, ends))


def best_spans(chart: ndarray, lengths: ndarray) -> tuple[ndarray, ndarray]:
    """Return the starts and ends in each best binary tree. Ties go to the leftmost split."""
    batch, fences, _ = chart.shape
    if len(lengths) != batch or lengths.max() >= fences:
        raise IndexError("the lengths do not fit the chart")
    spans = numpy.zeros((batch, 2 * fences - 3, 2), numpy.int64)
    for tree, left_widths, length in zip(spans, _best_splits(chart), lengths.tolist(), strict=True):
        tree[: 2 * length - 1] = _follow(left_widths, length)
    return spans[..., 0], spans[..., 1]


def _highest(scores: ndarray) -> tuple[ndarray, ndarray]:
    """Return the highest along the last axis, and its place. On a short axis, `max` is slower."""
    places = scores.argmax(-1)
    row_starts = numpy.arange(0, scores.size, scores.shape[-1]).reshape(places.shape)
    return scores.take(row_starts + places), places


def _best_splits(chart: ndarray) -> ndarray:
    """Return the width of each span's best left child, at [row, start, width of the span].

    The textbook's two inner loops are one step here. For that, each total is kept twice: by its
    start and width, and by its end and width. All left children are then one slice of the first
    table, and all right children one slice of the second.
    """
    fences = chart.shape[1]
    by_start, by_end = numpy.empty((2, *chart.shape), numpy.float32)
    left_widths = numpy.zeros(chart.shape, numpy.int32)
    for width in range(1, fences):
        count = fences - width  # of the spans of this width
        # Shape: (batch, spans)
        totals = chart.diagonal(width, 1, 2)
        if width > 1:
            # Shape: (batch, spans, splits). As the left child widens, the right one narrows.
            children = by_start[:, :count, 1:width] + by_end[:, width:, width - 1 : 0 : -1]
            best, splits = _highest(children)
            left_widths[:, :count, width] = 1 + splits
            totals = totals + best
        by_start[:, :count, width] = by_end[:, width:, width] = totals
    return left_widths


def _follow(left_widths: ndarray, length: int) -> list[tuple[int, int]]:
    """Return one tree's spans, from its root down."""
    spans, waiting = [], [(0, length)]
    while waiting:
        start, end = waiting.pop()
        spans.append((start, end))
        if end - start > 1:
            middle = start + left_widths.item(start, end - start)
            waiting += [(middle, end), (start, middle)]
    return spans
