"""CYK for a CPU, compiled by numba. It gives the trees of `cyk.py`, and skips the padding."""

import numpy
import torch
from numpy import ndarray
from torch import Tensor

from sapar_allen.compat.jit import arrays, compiled


def compiled_best_trees(scores: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
    batch, fences, _ = scores.shape
    if len(lengths) != batch or lengths.max() >= fences:
        raise IndexError("the lengths do not fit the chart")  # compiled code would read on
    trees = torch.zeros(batch, 2 * fences - 3, 2, dtype=torch.long)
    _decode(*arrays(trees, scores.float(), lengths))
    starts, ends = trees.unbind(-1)
    return starts, ends


@compiled
def _decode(trees: ndarray, scores: ndarray, lengths: ndarray) -> None:
    fences = scores.shape[1]
    # Each total is kept at [start, end] and at [end, start], so that both children lie along rows.
    totals = numpy.zeros((fences, fences), numpy.float32)
    middles = numpy.zeros((fences, fences), numpy.int64)
    for row, length in enumerate(lengths):
        for width in range(1, length + 1):
            for start in range(length - width + 1):
                end, below = start + width, numpy.float32(0)
                for middle in range(start + 1, end):
                    children = totals[start, middle] + totals[end, middle]
                    if middle == start + 1 or children > below:
                        below, middles[start, end] = children, middle
                totals[start, end] = totals[end, start] = scores[row, start, end] + below

        # A subtree over n words has 2n - 1 spans, which gives each child's place.
        trees[row, 0, 1] = length
        for place in range(2 * length - 1):
            start, end = trees[row, place, 0], trees[row, place, 1]
            if end - start > 1:
                middle = middles[start, end]
                right = place + 2 * (middle - start)
                trees[row, place + 1, 0], trees[row, place + 1, 1] = start, middle
                trees[row, right, 0], trees[row, right, 1] = middle, end
