"""Exact decoding of span scores.

A chart has the shape (batch, fences, fences): `chart[b, start, end]` is about words[start:end].
Entries with start >= end, or past a sentence's length, may hold any finite value.
"""

import torch
from torch import Tensor


def best_splits(scores: Tensor) -> Tensor:
    """Return, by start and width, the width of the left child in each span's best tree.

    This is Eq. 3 and 4 of the paper: O(n^3) time in n batched steps, and O(n^2) memory.
    """
    batch, fences, _ = scores.shape
    length = fences - 1
    # The best subtree scores, stored twice so that the children of all spans of one width are two
    # plain slices: by (start, width), and by (end, length - width).
    by_start = scores.new_empty(batch, fences, fences)
    by_end = scores.new_empty(batch, fences, fences)
    splits = scores.new_zeros(batch, fences, fences, dtype=torch.long)
    for width in range(1, fences):
        count = fences - width
        # Shape: (batch, count)
        best = scores.diagonal(width, 1, 2)
        if width > 1:
            # Shape: (batch, count, width - 1)
            children = by_start[:, :count, 1:width] + by_end[:, width:, count:length]
            best_children, splits[:, :count, width] = children.max(-1)
            best = best + best_children
        by_start[:, :count, width] = best
        by_end[:, width:, length - width] = best
    return splits + 1


def best_trees(scores: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
    """Return the starts and ends of the spans in each sentence's best binary tree.

    Both have the shape (batch, 2n - 1), parents first, and are padded with the empty span (0, 0).
    """
    size = 2 * scores.size(1) - 3
    trees = []
    all_splits = best_splits(scores.detach().float()).cpu().numpy()
    for splits, length in zip(all_splits, lengths.tolist(), strict=True):
        spans: list[int] = []
        stack = [(0, length)]
        while stack:
            start, end = span = stack.pop()
            spans += span
            if end - start > 1:
                middle = start + splits.item(start, end - start)
                stack += ((middle, end), (start, middle))
        trees.append(spans + [0] * (2 * size - len(spans)))
    starts, ends = torch.tensor(trees, device=scores.device).view(-1, size, 2).unbind(-1)
    return starts, ends
