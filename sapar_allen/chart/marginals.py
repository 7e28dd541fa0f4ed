"""The distribution over trees in which probability is proportional to exp(score)."""

from typing import Any

import torch
from torch import Tensor

from sapar_allen.chart.inside import Subtrees, inside, one_binarisation
from sapar_allen.chart.labelled import EMPTY, SpanScores, fill_charts, look_up


def log_partition(score: SpanScores, lengths: Tensor, chunk: int) -> Tensor:
    """Return the log of the sum over each sentence's distinct trees, with shape (batch,)."""
    phrase, empty = fill_charts(score, lengths, chunk, _phrase_and_empty)
    return _total(phrase, empty, lengths)


def label_marginals(
    score: SpanScores, lengths: Tensor, chunk: int, starts: Tensor, ends: Tensor
) -> Tensor:
    """Return the probability that each given span has each label, (batch, spans, labels)."""
    with torch.no_grad():
        phrase, empty = fill_charts(score, lengths, chunk, _phrase_and_empty)
        shares = score(starts, ends)[..., EMPTY + 1 :].double().softmax(-1)
    with torch.inference_mode(False), torch.enable_grad():
        leaf = phrase.clone().requires_grad_()
        (is_phrase,) = torch.autograd.grad(_total(leaf, empty.clone(), lengths).sum(), leaf)
    is_phrase = look_up(is_phrase, starts, ends).unsqueeze(-1)
    return torch.cat([1 - is_phrase, is_phrase * shares], dim=-1).clamp(0, 1)


def _phrase_and_empty(scores: Tensor) -> tuple[Tensor, Tensor]:
    """In double precision, since a long sentence's totals run into thousands."""
    return scores[..., EMPTY + 1 :].logsumexp(-1).double(), scores[..., EMPTY].double()


def _total(phrase: Tensor, empty: Tensor, lengths: Tensor) -> Tensor:
    return _InsideOutside.apply(*one_binarisation(phrase, empty, torch.logaddexp), lengths)


class _InsideOutside(torch.autograd.Function):
    """The backward pass is the outside algorithm. Autograd would keep O(n^3) numbers."""

    @staticmethod
    def forward(context: Any, as_left: Tensor, as_right: Tensor, lengths: Tensor) -> Tensor:
        context.totals, context.lengths = inside(as_left, as_right, torch.logsumexp), lengths
        return context.totals.roots(lengths)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None]:
        totals, lengths = context.totals, context.lengths
        flow = Subtrees(*map(torch.zeros_like, totals))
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
