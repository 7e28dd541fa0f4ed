"""The baseline span vector: the difference of the span's two fenceposts."""

from collections.abc import Callable

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.modules.span_extractors import SpanExtractor
from torch import Tensor
from torch.nn import functional

# Takes half-open starts and ends, each (batch, spans), and gives (batch, spans, hidden).
Projection = Callable[[Tensor, Tensor], Tensor]


def differences(table: Tensor, starts: Tensor, ends: Tensor) -> Tensor:
    """Return table[b, end] - table[b, start] for each span, with shape (batch, spans, width)."""
    batch, fences, width = table.shape
    first_rows = torch.arange(batch, device=table.device).unsqueeze(1) * fences
    rows = table.reshape(batch * fences, width)
    at_end, at_start = (rows.index_select(0, (first_rows + k).flatten()) for k in (ends, starts))
    return at_end.sub_(at_start).view(*starts.shape, width)


@SpanExtractor.register("boundary_difference")
class BoundaryDifferenceExtractor(SpanExtractor):
    """r(i, j) = f(j) - f(i), as in Stern et al. (2017).

    Fencepost k joins the even features of the token before it with the odd features of the token
    after it. Beyond the ends of the sequence these are zero.
    """

    def __init__(self, input_dim: int) -> None:
        super().__init__()
        if input_dim % 2:
            raise ConfigurationError(f"a span extractor's input_dim must be even, not {input_dim}")
        self._input_dim = input_dim

    def get_input_dim(self) -> int:
        return self._input_dim

    def get_output_dim(self) -> int:
        return self._input_dim

    def forward(
        self,
        sequence_tensor: Tensor,
        span_indices: Tensor,
        sequence_mask: Tensor | None = None,
        span_indices_mask: Tensor | None = None,
    ) -> Tensor:
        """`span_indices` is (batch, spans, 2), with both ends inclusive, as AllenNLP has them."""
        starts, ends = self._half_open(span_indices, span_indices_mask)
        return differences(self._fenceposts(sequence_tensor, sequence_mask), starts, ends)

    def projection(
        self, sequence: Tensor, mask: Tensor, ngrams: Tensor, weight: Tensor
    ) -> Projection:
        """Return a fast function for `forward(...) @ weight.T`, which builds no span vector."""
        projected = functional.linear(self._fenceposts(sequence, mask), weight)
        return lambda starts, ends: differences(projected, starts, ends)

    @staticmethod
    def _fenceposts(sequence: Tensor, mask: Tensor | None) -> Tensor:
        if mask is not None:
            sequence = sequence * mask.unsqueeze(-1)
        padded = functional.pad(sequence, (0, 0, 1, 1))
        # Shape: (batch, tokens + 1, width)
        return torch.cat([padded[:, :-1, 0::2], padded[:, 1:, 1::2]], dim=-1)

    @staticmethod
    def _half_open(span_indices: Tensor, mask: Tensor | None) -> tuple[Tensor, Tensor]:
        """Padding, whether masked or (-1, -1), becomes the empty span, whose vector is zero."""
        starts, lasts = span_indices.unbind(-1)
        real = starts >= 0 if mask is None else (starts >= 0) & mask.bool()
        return starts * real, (lasts + 1) * real
