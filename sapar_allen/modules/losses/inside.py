"""The torch twin of `chart/inside.py`, laid out so that a training step copies no table."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor


class SubtreeSums(NamedTuple):
    """Totals over each span's subtrees, laid out so that children are plain slices."""

    left: Tensor  # of the span as a left child, by (start, width)
    right: Tensor  # of the span as a right child or the root, by (end, longest length - width)

    def children(self, width: int) -> tuple[Tensor, Tensor]:
        """Return the left and the right children of all the spans of one width.

        They are views, each (batch, starts, splits).
        """
        fences = self.left.size(1)
        return self.left[:, : fences - width, 1:width], self.right[:, width:, fences - width : -1]

    def spans(self, width: int) -> tuple[Tensor, Tensor]:
        """Return the spans of one width in `left` and in `right`: views, (batch, starts)."""
        return self.left[:, :-width, width], self.right[:, width:, -1 - width]

    def roots(self, lengths: Tensor) -> Tensor:
        """Return the total over each whole sentence, with the shape (batch,)."""
        return self.right[torch.arange(len(lengths), device=lengths.device), lengths, -1 - lengths]


def inside(
    as_left: Tensor, as_right: Tensor, reduce: Callable[[Tensor, int], Tensor]
) -> SubtreeSums:
    """Total the binary trees over every span, with `reduce` as the semiring's sum over splits.

    A span scores `as_left` where it is a left child, and `as_right` elsewhere. This is Eq. 3 and 4
    of the paper: O(n^3) time in n batched steps, and O(n^2) memory. It takes no gradients.
    """
    totals = SubtreeSums(
        *torch.zeros(2, *as_left.shape, dtype=as_left.dtype, device=as_left.device)
    )
    below = as_left.new_zeros(())
    for width in range(1, as_left.size(1)):
        if width > 1:
            below = reduce(torch.add(*totals.children(width)), -1)
        for chart, total in zip((as_left, as_right), totals.spans(width), strict=True):
            torch.add(chart.diagonal(width, 1, 2), below, out=total)
    return totals


def one_binarisation(phrase: Tensor, empty: Tensor) -> tuple[Tensor, Tensor]:
    """Return the two charts under which `inside` meets each tree once, however flat it is.

    `phrase` and `empty` score a span that is a phrase and one that is not. A phrase's children
    branch to the right: a left child is a word or a phrase.
    """
    as_right = torch.logaddexp(phrase, empty)
    as_left = phrase.clone()
    as_left.diagonal(1, 1, 2).copy_(as_right.diagonal(1, 1, 2))
    return as_left, as_right
