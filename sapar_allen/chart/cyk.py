"""Exact decoding of span scores. `inside.py` describes a chart."""

import numpy
import torch
from torch import Tensor

from sapar_allen.chart.compiled_cyk import compiled_best_trees
from sapar_allen.chart.inside import inside
from sapar_allen.compat.jit import CAN_COMPILE


def best_splits(scores: Tensor) -> Tensor:
    """Return, by start and width, the width of the left child in each span's best tree."""
    splits = torch.zeros_like(scores, dtype=torch.long)

    def best(children: Tensor, axis: int) -> Tensor:
        _, count, choices = children.shape
        totals, splits[:, :count, choices + 1] = children.max(axis)
        return totals

    inside(scores, scores, best)
    return splits + 1


def best_trees(scores: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
    """Return the starts and ends of the spans in each sentence's best binary tree.

    Both have the shape (batch, 2n - 1), parents first, and are padded with the empty span (0, 0).
    """
    if CAN_COMPILE and scores.device.type == "cpu":
        return compiled_best_trees(scores, lengths)
    trees = numpy.zeros((len(scores), 2 * (2 * scores.size(1) - 3)), dtype=numpy.int64)
    all_splits = best_splits(scores.detach().float()).cpu().numpy()
    for tree, splits, length in zip(trees, all_splits, lengths.tolist(), strict=True):
        spans: list[int] = []
        stack = [(0, length)]
        while stack:
            start, end = span = stack.pop()
            spans += span
            if end - start > 1:
                middle = start + splits.item(start, end - start)
                stack += ((middle, end), (start, middle))
        tree[: len(spans)] = spans
    starts, ends = torch.from_numpy(trees).to(scores.device).view(len(trees), -1, 2).unbind(-1)
    return starts, ends
