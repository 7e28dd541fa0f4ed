"""The fast form of span attention, which gives the scorer's input with no vector for any span.

The logits and the scorer's first layer are both linear in the fenceposts. So each can be computed
once for each fencepost or n-gram, in `tables`, and a span needs only a few rows of those, in
`project`. docs/explanation/fast-form.md derives it, and `span_attention.py` has the equations.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from sapar_allen.modules.spans.boundary_difference import BoundaryDifferenceExtractor, Tables
from sapar_allen.modules.spans.ngram_matches import Matches
from sapar_allen.modules.spans.softmax import softmax_tables, span_softmax
from sapar_allen.modules.spans.weights import AttentionWeights


class FastSpanAttention(BoundaryDifferenceExtractor):
    """The methods of the fast form. `SpanAttentionExtractor` makes the weights that they use."""

    query: nn.Module
    ngram_embeddings: nn.Embedding
    dropout: nn.Dropout
    _category: Tensor  # of each entry of the lexicon
    _ngram_dim: int
    _scale: float  # of the logits
    _kept_values: tuple[list[tuple[int, int]], Tensor] | None = None  # see `_value_table`

    def category_weights(self) -> Tensor:
        """Return each category's weight, the δ of Eq. 7."""
        raise NotImplementedError

    def tables(self, fenceposts: Tensor, ngrams: Tensor, layer: nn.Linear) -> Tables:
        """Return all that a batch's spans need, by fencepost and by match.

        `layer` is the scorer's first. Each n-gram goes through it here, once.
        """
        matches = Matches.of(ngrams)
        if self.training or torch.is_grad_enabled():
            embeddings = self.ngram_embeddings(matches.ids) * self._kept_features(len(ngrams))
            values = self._values(embeddings, self._category[matches.ids], layer)
        else:
            values = functional.embedding(matches.ids, self._value_table(layer))
        softmax = self._softmax_tables(fenceposts, matches)
        return super().tables(fenceposts, ngrams, layer) | softmax | {"values": values}

    def project(self, tables: Tables, starts: Tensor, ends: Tensor) -> Tensor:
        """Return `layer(forward(...))` for half-open spans, of shape (batch, spans, hidden)."""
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

    def train(self, mode: bool = True) -> "FastSpanAttention":
        """Set the mode, and forget the table of values, since training will change it."""
        self._kept_values = None
        return super().train(mode)

    def _softmax_tables(self, fenceposts: Tensor, matches: Matches) -> Tables:
        """Return the tables from which any span's weights of Eq. 5 follow."""
        keys = self.ngram_embeddings(matches.ids).transpose(1, 2)
        kinds = torch.arange(len(self.category_weights()), device=keys.device)
        one_hot = self._category[matches.ids].unsqueeze(-1) == kinds
        # r · e is P[end] - P[start], since r is a difference of fenceposts.
        # P. Shape: (batch, fences, matches)
        logits = self.query(fenceposts) @ keys * self._scale
        return softmax_tables(logits, matches, one_hot)

    def _kept_features(self, batch: int) -> Tensor:
        """Return the dropout mask, (batch, 1, width). One for each span has no fast form."""
        return self.dropout(self.ngram_embeddings.weight.new_ones(batch, 1, self._ngram_dim))

    def _values(self, embeddings: Tensor, categories: Tensor, layer: nn.Linear) -> Tensor:
        """Return δ W e for each entry: what it adds to Eq. 8's W₁ · (r ⊕ a) at a weight of 1.

        W is the block of `layer` that multiplies the entry's category.
        """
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
        versions = [
            (weight.data_ptr(), weight.is_inference() or weight._version) for weight in parameters
        ]
        if self._kept_values is None or self._kept_values[0] != versions:
            values = self._values(self.ngram_embeddings.weight, self._category, layer)
            self._kept_values = (versions, values)
        return self._kept_values[1]
