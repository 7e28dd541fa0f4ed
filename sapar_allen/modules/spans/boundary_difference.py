"""The baseline span vector: the difference of the span's two fenceposts."""

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.modules.span_extractors import SpanExtractor
from torch import Tensor, nn
from torch.nn import functional

# All that the fast form needs of a batch, by name. Each table's first axis is the batch's.
Tables = dict[str, Tensor]


def fenceposts_of(sequence: Tensor, mask: Tensor | None) -> Tensor:
    """Fencepost k joins the even features of the token before it with the odd ones of the next.

    Beyond the ends of the sequence these are zero.
    """
    sequence = sequence if mask is None else sequence * mask.unsqueeze(-1)
    # ONNX Runtime transposes these pairs much faster than it slices with a step.
    pairs = sequence.reshape(sequence.size(0), sequence.size(1), -1, 2).permute(3, 0, 1, 2)
    even, odd = functional.pad(pairs[0], (0, 0, 1, 0)), functional.pad(pairs[1], (0, 0, 0, 1))
    # Shape: (batch, tokens + 1, width)
    return torch.cat([even, odd], dim=-1)


def rows_at(table: Tensor, fences: Tensor) -> Tensor:
    """From (batch, fences, width) and (batch, spans) to (batch, spans, width).

    An exported graph takes one sentence at a time, and then none of the three has a batch axis.
    """
    if table.dim() == 3:
        fences = fences + torch.arange(len(table), device=table.device).unsqueeze(1) * table.size(1)
        table = table.flatten(0, 1)
    return functional.embedding(fences, table)


@SpanExtractor.register("boundary_difference")
class BoundaryDifferenceExtractor(SpanExtractor):
    """r(i, j) = f(j) - f(i), as in Stern et al. (2017)."""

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
        fenceposts = fenceposts_of(sequence_tensor, sequence_mask)
        return rows_at(fenceposts, ends) - rows_at(fenceposts, starts)

    def tables(self, fenceposts: Tensor, ngrams: Tensor, layer: nn.Linear) -> Tables:
        """The first stage of a fast `layer(forward(...))`, which builds no span's vector."""
        # G of docs/explanation/fast-form.md. Shape: (batch, fences, hidden)
        projected = functional.linear(fenceposts, layer.weight[:, : self._input_dim])
        return {"at_start": projected, "at_end": projected + layer.bias.to(projected.dtype)}

    def project(self, tables: Tables, starts: Tensor, ends: Tensor) -> Tensor:
        """The second stage. It takes half-open spans, and gives (batch, spans, hidden)."""
        return rows_at(tables["at_end"], ends).sub_(rows_at(tables["at_start"], starts))

    @staticmethod
    def _half_open(span_indices: Tensor, mask: Tensor | None) -> tuple[Tensor, Tensor]:
        """Padding, whether masked or (-1, -1), becomes the empty span, whose vector is zero."""
        starts, lasts = span_indices.unbind(-1)
        real = starts >= 0 if mask is None else (starts >= 0) & mask.bool()
        return starts * real, (lasts + 1) * real
