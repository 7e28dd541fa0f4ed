"""Span attention (Tian et al. 2020): a span attends to the lexicon n-grams inside it.

`forward` is Eq. 5 to 7 as the paper writes them. `projection` gives the same result times the
scorer's first matrix without building any span's vector: docs/model.md derives it.
"""

import warnings
from collections.abc import Sequence
from typing import Any

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.modules.span_extractors import SpanExtractor
from torch import Tensor, nn
from torch.nn import functional

from sapar_allen.data.fields import longest_ngram
from sapar_allen.data.ngrams import NAMESPACE
from sapar_allen.modules.boundary_difference import (
    BoundaryDifferenceExtractor,
    Projection,
    end_sums,
)
from sapar_allen.modules.ngram_matches import NO_NGRAM, Matches


@SpanExtractor.register("span_attention")
class SpanAttentionExtractor(BoundaryDifferenceExtractor):
    """r ⊕ a, with one softmax over all the span's n-grams.

    `scale_logits` divides the logits by the square root of the width, as the paper's code does and
    its Eq. 5 does not.
    """

    def __init__(
        self,
        input_dim: int,
        vocab: Vocabulary,
        scale_logits: bool = True,
        embedding_std: float = 0.02,
    ) -> None:
        super().__init__(input_dim)
        if NAMESPACE not in vocab.get_namespaces():
            raise ConfigurationError(
                'span attention needs a lexicon: add "vocabulary": {"type": "ngram_lexicon"}'
            )
        self.ngram_embeddings = nn.Embedding(vocab.get_vocab_size(NAMESPACE), input_dim)
        nn.init.normal_(self.ngram_embeddings.weight, std=embedding_std)
        self._scale = input_dim**-0.5 if scale_logits else 1.0
        self._kept_values: tuple[Any, Tensor] | None = None

    def get_output_dim(self) -> int:
        return self._input_dim * (1 + len(self.category_weights()))

    def category_weights(self) -> Tensor:
        """Return δ of Eq. 7."""
        return self.ngram_embeddings.weight.new_ones(1)

    def _categories(self, ngrams: Tensor) -> list[Matches]:
        matches = Matches.of(ngrams)
        return [matches.where(matches.ends > matches.starts)]

    def _entries_by_category(self) -> list[list[int]]:
        return [list(range(self.ngram_embeddings.num_embeddings))]

    def forward(
        self,
        sequence_tensor: Tensor,
        span_indices: Tensor,
        sequence_mask: Tensor | None = None,
        span_indices_mask: Tensor | None = None,
        ngrams: Tensor | None = None,
    ) -> Tensor:
        """`ngrams` is an `NgramField`'s tensor, with positions in `sequence_tensor`."""
        if ngrams is None:
            warnings.warn("span attention got no `ngrams`, so it attends to none", stacklevel=2)
            ngrams = span_indices.new_zeros(len(span_indices), 1, 3)
        starts, ends = self._half_open(span_indices, span_indices_mask)
        # Shape: (batch, spans, width)
        boundary = super().forward(sequence_tensor, span_indices, sequence_mask, span_indices_mask)
        rows = torch.arange(len(starts), device=starts.device).unsqueeze(1)
        parts = [boundary]
        for delta, matches in zip(self.category_weights(), self._categories(ngrams), strict=True):
            may_start, may_end = matches.by_fencepost(sequence_tensor.size(1) + 1)
            # Shape: (batch, matches, width)
            embeddings = self.ngram_embeddings(matches.ids)
            # Shape: (batch, spans, matches)
            inside = may_start[rows, starts] & may_end[rows, ends]
            logits = boundary @ embeddings.transpose(1, 2) * self._scale
            attention = logits.masked_fill(~inside, torch.finfo(logits.dtype).min).softmax(-1)
            parts.append(delta * ((attention * inside) @ embeddings))
        return torch.cat(parts, dim=-1)

    def projection(
        self, sequence: Tensor, mask: Tensor, ngrams: Tensor, layer: nn.Linear
    ) -> Projection:
        fenceposts = self._fenceposts(sequence, mask)
        categories = [matches.with_blank() for matches in self._categories(ngrams)]
        sizes = [matches.ids.size(1) for matches in categories]
        matches = Matches(*(torch.cat(parts, dim=1) for parts in zip(*categories, strict=True)))
        # Shape: (batch, matches, width)
        embeddings = self.ngram_embeddings(matches.ids)
        if self.training or torch.is_grad_enabled():
            values = torch.cat(self._values(embeddings.split(sizes, dim=1), layer), dim=1)
        else:
            values = functional.embedding(matches.ids, self._value_table(layer))
        # Shape: (batch, matches, hidden)
        values = values * (matches.ids != NO_NGRAM).unsqueeze(-1)
        # Shape: (batch, fences, matches)
        logits = fenceposts @ embeddings.transpose(1, 2) * self._scale
        span_logits = _masked_differences(logits, matches)
        boundary = self._boundary_projection(fenceposts, layer)

        def project(starts: Tensor, ends: Tensor) -> Tensor:
            # Shape: (batch, matches, spans), since a short softmax is slow on the last axis
            by_category = span_logits(starts, ends).transpose(1, 2).split(sizes, dim=1)
            attention = torch.cat([part.softmax(1) for part in by_category], dim=1)
            hidden = boundary(starts, ends)
            return hidden.baddbmm_(attention.transpose(1, 2).to(hidden), values.to(hidden))

        return project

    def train(self, mode: bool = True) -> "SpanAttentionExtractor":
        self._kept_values = None
        return super().train(mode)

    def _values(self, embeddings: Sequence[Tensor], layer: nn.Linear) -> list[Tensor]:
        """Return δ W e for each category's embeddings, W being its block of the layer."""
        blocks = layer.weight.split(self._input_dim, dim=1)[1:]
        parts = zip(self.category_weights(), embeddings, blocks, strict=True)
        return [delta * functional.linear(rows, block) for delta, rows, block in parts]

    def _value_table(self, layer: nn.Linear) -> Tensor:
        """Return every entry's value. It is kept until the mode is set or a parameter changes."""
        parameters = (layer.weight, *self.parameters())
        # A model built under `inference_mode` has tensors that count no versions.
        state = [(x.data_ptr(), x.is_inference() or x._version) for x in parameters]
        if self._kept_values is None or self._kept_values[0] != state:
            weight = self.ngram_embeddings.weight
            table = weight.new_zeros(len(weight), layer.out_features)
            groups = self._entries_by_category()
            for ids, values in zip(
                groups, self._values([weight[x] for x in groups], layer), strict=True
            ):
                table[ids] = values.to(table)
            self._kept_values = state, table
        return self._kept_values[1]


