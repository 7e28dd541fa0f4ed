"""The chart parser: embed, encode, score spans, decode."""

from typing import Any

import torch
from allennlp.common import Lazy
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import Seq2SeqEncoder, TextFieldEmbedder
from allennlp.modules.span_extractors import SpanExtractor
from allennlp.nn import InitializerApplicator
from allennlp.nn.util import get_text_field_mask
from torch import Tensor, nn

from sapar_allen.chart.labelled import EMPTY, LabelledSpans, decode, hinge_loss
from sapar_allen.data.fields import Sentence
from sapar_allen.models.tree_model import Encoded, Parse, TreeModel
from sapar_allen.modules.span_scorer import SpanScorer
from sapar_allen.trees.tree import Span


@Model.register("chart_parser")
class ChartParser(TreeModel):
    """The parser of Kitaev and Klein (2018) or, by its span extractor, of Tian et al. (2020).

    The encoder and the span extractor are told their input width. A `pos_loss_weight` of 0 leaves
    out the POS head. `evalb_rules` is a name or a file, as for `sapar score --rules`.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        text_field_embedder: TextFieldEmbedder,
        span_extractor: Lazy[SpanExtractor],
        encoder: Lazy[Seq2SeqEncoder] | None = None,
        hidden_dim: int = 250,
        dropout: float = 0.0,
        ngram_dropout: float = 0.0,
        pos_loss_weight: float = 5.0,
        evalb_rules: str = "nk",
        initializer: InitializerApplicator | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, evalb_rules, **kwargs)
        self.text_field_embedder = text_field_embedder
        width = text_field_embedder.get_output_dim()
        self.encoder = encoder and encoder.construct(input_dim=width, input_size=width)
        if self.encoder is not None:
            width = self.encoder.get_output_dim()
        self.dropout = nn.Dropout(dropout)
        self._ngram_dropout = ngram_dropout
        extractor = span_extractor.construct(input_dim=width, vocab=vocab)
        self.span_scorer = SpanScorer(extractor, hidden_dim, len(self.chains) - 1)
        self._add_tagger(width, hidden_dim, pos_loss_weight)
        if initializer is not None:
            initializer(self)

    def encode(self, tokens: TextFieldTensors, ngrams: Tensor) -> Encoded:
        mask = get_text_field_mask(tokens)
        # Shape: (batch, words + 2 edges, width)
        states = self.text_field_embedder(tokens)
        if self.encoder is not None:
            states = self.encoder(states, mask)
        states = self.dropout(states)
        if self.training and self._ngram_dropout:
            kept = torch.rand(*ngrams.shape[:2], 1, device=ngrams.device) >= self._ngram_dropout
            ngrams = ngrams * kept  # a row of zeros is padding
        return Encoded(self, states, mask, ngrams)

    def _loss(self, encoded: Encoded, sentences: list[Sentence], spans: Tensor) -> Tensor:
        score, chunk = self.span_scorer(*encoded[1:])
        return hinge_loss(score, encoded.lengths, LabelledSpans(*spans.unbind(-1)), chunk).mean()

    def _parse(self, members: list[Encoded], sentences: list[Sentence]) -> list[Parse]:
        score, chunk = self.span_scorer(*members[0][1:])
        best = decode(score, members[0].lengths, chunk)
        return [
            Parse(
                sentence.tree(
                    [
                        Span(start, end, self.chains[label])
                        for start, end, label in zip(*tree, strict=True)
                        if label != EMPTY
                    ]
                )
            )
            for sentence, tree in zip(sentences, torch.stack(best, dim=1).tolist(), strict=True)
        ]
