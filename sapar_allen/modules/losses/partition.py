"""The sum of exp(score) over all trees, and its gradient."""

from typing import Any

import torch
from torch import Tensor

from sapar_allen.chart.scores import EMPTY
from sapar_allen.modules.losses.charts import ScoreFunction, fill_charts
from sapar_allen.modules.losses.inside import SubtreeSums, inside, one_binarisation


def log_partition(score: ScoreFunction, lengths: Tensor, chunk: int) -> Tensor:
    """Return the log of the sum over each sentence's distinct trees, with shape (batch,)."""
    phrase, empty = fill_charts(score, lengths, chunk, _phrase_and_empty)
    return _total(phrase, empty, lengths)


def _phrase_and_empty(scores: Tensor) -> tuple[Tensor, Tensor]:
    """Return each span's log total over the phrase labels, and its empty label's score.

    They are in double precision, since a long sentence's totals run into thousands.
    """
    return scores[..., EMPTY + 1 :].logsumexp(-1).double(), scores[..., EMPTY].double()


def _total(phrase: Tensor, empty: Tensor, lengths: Tensor) -> Tensor:
    """Return the log of the sum over distinct trees, from the charts of `_phrase_and_empty`."""
    return _InsideOutside.apply(*one_binarisation(phrase, empty), lengths)


class _InsideOutside(torch.autograd.Function):
    """The inside algorithm, with the outside algorithm as its backward pass.

    Autograd would keep O(n^3) numbers.
    """

    @staticmethod
    def forward(context: Any, as_left: Tensor, as_right: Tensor, lengths: Tensor) -> Tensor:
        """Return each sentence's log total, and keep every span's for the backward pass."""
        context.totals = inside(as_left, as_right, torch.logsumexp)
        context.lengths = lengths
        return context.totals.roots(lengths)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None]:
        """Pass the gradient down from each root, sharing a span's among its splits."""
        totals, lengths = context.totals, context.lengths
        flow = SubtreeSums(*map(torch.zeros_like, totals))
        flow.right[torch.arange(len(lengths)), lengths, -1 - lengths] = gradient
        as_left, as_right = map(torch.zeros_like, totals)
        for width in range(as_left.size(1) - 1, 0, -1):
            left, right = flow.spans(width)
            as_left.diagonal(width, 1, 2).copy_(left)
            as_right.diagonal(width, 1, 2).copy_(right)
            # Shape: (batch, starts, splits)
            by_split = torch.add(*totals.children(width)).softmax(-1) * (left + right).unsqueeze(-1)
            for children in flow.children(width):
                children += by_split
        return as_left, as_right, None
