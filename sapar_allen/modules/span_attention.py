"""Span attention (Tian et al. 2020): a span attends to the lexicon n-grams inside it.

`forward` is Eq. 5 to 7 as the paper writes them. `tables` and `project` give the same result times
the scorer's first matrix without building any span's vector. docs/explanation/fast-form.md
derives it.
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
from sapar_allen.modules.spans.boundary_difference import (
    BoundaryDifferenceExtractor,
    Tables,
)
from sapar_allen.modules.spans.ngram_matches import Matches
from sapar_allen.modules.spans.softmax import softmax_tables, span_softmax
from sapar_allen.modules.spans.weights import AttentionWeights
from sapar_allen.features.ngrams import NAMESPACE


@SpanExtractor.register("span_attention")
class SpanAttentionExtractor(BoundaryDifferenceExtractor):
    """r ⊕ a, with one softmax over all the span's n-grams.

    `scale_logits` divides the logits by the square root of the width, as the paper's code does and
    its Eq. 5 does not. That needs an `embedding_std` near 1, or the weights stay uniform.
    `uniform_weights` makes them so on purpose, as a control. With `ngram_dim`, the embeddings have
    that width, and r is projected to it for the logits. `vector_dropout` drops features of a, the
    same ones for all of a sentence's spans.
    """

    def __init__(
        self,
        input_dim: int,
        vocab: Vocabulary,
        scale_logits: bool = False,
        embedding_std: float = 0.02,
        ngram_dim: int | None = None,
        uniform_weights: bool = False,
        vector_dropout: float = 0.0,
    ) -> None:
        super().__init__(input_dim)
        if NAMESPACE not in vocab.get_namespaces():
            raise ConfigurationError(
                'span attention needs a lexicon: add "vocabulary": {"type": "ngram_lexicon"}'
            )
        self._ngram_dim = ngram_dim or input_dim
        self.query = nn.Linear(input_dim, ngram_dim, bias=False) if ngram_dim else nn.Identity()
        self.ngram_embeddings = nn.Embedding(vocab.get_vocab_size(NAMESPACE), self._ngram_dim)
        nn.init.normal_(self.ngram_embeddings.weight, std=embedding_std)
        categories = torch.zeros(self.ngram_embeddings.num_embeddings, dtype=torch.long)
        self._category: Tensor  # of each entry
        self.register_buffer("_category", categories, persistent=False)
        self._scale = self._ngram_dim**-0.5 if scale_logits else 1.0
        if uniform_weights:
            self._scale = 0.0
        self.dropout = nn.Dropout(vector_dropout)
        self._kept_values: tuple[Any, Tensor] | None = None

    def get_output_dim(self) -> int:
        return self._input_dim + self._ngram_dim * len(self.category_weights())

    def category_weights(self) -> Tensor:
        """Return δ of Eq. 7."""
        return self.ngram_embeddings.weight.new_ones(1)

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
            if self.training:
                raise ConfigurationError("span attention has nothing to learn without `ngrams`")
            warnings.warn("span attention got no `ngrams`, so it attends to none", stacklevel=2)
            ngrams = span_indices.new_zeros(len(span_indices), 1, 3)
        starts, ends = self._half_open(span_indices, span_indices_mask)
        # Shape: (batch, spans, width)
        boundary = super().forward(sequence_tensor, span_indices, sequence_mask, span_indices_mask)
        rows = torch.arange(len(starts), device=starts.device).unsqueeze(1)
        parts, everything = [boundary], Matches.of(ngrams)
        kept = self._kept_features(len(starts))
        for category, delta in enumerate(self.category_weights()):
            matches = everything.where(self._category[everything.ids] == category)
            may_start, may_end = matches.by_fencepost(sequence_tensor.size(1) + 1)
            # Shape: (batch, matches, width)
            embeddings = self.ngram_embeddings(matches.ids)
            # Shape: (batch, spans, matches)
            inside = may_start[rows, starts] & may_end[rows, ends]
            logits = self.query(boundary) @ embeddings.transpose(1, 2) * self._scale
            attention = logits.masked_fill(~inside, torch.finfo(logits.dtype).min).softmax(-1)
            parts.append(delta * kept * ((attention * inside) @ embeddings))
        return torch.cat(parts, dim=-1)

    def tables(self, fenceposts: Tensor, ngrams: Tensor, layer: nn.Linear) -> Tables:
        matches = Matches.of(ngrams)
        if self.training or torch.is_grad_enabled():
            embeddings = self.ngram_embeddings(matches.ids) * self._kept_features(len(ngrams))
            values = self._values(embeddings, self._category[matches.ids], layer)
        else:
            values = functional.embedding(matches.ids, self._value_table(layer))
        softmax = self._softmax_tables(fenceposts, matches)
        return super().tables(fenceposts, ngrams, layer) | softmax | {"values": values}

    def project(self, tables: Tables, starts: Tensor, ends: Tensor) -> Tensor:
        weights = span_softmax(tables, starts, ends).to(tables["values"])
        # On a CPU this takes half the time of `baddbmm`.
        return super().project(tables, starts, ends).add_(weights @ tables["values"])

    def attention(
        self, fenceposts: Tensor, ngrams: Tensor, starts: Tensor, ends: Tensor
    ) -> AttentionWeights:
        """Return the weights that half-open spans, each (batch, spans), give the n-grams."""
        matches = Matches.of(ngrams)
        tables = self._softmax_tables(fenceposts, matches)
        rows = torch.stack([matches.ids, matches.starts, matches.ends], dim=-1)
        return AttentionWeights(rows, tables["categories"], span_softmax(tables, starts, ends))

    def train(self, mode: bool = True) -> "SpanAttentionExtractor":
        self._kept_values = None
        return super().train(mode)

    def _softmax_tables(self, fenceposts: Tensor, matches: Matches) -> Tables:
        keys = self.ngram_embeddings(matches.ids).transpose(1, 2)
        kinds = torch.arange(len(self.category_weights()), device=keys.device)
        one_hot = self._category[matches.ids].unsqueeze(-1) == kinds
        return softmax_tables(self.query(fenceposts) @ keys * self._scale, matches, one_hot)

    def _kept_features(self, batch: int) -> Tensor:
        """Return the dropout mask, (batch, 1, width). One for each span has no fast form."""
        return self.dropout(self.ngram_embeddings.weight.new_ones(batch, 1, self._ngram_dim))

    def _values(self, embeddings: Tensor, categories: Tensor, layer: nn.Linear) -> Tensor:
        """Return δ W e for each entry, W being its category's block of the layer."""
        blocks = layer.weight[:, self._input_dim :].split(self._ngram_dim, dim=1)
        values = embeddings.new_zeros(*embeddings.shape[:-1], layer.out_features)
        for category, delta in enumerate(self.category_weights()):
            chosen = categories == category
            projected = delta * functional.linear(embeddings[chosen], blocks[category])
            values[chosen] = projected.to(values)
        return values

    def _value_table(self, layer: nn.Linear) -> Tensor:
        """Return every entry's value. It is kept until the mode is set or a parameter changes."""
        if torch.jit.is_tracing():  # the graph must name the weights, and not hold the table
            return self._values(self.ngram_embeddings.weight, self._category, layer)
        parameters = (layer.weight, *self.parameters())
        # A model built under `inference_mode` has tensors that count no versions.
        state = [
            (weight.data_ptr(), weight.is_inference() or weight._version) for weight in parameters
        ]
        if self._kept_values is None or self._kept_values[0] != state:
            self._kept_values = (
                state,
                self._values(self.ngram_embeddings.weight, self._category, layer),
            )
        return self._kept_values[1]


@SpanExtractor.register("categorical_span_attention")
class CategoricalSpanAttention(SpanAttentionExtractor):
    """r ⊕ δ₁a¹ ⊕ ... ⊕ δₙaⁿ, with one softmax for each length up to the lexicon's longest."""

    def __init__(self, input_dim: int, vocab: Vocabulary, **kwargs: Any) -> None:
        super().__init__(input_dim, vocab, **kwargs)
        self.log_delta = nn.Parameter(torch.zeros(longest_ngram(vocab)))
        entries = vocab.get_index_to_token_vocabulary(NAMESPACE)
        self._category = torch.tensor([entries[k].count(" ") for k in range(len(entries))])

    def category_weights(self) -> Tensor:
        return self.log_delta.exp()
