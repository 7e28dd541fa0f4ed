"""The recursion that totals a sentence's trees, for marginals. `scores.py` describes a chart."""

from typing import NamedTuple

import numpy
from numpy import ndarray


class InsideTotals(NamedTuple):
    """The log total over each span's subtrees. Each table has the shape (fences, fences, batch).

    As in `cyk.py`, one is by starts and one by ends, so that the children of all the spans of one
    width are a slice of each. The width comes first, since numpy sums fastest along that axis.
    """

    left: ndarray  # at [width, start], where the span is a left child
    right: ndarray  # at [width, end], where it is a right child, or the root
    below: ndarray  # at [width, start], without the span's own score

    def by_split(self, width: int) -> ndarray:
        """Return the total over both children of a width's spans, as (splits, spans, batch)."""
        return self.left[left_children(width)] + self.right[right_children(width)]

    def roots(self, lengths: ndarray) -> ndarray:
        """Return the total over each whole sentence's trees, of shape (batch,)."""
        return self.right[lengths, lengths, numpy.arange(len(lengths))]


def left_children(width: int) -> tuple[slice, slice]:
    """Return where a table by starts has the left children of a width's spans, narrowest first."""
    return numpy.s_[1:width, :-width]


def right_children(width: int) -> tuple[slice, slice]:
    """Return where a table by ends has the right children that go with those."""
    return numpy.s_[width - 1 : 0 : -1, width:]


def inside(as_left: ndarray, as_right: ndarray) -> InsideTotals:
    """Total the binary trees over every span.

    A span scores `as_left` where it is a left child, and `as_right` elsewhere. This is Eq. 3 and 4
    of the paper, with sums for maxima: O(n^3) time in n batched steps, and O(n^2) memory.
    """
    batch, fences, _ = as_left.shape
    totals = InsideTotals(*numpy.zeros((3, fences, fences, batch)))
    for width in range(1, fences):
        # Shape: (spans, batch)
        below = log_sum_exp(totals.by_split(width), axis=0) if width > 1 else 0.0
        totals.below[width, :-width] = below
        totals.left[width, :-width] = below + as_left.diagonal(width, 1, 2).T
        totals.right[width, width:] = below + as_right.diagonal(width, 1, 2).T
    return totals


def one_binarisation(phrase: ndarray, empty: ndarray) -> tuple[ndarray, ndarray]:
    """Return the two charts under which `inside` meets each tree once, however flat it is.

    `phrase` and `empty` score a span that is a phrase and one that is not. A phrase's children
    branch to the right: a left child is a word or a phrase.
    """
    as_right = numpy.logaddexp(phrase, empty)
    return numpy.where(single_words(phrase), as_right, phrase), as_right


def single_words(chart: ndarray) -> ndarray:
    """Return a mask of shape (fences, fences), which is true for the spans of one word."""
    return numpy.eye(chart.shape[1], k=1, dtype=bool)


def log_sum_exp(scores: ndarray, axis: int) -> ndarray:
    """Return log(sum(exp(scores))) along an axis, with no overflow."""
    peak = scores.max(axis, keepdims=True)
    return peak.squeeze(axis) + numpy.log(numpy.exp(scores - peak).sum(axis))