# Far below any real logit, and far above the least float, so that sums of two stay finite.
_OUTSIDE = -1e30


def _masked_differences(logits: Tensor, matches: Matches) -> Projection:
    """Return a function for P[end] - P[start], which is very low for a match outside the span.

    Blank matches, whose value is zero, lose to any match inside the span and beat any outside. So a
    plain softmax gives an empty category a zero vector.
    """
    logits = logits.to(torch.promote_types(logits.dtype, torch.float32))  # up from half precision
    may_start, may_end = matches.by_fencepost(logits.size(1))
    blank = (matches.ids == NO_NGRAM).unsqueeze(1)
    at_start = (-logits).masked_fill(~(may_start | blank), _OUTSIDE)
    at_end = logits.masked_fill(~may_end, _OUTSIDE).masked_fill(blank, _OUTSIDE / 2)
    return end_sums(at_start, at_end)


@SpanExtractor.register("categorical_span_attention")
class CategoricalSpanAttention(SpanAttentionExtractor):
    """r ⊕ δ₁a¹ ⊕ ... ⊕ δₙaⁿ, with one softmax for each length up to the lexicon's longest."""

    def __init__(self, input_dim: int, vocab: Vocabulary, **kwargs: Any) -> None:
        super().__init__(input_dim, vocab, **kwargs)
        self.log_delta = nn.Parameter(torch.zeros(longest_ngram(vocab)))
        self._entries: list[list[int]] = [[] for _ in self.log_delta]
        for ngram, index in vocab.get_token_to_index_vocabulary(NAMESPACE).items():
            self._entries[ngram.count(" ")].append(index)

    def category_weights(self) -> Tensor:
        return self.log_delta.exp()

    def _categories(self, ngrams: Tensor) -> list[Matches]:
        matches = Matches.of(ngrams)
        lengths = matches.ends - matches.starts
        return [matches.where(lengths == length + 1) for length in range(len(self.log_delta))]

    def _entries_by_category(self) -> list[list[int]]:
        return self._entries
