"""The attention weights of Eq. 5, from one table of logits by fencepost.

P[k] is fencepost k's product with an n-gram's embedding e, so a span's logit r · e is P[end] -
P[start]. Its exponential is then a product of two tables, and no span takes one itself.
"""

import torch
from torch import Tensor

from sapar_allen.modules.spans.boundary_difference import Tables, rows_at
from sapar_allen.modules.spans.ngram_matches import Matches

# Up to these, fp32 and fp64 hold the gradients, which multiply three exponentials.
_FP32_EXPONENT, _FP64_EXPONENT = 16, 200
SOFTMAX_TABLES = ("start_terms", "end_terms", "categories")


def softmax_tables(logits: Tensor, matches: Matches, categories: Tensor) -> Tables:
    """Return exp(-P) for spans' starts, exp(P) for their ends, and the categories.

    A term is 0 where a span that starts or ends at that fencepost cannot have the match.

    Args:
        logits: P, with the shape (batch, fences, matches).
        matches: The occurrences that P's last axis stands for.
        categories: Each match's category, one-hot: (batch, matches, kinds).
    """
    logits = logits.to(torch.promote_types(logits.dtype, torch.float32))  # up from half precision
    # Only differences matter, so each match's P is made 0 at its own start, to keep it small.
    logits = logits - logits.detach().gather(1, matches.starts.unsqueeze(1))
    if torch.jit.is_tracing() or logits.abs().max() > _FP32_EXPONENT:  # a graph has no branches
        logits = logits.clamp(-_FP64_EXPONENT, _FP64_EXPONENT).double()
    may_start, may_end = matches.by_fencepost(logits.size(1))
    terms = logits.exp()
    start_terms = may_start.to(terms) / terms
    end_terms = may_end.to(terms) * terms
    tables = (start_terms, end_terms, categories.to(terms))
    return dict(zip(SOFTMAX_TABLES, tables, strict=True))


def span_softmax(tables: Tables, starts: Tensor, ends: Tensor) -> Tensor:
    """Return each span's softmax over its matches, by category: (batch, spans, matches)."""
    with torch.autocast(starts.device.type, enabled=False):
        # Eq. 5's numerators. Shape: (batch, spans, matches)
        terms = rows_at(tables["start_terms"], starts) * rows_at(tables["end_terms"], ends)
        # Its denominators. Shape: (batch, spans, kinds)
        sums = terms @ tables["categories"]
        sums = sums + (sums == 0)  # an empty category gives zeros, not NaN
        return terms / (sums @ tables["categories"].transpose(-1, -2))
