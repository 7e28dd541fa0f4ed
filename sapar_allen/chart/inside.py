"""The recursion that totals a sentence's trees, for marginals. `scores.py` describes a chart."""

from collections.abc import Callable
from typing import NamedTuple

import numpy
from numpy import ndarray


class InsideTotals(NamedTuple):
    """Two charts of the total over each span's subtrees."""

    left: ndarray  # where the span is a left child
    right: ndarray  # where it is a right child, or the root

    def roots(self, lengths: ndarray) -> ndarray:
        """Return the total over each whole sentence's trees, of shape (batch,)."""
        return self.right[numpy.arange(len(lengths)), 0, lengths]


def splits_of(width: int, fences: int) -> tuple[ndarray, ndarray, ndarray]:
    """Return starts, middles and ends of one width's spans, to broadcast to (spans, splits)."""
    starts = numpy.arange(fences - width)[:, None]
    return starts, starts + numpy.arange(1, width), starts + width


def inside(
    as_left: ndarray, as_right: ndarray, reduce: Callable[[ndarray], ndarray]
) -> InsideTotals:
    """Total the binary trees over every span. `reduce` is the semiring's sum over the last axis.

    A span scores `as_left` where it is a left child, and `as_right` elsewhere. This is Eq. 3 and 4
    of the paper: O(n^3) time in n batched steps, and O(n^2) memory.
    """
    left, right = as_left.copy(), as_right.copy()
    fences = left.shape[1]
    for width in range(2, fences):
        starts, middles, ends = splits_of(width, fences)
        # Shape: (batch, spans, 1)
        below = reduce(left[:, starts, middles] + right[:, middles, ends])[..., None]
        left[:, starts, ends] += below
        right[:, starts, ends] += below
    return InsideTotals(left, right)


def one_binarisation(
    phrase: ndarray, empty: ndarray, either: Callable[[ndarray, ndarray], ndarray]
) -> tuple[ndarray, ndarray]:
    """Return the two charts under which `inside` meets each tree once, however flat it is.

    `phrase` and `empty` score a span that is a phrase and one that is not, and `either` is the
    semiring's sum. A phrase's children branch to the right: a left child is a word or a phrase.
    """
    as_right = either(phrase, empty)
    return numpy.where(single_words(phrase), as_right, phrase), as_right


def single_words(chart: ndarray) -> ndarray:
    """Return a mask of shape (fences, fences), which is true for the spans of one word."""
    return numpy.eye(chart.shape[1], k=1, dtype=bool)


def log_sum_exp(scores: ndarray) -> ndarray:
    """Return log(sum(exp(scores))) along the last axis. With this, `inside` sums all trees."""
    peak = scores.max(-1)
    return peak + numpy.log(numpy.exp(scores - peak[..., None]).sum(-1))
