"""The arithmetic of rounding a matrix and its input to 8 bits."""

from typing import NamedTuple

import numpy
from numpy import ndarray

# Without VNNI, a CPU adds pairs of products in 16 bits, which weights of 8 bits could overflow.
LARGEST_WEIGHT = 63
LARGEST_INPUT, ZERO = 127, 128
_ROWS_AT_ONCE = 4096  # of a table, so that rounding needs no second copy of it


class Scale(NamedTuple):
    """How to round each feature: its value is its middle, plus a whole number of its steps."""

    middles: ndarray
    steps: ndarray


def fixed_scale(sample: ndarray, headroom: float) -> Scale:
    """Return a scale for vectors like the sample's rows, which may reach `headroom` times as far.

    A transformer has a few features that are always far larger than the rest. One step for all
    would round the small ones away, and a step in proportion to each would do the same to their
    weights. The square root shares the harm, as in SmoothQuant (Xiao et al. 2023). It also leaves
    the small features room for several times the values that the sample has.
    """
    highest, lowest = sample.max(axis=0), sample.min(axis=0)
    reaches = (highest - lowest) / 2
    reaches = reaches.clip(min=max(numpy.median(reaches), 1e-6))
    steps = numpy.sqrt(reaches * reaches.max()) * headroom / LARGEST_INPUT
    return Scale((highest + lowest) / 2, steps)


def rounded_weight(weight: ndarray) -> tuple[ndarray, ndarray]:
    """Round a matrix of shape (outputs, inputs). Return whole numbers, and each output's step."""
    steps = abs(weight).max(axis=1).clip(min=1e-12) / LARGEST_WEIGHT
    return numpy.rint(weight / steps[:, None]).astype(numpy.int8), steps


def rounded_table(table: ndarray) -> tuple[ndarray, ndarray]:
    """Round a table of embeddings. Return whole numbers, and each row's step, (rows, 1)."""
    steps = numpy.maximum(table.max(axis=1), -table.min(axis=1)).clip(min=1e-12) / LARGEST_INPUT
    whole = numpy.empty(table.shape, numpy.int8)
    for first in range(0, len(table), _ROWS_AT_ONCE):
        rows = slice(first, first + _ROWS_AT_ONCE)
        whole[rows] = numpy.rint(table[rows] / steps[rows, None])
    return whole, steps[:, None]
