"""The classes into which the boundary product sorts spans by their width."""

import numpy
from numpy import ndarray

WIDTH_CLASSES = 20
WIDEST = 512  # this and all wider spans are in the last class
_EXACT_WIDTHS = 8  # wider spans share a class with others, two classes to each doubling


def width_classes(fences: int) -> ndarray:
    """Return the class of each width from 0 to `fences` - 1."""
    widths = numpy.arange(fences)
    shared = numpy.log2(widths.clip(min=1) ** 2).astype(numpy.int64) + 2
    return numpy.where(widths < _EXACT_WIDTHS, widths, shared.clip(max=WIDTH_CLASSES - 1))
