"""The best tree of each sentence in a batch. `textbook.py` has the algorithm in plain form."""

from typing import NamedTuple

import numpy
from numpy import ndarray

from sapar_allen.chart.inside import best, inside
from sapar_allen.chart.jit import CAN_COMPILE, compiled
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
    chart, labels = scores.charts(_best_label)
    starts, ends = best_spans(chart, scores.lengths)
    return BestTrees(starts, ends, look_up(labels, starts, ends))


def best_spans(chart: ndarray, lengths: ndarray) -> tuple[ndarray, ndarray]:
    """Return the starts and ends in each best binary tree. Ties go to the leftmost split."""
    batch, fences, _ = chart.shape
    if len(lengths) != batch or lengths.max() >= fences:
        raise IndexError("the lengths do not fit the chart")  # compiled code would read on
    totals = numpy.array(chart, numpy.float32, order="C")
    if CAN_COMPILE:
        _add_best_children(totals, lengths)
    else:
        totals = inside(totals, totals, best).right
    spans = numpy.zeros((batch, 2 * fences - 3, 2), numpy.int64)
    _follow_splits(spans, totals, lengths)
    return spans[..., 0], spans[..., 1]


def _best_label(scores: ndarray) -> tuple[ndarray, ndarray]:
    labels = scores.argmax(-1)
    return numpy.take_along_axis(scores, labels[..., None], -1)[..., 0], labels


@compiled
def _add_best_children(totals: ndarray, lengths: ndarray) -> None:
    """`inside` with `best`, in loops that skip the padding."""
    for row, length in enumerate(lengths):
        chart = totals[row]
        for width in range(1, length + 1):
            for start in range(length - width + 1):
                end, below = start + width, numpy.float32(0)
                for middle in range(start + 1, end):
                    children = chart[start, middle] + chart[end, middle]
                    if middle == start + 1 or children > below:
                        below = children
                # The mirror image lets both children be read along rows, which is much faster.
                chart[start, end] = chart[end, start] = chart[start, end] + below


@compiled
def _follow_splits(spans: ndarray, totals: ndarray, lengths: ndarray) -> None:
    """Fill in each tree from its root down. A subtree over n words takes 2n - 1 places."""
    for row, length in enumerate(lengths):
        spans[row, 0, 1] = length
        for place in range(2 * length - 1):
            start, end = spans[row, place, 0], spans[row, place, 1]
            if end - start > 1:
                children = totals[row, start, start + 1 : end] + totals[row, start + 1 : end, end]
                middle = start + 1 + children.argmax()
                right = place + 2 * (middle - start)
                spans[row, place + 1, 0], spans[row, place + 1, 1] = start, middle
                spans[row, right, 0], spans[row, right, 1] = middle, end
