"""Span attention (Tian et al. 2020): a span attends to the lexicon's n-grams inside it.

A span starts with its boundary vector r, which `spans/boundary_difference.py` makes from the words
at its two ends. Each n-gram v of the lexicon has an embedding e(v), and ⊕ joins two vectors.

    Eq. 5   the weight of v    = softmax of r · e(v), over the span's n-grams
    Eq. 6   the attended a     = the sum of each weight times its e(v)
    Eq. 7   the categorical a  = δ₁a¹ ⊕ ... ⊕ δₙaⁿ, where aᵘ attends to the n-grams of u words

The span's vector is then r ⊕ a, and `spans/scorer.py` turns that into scores by Eq. 8 and 9.

Eq. 5 and 6 are in `attend`. Eq. 7 is the loop in `SpanAttentionExtractor.forward`, to which
`CategoricalSpanAttention` gives its categories and their δ. They stand here as the paper writes
them. Training and parsing get the same numbers from `fast_span_attention.py`, which builds no
span's vector.
"""

import warnings
from typing import Any

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.modules.span_extractors import SpanExtractor
from torch import Tensor, nn

from sapar_allen.data.fields import longest_ngram
from sapar_allen.features.ngrams import NAMESPACE
from sapar_allen.modules.fast_span_attention import FastSpanAttention
from sapar_allen.modules.spans.ngram_matches import Matches


def attend(queries: Tensor, embeddings: Tensor, is_inside: Tensor) -> Tensor:
    """Return each span's attended vector, by Eq. 5 and 6. A span with no n-gram gets zeros.

    Args:
        queries: The spans' vectors r, of shape (batch, spans, width).
        embeddings: Those of the n-grams that each sentence has, (batch, matches, width).
        is_inside: Whether each n-gram lies in each span, (batch, spans, matches).
    """
    # Eq. 5. Shape: (batch, spans, matches)
    logits = queries @ embeddings.transpose(1, 2)
    weights = logits.masked_fill(~is_inside, torch.finfo(logits.dtype).min).softmax(-1) * is_inside
    # Eq. 6. Shape: (batch, spans, width)
    return weights @ embeddings


@SpanExtractor.register("span_attention")
class SpanAttentionExtractor(FastSpanAttention):
    """Gives a span the vector r ⊕ a, with one softmax over all its n-grams. The paper's SA.

    Args:
        input_dim: The width of a word's vector.
        vocab: Holds the lexicon.
        scale_logits: Divide the logits by the square root of the width, as the paper's code does
            and its Eq. 5 does not. That needs an `embedding_std` near 1, or the weights stay
            uniform.
        embedding_std: The spread of the n-grams' embeddings at the start.
        ngram_dim: A smaller width for those embeddings. r is projected to it for the logits.
        uniform_weights: Take a plain mean of the n-grams, as a control for experiments.
        vector_dropout: Drops features of a, the same ones for all of a sentence's spans.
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
        self.register_buffer("_category", self.categories_of(vocab), persistent=False)
        self._scale = self._ngram_dim**-0.5 if scale_logits else 1.0
        if uniform_weights:
            self._scale = 0.0
        self.dropout = nn.Dropout(vector_dropout)

    def forward(
        self,
        sequence_tensor: Tensor,
        span_indices: Tensor,
        sequence_mask: Tensor | None = None,
        span_indices_mask: Tensor | None = None,
        ngrams: Tensor | None = None,
    ) -> Tensor:
        """Return the vector r ⊕ a of each span, with the shape (batch, spans, output width).

        The first four arguments are those of any AllenNLP span extractor. `ngrams` is an
        `NgramField`'s tensor: each match's id, start and end, as positions in `sequence_tensor`.
        """
        if ngrams is None:
            if self.training:
                raise ConfigurationError("span attention has nothing to learn without `ngrams`")
            warnings.warn("span attention got no `ngrams`, so it attends to none", stacklevel=2)
            ngrams = span_indices.new_zeros(len(span_indices), 1, 3)
        # r. Shape: (batch, spans, width)
        boundary = super().forward(sequence_tensor, span_indices, sequence_mask, span_indices_mask)
        queries = self.query(boundary) * self._scale
        starts, ends = self._half_open(span_indices, span_indices_mask)
        fences = sequence_tensor.size(1) + 1
        kept = self._kept_features(len(starts))  # the mask of `vector_dropout`

        # Eq. 7: each category attends to its own n-grams, and is weighed by its δ.
        parts = [boundary]
        all_matches = Matches.of(ngrams)
        for category, delta in enumerate(self.category_weights()):
            matches = all_matches.where(self._category[all_matches.ids] == category)
            is_inside = matches.inside(starts, ends, fences)
            attended = attend(queries, self.ngram_embeddings(matches.ids), is_inside)
            parts.append(delta * kept * attended)
        # r ⊕ a, the r′ of Section 2.3. Shape: (batch, spans, output width)
        return torch.cat(parts, dim=-1)

    def get_output_dim(self) -> int:
        """Return the width of r ⊕ a."""
        return self._input_dim + self._ngram_dim * len(self.category_weights())

    def categories_of(self, vocab: Vocabulary) -> Tensor:
        """Return the category of each entry of the lexicon. Here, all are in one."""
        return torch.zeros(vocab.get_vocab_size(NAMESPACE), dtype=torch.long)

    def category_weights(self) -> Tensor:
        """Return each category's weight, the δ of Eq. 7. Here, the one category has 1."""
        return self.ngram_embeddings.weight.new_ones(1)


@SpanExtractor.register("categorical_span_attention")
class CategoricalSpanAttention(SpanAttentionExtractor):
    """Gives a span r ⊕ δ₁a¹ ⊕ ... ⊕ δₙaⁿ, with a softmax for each length of n-gram. CatSA.

    Short n-grams are far commoner than long ones, and in one softmax they would drown them.
    It takes the options of `SpanAttentionExtractor`.
    """

    def __init__(self, input_dim: int, vocab: Vocabulary, **kwargs: Any) -> None:
        super().__init__(input_dim, vocab, **kwargs)
        self.log_delta = nn.Parameter(torch.zeros(longest_ngram(vocab)))

    def categories_of(self, vocab: Vocabulary) -> Tensor:
        """Return each entry's number of words, less one."""
        entries = vocab.get_index_to_token_vocabulary(NAMESPACE)
        return torch.tensor([entries[index].count(" ") for index in range(len(entries))])

    def category_weights(self) -> Tensor:
        """Return each length's weight, the δ of Eq. 7, which is learned and stays positive."""
        return self.log_delta.exp()
