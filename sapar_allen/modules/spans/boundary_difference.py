"""The baseline span vector: the difference of the span's two fenceposts."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.modules.span_extractors import SpanExtractor
from torch import Tensor, nn
from torch.nn import functional

from sapar_allen.modules.spans.ngram_matches import Matches

# Takes half-open starts and ends, each (batch, spans), and gives (batch, spans, hidden).
Projection = Callable[[Tensor, Tensor], Tensor]


class AttentionTables(NamedTuple):
    logits: Tensor  # P, (batch, fences, matches)
    values: Tensor  # V, (batch, matches, hidden)
    matches: Matches
    categories: Tensor  # (batch, matches)


class SpanTables(NamedTuple):
    """All that the fast form needs of a batch, under the names in docs/model.md."""

    boundaries: Tensor  # G, (batch, fences, hidden)
    bias: Tensor
    attention: AttentionTables | None = None


def fenceposts_of(sequence: Tensor, mask: Tensor | None) -> Tensor:
    """Fencepost k joins the even features of the token before it with the odd ones of the next.

    Beyond the ends of the sequence these are zero.
    """
    batch, tokens, width = sequence.shape
    # Shape: (batch, tokens + 1, width)
    fenceposts = sequence.new_zeros(batch, tokens + 1, width)
    sequence = sequence if mask is None else sequence * mask.unsqueeze(-1)
    fenceposts[:, 1:, : width // 2] = sequence[..., 0::2]
    fenceposts[:, :-1, width // 2 :] = sequence[..., 1::2]
    return fenceposts


def end_sums(at_start: Tensor, at_end: Tensor) -> Projection:
    """Return a function that gives at_start[b, start] + at_end[b, end], in one pass over memory.

    Both tables have the shape (batch, fences, width).
    """
    batch, fences, width = at_start.shape
    rows = torch.cat([at_start, at_end], dim=1).view(-1, width)
    first_rows = torch.arange(batch, device=rows.device).unsqueeze(1) * 2 * fences

    def sums(starts: Tensor, ends: Tensor) -> Tensor:
        pairs = torch.stack([first_rows + starts, first_rows + fences + ends], dim=-1)
        summed = functional.embedding_bag(pairs.view(-1, 2), rows, mode="sum")
        return summed.view(*starts.shape, width)

    return sums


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
        return end_sums(-fenceposts, fenceposts)(starts, ends)

    def projection(
        self, sequence: Tensor, mask: Tensor, ngrams: Tensor, layer: nn.Linear
    ) -> Projection:
        """Return a fast function for `layer(forward(...))`, which builds no span vector."""
        return self._boundary_projection(self.tables(sequence, mask, ngrams, layer))

    def tables(
        self, sequence: Tensor, mask: Tensor, ngrams: Tensor, layer: nn.Linear
    ) -> SpanTables:
        return self._boundary_tables(fenceposts_of(sequence, mask), layer)

    def _boundary_tables(self, fenceposts: Tensor, layer: nn.Linear) -> SpanTables:
        projected = functional.linear(fenceposts, layer.weight[:, : self._input_dim])
        return SpanTables(projected, layer.bias.to(projected.dtype))

    @staticmethod
    def _boundary_projection(tables: SpanTables) -> Projection:
        return end_sums(-tables.boundaries, tables.boundaries + tables.bias)

    @staticmethod
    def _half_open(span_indices: Tensor, mask: Tensor | None) -> tuple[Tensor, Tensor]:
        """Padding, whether masked or (-1, -1), becomes the empty span, whose vector is zero."""
        starts, lasts = span_indices.unbind(-1)
        real = starts >= 0 if mask is None else (starts >= 0) & mask.bool()
        return starts * real, (lasts + 1) * real
