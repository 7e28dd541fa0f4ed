"""The attention weights of Eq. 5, from one table of logits by fencepost.

exp(P[end] - P[start]) is a product of two tables, so that no span takes an exponential.
"""

import torch
from torch import Tensor

from sapar_allen.modules.spans.boundary_difference import Tables, rows_at
from sapar_allen.modules.spans.ngram_matches import Matches

# Up to these, fp32 and fp64 hold the gradients, which multiply three exponentials.
_FP32_EXPONENT, _FP64_EXPONENT = 16, 200
SOFTMAX_TABLES = ("start_terms", "end_terms", "categories")


def softmax_tables(logits: Tensor, matches: Matches, categories: Tensor) -> Tables:
    """Take P, (batch, fences, matches), and one-hot categories, (batch, matches, kinds)."""
    logits = logits.to(torch.promote_types(logits.dtype, torch.float32))  # up from half precision
    logits = logits - logits.detach().gather(1, matches.starts.unsqueeze(1))
    if torch.jit.is_tracing() or logits.abs().max() > _FP32_EXPONENT:  # a graph has no branches
        logits = logits.clamp(-_FP64_EXPONENT, _FP64_EXPONENT).double()
    may_start, may_end = matches.by_fencepost(logits.size(1))
    terms = logits.exp()
    tables = may_start.to(terms) / terms, may_end.to(terms) * terms, categories.to(terms)
    return dict(zip(SOFTMAX_TABLES, tables, strict=True))


def span_softmax(tables: Tables, starts: Tensor, ends: Tensor) -> Tensor:
    """Return each span's softmax over its matches, by category: (batch, spans, matches)."""
    with torch.autocast(starts.device.type, enabled=False):
        terms = rows_at(tables["start_terms"], starts) * rows_at(tables["end_terms"], ends)
        # Shape: (batch, spans, kinds)
        sums = terms @ tables["categories"]
        sums = sums + (sums == 0)  # an empty category gives zeros, not NaN
        return terms / (sums @ tables["categories"].transpose(-1, -2))
