"""What a span's two ends say together, which a difference of fenceposts cannot."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from sapar_allen.chart.widths import WIDEST, WIDTH_CLASSES, width_classes
from sapar_allen.modules.spans.boundary_difference import Tables, rows_at

_WIDTH_GAIN = 3.0  # makes the widths' embeddings, which start at zero, learn this much faster


class BoundaryProduct(nn.Module):
    """A term for the scorer's hidden layer that multiplies a span's two ends together.

    It is (C f(i) + c) ⊙ (D f(j) + d) + w(j - i), where f is a fencepost's vector and w embeds the
    span's width. It is not in the paper.
    """

    def __init__(self, input_dim: int, hidden_dim: int) -> None:
        super().__init__()
        self.ends = nn.Linear(input_dim, 2 * hidden_dim)
        self.widths = nn.Parameter(torch.zeros(WIDTH_CLASSES, hidden_dim))
        self._classes: Tensor
        classes = torch.tensor(width_classes(WIDEST + 1), dtype=torch.long)
        self.register_buffer("_classes", classes, persistent=False)

    def tables(self, fenceposts: Tensor) -> Tables:
        """Return each fencepost's factor as a span's start, and as a span's end."""
        halves = zip(self.ends.weight.chunk(2), self.ends.bias.chunk(2), strict=True)
        at_start, at_end = (functional.linear(fenceposts, *half).to(self.widths) for half in halves)
        return {"start_factors": at_start, "end_factors": at_end}

    def forward(self, tables: Tables, starts: Tensor, ends: Tensor) -> Tensor:
        """Return the term for half-open spans, with the shape (batch, spans, hidden)."""
        classes = self._classes[(ends - starts).clamp(0, WIDEST)]
        product = rows_at(tables["start_factors"], starts) * rows_at(tables["end_factors"], ends)
        return product.add_(functional.embedding(classes, _WIDTH_GAIN * self.widths))
