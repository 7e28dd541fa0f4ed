"""The baseline span vector of Section 2.1: the difference of the span's two fenceposts.

A fencepost is the place between two tokens, so `tokens[i:j]` runs from fencepost i to j.
"""

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.modules.span_extractors import SpanExtractor
from torch import Tensor, nn
from torch.nn import functional

# All that the fast form needs of a batch, by name. Each table's first axis is the batch's.
Tables = dict[str, Tensor]


def fenceposts_of(sequence: Tensor, mask: Tensor | None) -> Tensor:
    """Return a vector for each fencepost, with the shape (batch, tokens + 1, width).

    Fencepost k joins the even features of the token before it with the odd ones of the next. Beyond
    the ends of the sequence these are zero.
    """
    if mask is not None:
        sequence = sequence * mask.unsqueeze(-1)
    # ONNX Runtime transposes these pairs much faster than it slices with a step.
    pairs = sequence.reshape(sequence.size(0), sequence.size(1), -1, 2).permute(3, 0, 1, 2)
    even = functional.pad(pairs[0], (0, 0, 1, 0))  # with zeros before the first token
    odd = functional.pad(pairs[1], (0, 0, 0, 1))  # with zeros after the last
    # Shape: (batch, tokens + 1, width)
    return torch.cat([even, odd], dim=-1)


def rows_at(table: Tensor, fences: Tensor) -> Tensor:
    """Return each sentence's rows of a table at the given fenceposts: (batch, spans, width).

    `table` is (batch, fences, width), and `fences` is (batch, spans). An exported graph takes one
    sentence at a time, and then none of the three has a batch axis.
    """
    if table.dim() == 3:
        fences = fences + torch.arange(len(table), device=table.device).unsqueeze(1) * table.size(1)
        table = table.flatten(0, 1)
    return functional.embedding(fences, table)


@SpanExtractor.register("boundary_difference")
class BoundaryDifferenceExtractor(SpanExtractor):
    """Gives the span (i, j) the vector r = f(j) - f(i), as in Stern et al. (2017).

    f(k) is fencepost k's vector, which Section 2.1 writes as h. This is the paper's baseline.
    """

    def __init__(self, input_dim: int) -> None:
        super().__init__()
        if input_dim % 2:
            raise ConfigurationError(f"a span extractor's input_dim must be even, not {input_dim}")
        self._input_dim = input_dim

    def get_input_dim(self) -> int:
        """Return the width of a word's vector."""
        return self._input_dim

    def get_output_dim(self) -> int:
        """Return the width of r, which is that of a word's vector."""
        return self._input_dim

    def forward(
        self,
        sequence_tensor: Tensor,
        span_indices: Tensor,
        sequence_mask: Tensor | None = None,
        span_indices_mask: Tensor | None = None,
    ) -> Tensor:
        """Return each span's vector r, with the shape (batch, spans, width).

        `span_indices` is (batch, spans, 2), with both ends inclusive, as AllenNLP has them.
        """
        starts, ends = self._half_open(span_indices, span_indices_mask)
        fenceposts = fenceposts_of(sequence_tensor, sequence_mask)
        return rows_at(fenceposts, ends) - rows_at(fenceposts, starts)

    def tables(self, fenceposts: Tensor, ngrams: Tensor, layer: nn.Linear) -> Tables:
        """Return each fencepost's projection by `layer`, the scorer's W₁ and b₁ of Eq. 8.

        This is the first stage of a fast `layer(forward(...))`, which builds no span's vector.
        `project` is the second.
        """
        # G of docs/explanation/fast-form.md. Shape: (batch, fences, hidden)
        projected = functional.linear(fenceposts, layer.weight[:, : self._input_dim])
        return {"at_start": projected, "at_end": projected + layer.bias.to(projected.dtype)}

    def project(self, tables: Tables, starts: Tensor, ends: Tensor) -> Tensor:
        """Return W₁ · r + b₁ for half-open spans, with the shape (batch, spans, hidden)."""
        return rows_at(tables["at_end"], ends).sub_(rows_at(tables["at_start"], starts))

    @staticmethod
    def _half_open(span_indices: Tensor, mask: Tensor | None) -> tuple[Tensor, Tensor]:
        """Turn AllenNLP's inclusive spans into starts and ends, for `tokens[start:end]`.

        Padding, whether masked or (-1, -1), becomes the empty span, whose vector is zero.
        """
        starts, lasts = span_indices.unbind(-1)
        real = starts >= 0
        if mask is not None:
            real = real & mask.bool()
        return starts * real, (lasts + 1) * real
