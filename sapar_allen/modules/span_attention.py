"""Span attention (Tian et al. 2020): a span attends to the lexicon n-grams inside it.

`forward` is Eq. 5 to 7 as the paper writes them. `projection` gives the same result times the
scorer's first matrix without building any span's vector: docs/model.md derives it.
"""

import warnings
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
    differences,
)
from sapar_allen.modules.ngram_matches import Matches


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

    def get_output_dim(self) -> int:
        return self._input_dim * (1 + len(self.category_weights()))

    def category_weights(self) -> Tensor:
        """Return δ of Eq. 7."""
        return self.ngram_embeddings.weight.new_ones(1)

    def _categories(self, ngrams: Tensor) -> list[Matches]:
        matches = Matches.of(ngrams)
        return [matches.where(matches.ends > matches.starts)]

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
        self, sequence: Tensor, mask: Tensor, ngrams: Tensor, weight: Tensor
    ) -> Projection:
        fenceposts = self._fenceposts(sequence, mask)
        batch, fences, width = fenceposts.shape
        boundary_weight, *blocks = weight.split(width, dim=1)
        # Shape: (batch, fences, hidden)
        boundary = functional.linear(fenceposts, boundary_weight)
        tables, values = [], []
        categories = self._categories(ngrams)
        # One look-up for all, since each costs a gradient of the whole table's size.
        looked_up = self.ngram_embeddings(torch.cat([matches.ids for matches in categories], dim=1))
        # Shape, each: (batch, matches, width)
        by_category = looked_up.split([matches.ids.size(1) for matches in categories], dim=1)
        for delta, block, matches, embeddings in zip(
            self.category_weights(), blocks, categories, by_category, strict=True
        ):
            values.append(
                functional.pad(delta * functional.linear(embeddings, block), (0, 0, 0, 1))
            )
            # Shape: (batch, fences, matches)
            logits = fenceposts @ embeddings.transpose(1, 2) * self._scale
            tables.append(_logit_tables(logits, *matches.by_fencepost(fences)))
        # Shape: (batch, matches of all categories, hidden)
        all_values = torch.cat(values, dim=1)
        first_rows = torch.arange(batch, device=sequence.device).unsqueeze(1) * fences

        def project(starts: Tensor, ends: Tensor) -> Tensor:
            start_rows, end_rows = (first_rows + starts).flatten(), (first_rows + ends).flatten()
            weights = [
                at_end.index_select(0, end_rows)
                .sub_(at_start.index_select(0, start_rows))
                .softmax(-1)
                for at_start, at_end in tables
            ]
            # Shape: (batch, spans, matches of all categories)
            attention = torch.cat(weights, dim=-1).view(*starts.shape, -1).to(all_values.dtype)
            return differences(boundary, starts, ends).baddbmm_(attention, all_values)

        return project


# Far below any real logit, and far above the least float, so that sums of two stay finite.
_OUTSIDE = -1e30


def _logit_tables(logits: Tensor, may_start: Tensor, may_end: Tensor) -> tuple[Tensor, Tensor]:
    """Return tables, (batch * fences, matches + 1), whose difference is a span's masked logits.

    The added column stands for "no n-gram" and has a value of zero. It loses to any match inside
    the span and beats any outside, so a plain softmax gives an empty category a zero vector.
    """
    logits = logits.to(torch.promote_types(logits.dtype, torch.float32))  # up from half precision
    at_start = functional.pad(logits.masked_fill(~may_start, -_OUTSIDE), (0, 1))
    at_end = functional.pad(logits.masked_fill(~may_end, _OUTSIDE), (0, 1), value=_OUTSIDE / 2)
    return at_start.flatten(0, 1), at_end.flatten(0, 1)


@SpanExtractor.register("categorical_span_attention")
class CategoricalSpanAttention(SpanAttentionExtractor):
    """r ⊕ δ₁a¹ ⊕ ... ⊕ δₙaⁿ, with one softmax for each length up to the lexicon's longest."""

    def __init__(self, input_dim: int, vocab: Vocabulary, **kwargs: Any) -> None:
        super().__init__(input_dim, vocab, **kwargs)
        self.log_delta = nn.Parameter(torch.zeros(longest_ngram(vocab)))

    def category_weights(self) -> Tensor:
        return self.log_delta.exp()

    def _categories(self, ngrams: Tensor) -> list[Matches]:
        matches = Matches.of(ngrams)
        lengths = matches.ends - matches.starts
        return [matches.where(lengths == length + 1) for length in range(len(self.log_delta))]
