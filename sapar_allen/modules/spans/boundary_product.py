"""What a span's two ends say together, which a difference of fenceposts cannot."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from sapar_allen.chart.widths import WIDTH_CLASSES, WIDTH_GAIN, width_classes
from sapar_allen.modules.spans.boundary_difference import Projection, fenceposts_of


class BoundaryProduct(nn.Module):
    """(C f(i) + c) ⊙ (D f(j) + d) + w(j - i), to be added to the scorer's hidden layer."""

    def __init__(self, input_dim: int, hidden_dim: int) -> None:
        super().__init__()
        self.ends = nn.Linear(input_dim, 2 * hidden_dim)
        self.widths = nn.Parameter(torch.zeros(WIDTH_CLASSES, hidden_dim))

    def tables(self, states: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """Return both factors, (batch, fences, 2 * hidden), and w, (fences, hidden)."""
        factors = self.ends(fenceposts_of(states, mask))
        classes = torch.from_numpy(width_classes(factors.size(1))).to(states.device)
        return factors.to(self.widths), WIDTH_GAIN * self.widths[classes]

    def forward(self, states: Tensor, mask: Tensor) -> Projection:
        factors, by_width = self.tables(states, mask)
        batch, fences, _ = factors.shape
        at_start, at_end = (half.contiguous() for half in factors.flatten(0, 1).chunk(2, dim=-1))
        first_rows = torch.arange(batch, device=states.device).unsqueeze(1) * fences

        def project(starts: Tensor, ends: Tensor) -> Tensor:
            return functional.embedding((ends - starts).clamp(min=0), by_width).addcmul_(
                functional.embedding(first_rows + starts, at_start),
                functional.embedding(first_rows + ends, at_end),
            )

        return project
