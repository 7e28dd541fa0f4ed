"""The best tree of each sentence in a batch. `textbook.py` has the algorithm in plain form."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy
from numpy import ndarray

from sapar_allen.chart.scores import EMPTY, SpanScores, look_up


class BestTrees(NamedTuple):
    """The spans of each sentence's best binary tree, parents first.

    Each array has the shape (batch, 2n - 1), for n words in the longest sentence. Padding is the
    span from 0 to 0, with the label EMPTY.
    """

    starts: ndarray
    ends: ndarray
    labels: ndarray

    @classmethod
    def of_phrases(cls, phrases: Sequence[Sequence[tuple[int, int, int]]]) -> "BestTrees":
        """Build the arrays from each tree's phrases, as `phrases` lists them.

        The binary tree's other spans, which are no phrases, are not restored.
        """
        rows = numpy.zeros((len(phrases), max(1, *map(len, phrases)), 3), numpy.int64)
        for row, own in zip(rows, phrases, strict=True):
            if own:
                row[: len(own)] = own
        return cls(*rows.transpose(2, 0, 1).copy())

    def phrases(self) -> list[list[tuple[int, int, int]]]:
        """Return the start, end and label of each tree's phrases, in order of opening."""
        rows = zip(*(column.tolist() for column in self), strict=True)
        return [[span for span in zip(*row, strict=True) if span[2] != EMPTY] for row in rows]


class Subtrees(NamedTuple):
    """The best binary tree over every span. Each table has the shape (batch, fences, fences)."""

    left_widths: ndarray  # of its left child, at [row, start, width]
    by_start: ndarray  # its score, at [row, start, width]
    by_end: ndarray  # its score again, at [row, end, width]


def decode(scores: SpanScores) -> BestTrees:
    """Return each sentence's best tree."""
    return decode_with_subtrees(scores)[0]


def decode_with_subtrees(scores: SpanScores) -> tuple[BestTrees, Subtrees]:
    """Return each sentence's best tree, and the tables in which it was found.

    A span's label does not depend on the rest of the tree, so each keeps its best one.
    """
    chart, labels = scores.charts(highest)
    subtrees = _best_subtrees(chart)
    starts, ends = _spans_from_roots(subtrees, scores.lengths)
    return BestTrees(starts, ends, look_up(labels, starts, ends)), subtrees


def best_spans(chart: ndarray, lengths: ndarray) -> tuple[ndarray, ndarray]:
    """Return the starts and ends in each best binary tree. Ties go to the leftmost split."""
    return _spans_from_roots(_best_subtrees(chart), lengths)


def _spans_from_roots(subtrees: Subtrees, lengths: ndarray) -> tuple[ndarray, ndarray]:
    """Return the starts and ends in each best tree, by following its splits from the root."""
    batch, fences, _ = subtrees.left_widths.shape
    if len(lengths) != batch or lengths.max() >= fences:
        raise IndexError("the lengths do not fit the chart")
    spans = numpy.zeros((batch, 2 * fences - 3, 2), numpy.int64)
    sentences = zip(spans, subtrees.left_widths, lengths.tolist(), strict=True)
    for tree, left_widths, length in sentences:
        tree[: 2 * length - 1] = _follow(left_widths, length)
    return spans[..., 0], spans[..., 1]


def highest(scores: ndarray) -> tuple[ndarray, ndarray]:
    """Return the highest along the last axis, and its place. On a short axis, `max` is slower."""
    places = scores.argmax(-1)
    row_starts = numpy.arange(0, scores.size, scores.shape[-1]).reshape(places.shape)
    return scores.take(row_starts + places), places


def _best_subtrees(chart: ndarray) -> Subtrees:
    """Find the best binary tree over every span, the narrow ones first.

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
            best, splits = highest(children)
            left_widths[:, :count, width] = 1 + splits
            totals = totals + best
        by_start[:, :count, width] = by_end[:, width:, width] = totals
    return Subtrees(left_widths, by_start, by_end)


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
