"""The attention weights of Eq. 5, from one table of logits by fencepost."""

import torch
from torch import Tensor
from torch.nn import functional

from sapar_allen.modules.spans.boundary_difference import Projection
from sapar_allen.modules.spans.ngram_matches import Matches

_SAFE_EXPONENT = 16  # up to here fp32 holds the gradients, which multiply three exponentials
_OUTSIDE = -1e30  # far below any logit, and far enough above the least float to be added up


def span_softmax(logits: Tensor, matches: Matches, categories: Tensor) -> Projection:
    """Return a function for the softmax of P[end] - P[start], by category, over a span's matches.

    `logits` is P, (batch, fences, matches), and `categories` is one-hot, (batch, matches, kinds).
    Unless P is huge, exp(P[end] - P[start]) is a product of two tables, so that no span takes an
    exponential.
    """
    batch, fences, count = logits.shape
    logits = logits.to(torch.promote_types(logits.dtype, torch.float32))  # up from half precision
    logits = logits - logits.detach().gather(1, matches.starts.unsqueeze(1))
    may_start, may_end = matches.by_fencepost(fences)
    if is_safe := logits.abs().max() <= _SAFE_EXPONENT:
        tables = (-logits).exp() * may_start, logits.exp() * may_end
    else:
        tables = (-logits).masked_fill(~may_start, _OUTSIDE), logits.masked_fill(~may_end, _OUTSIDE)
    first_rows = torch.arange(batch, device=logits.device).unsqueeze(1) * fences
    # Shape: (batch, kinds, matches)
    kinds = categories.transpose(1, 2).to(logits)

    @torch.autocast(logits.device.type, enabled=False)
    def weights(starts: Tensor, ends: Tensor) -> Tensor:
        # Shape, each: (batch, spans, matches)
        at_start = functional.embedding(first_rows + starts, tables[0].view(-1, count))
        at_end = functional.embedding(first_rows + ends, tables[1].view(-1, count))
        terms = at_start * at_end if is_safe else _shifted_exp(at_start + at_end, kinds)
        # Shape: (batch, spans, kinds)
        sums = (kinds @ terms.transpose(1, 2)).transpose(1, 2)
        return terms / ((sums + (sums == 0)) @ kinds)  # an empty category gives zeros, not NaN

    return weights


def _shifted_exp(logits: Tensor, kinds: Tensor) -> Tensor:
    """Return the exponentials, divided by the largest in each span and category."""
    peaks = (logits.detach().unsqueeze(2) + (1 - kinds.unsqueeze(1)) * _OUTSIDE).amax(-1)
    return (logits - peaks.clamp(min=_OUTSIDE / 2) @ kinds).exp()
