"""The chart parser: embed, encode, score spans, decode."""

import warnings
from collections.abc import Iterable, Sequence
from itertools import compress
from statistics import fmean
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

from sapar_allen.chart.k_best import k_best
from sapar_allen.chart.labelled import EMPTY, LabelledSpans, averaged, decode, tempered
from sapar_allen.chart.losses import partial_loss
from sapar_allen.chart.masks import Allowed, Mask, masked
from sapar_allen.data.fields import FUNCTIONS, Sentence
from sapar_allen.models.archive_format import kept_temperature
from sapar_allen.models.chart_notes import attended_ngrams, probabilities
from sapar_allen.models.tree_model import Encoded, Parse, TreeModel
from sapar_allen.modules.boundary_product import BoundaryProduct
from sapar_allen.modules.function_tagger import FunctionTagger
from sapar_allen.modules.span_loss import HingeLoss, SpanLoss
from sapar_allen.modules.span_scorer import SpanScorer
from sapar_allen.trees.constraints import Constraints, Place
from sapar_allen.trees.request import Request
from sapar_allen.trees.tree import Span


@Model.register("chart_parser")
class ChartParser(TreeModel):
    """The parser of Kitaev and Klein (2018) or, by its span extractor, of Tian et al. (2020).

    The encoder and the span extractor are told their input width. A `pos_loss_weight` of 0 leaves
    out the POS head. `evalb_rules` is a name or a file, as for `sapar score --rules`.
    """

    gives_confidence = True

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
        loss: SpanLoss | None = None,
        boundary_product: bool = False,
        function_loss_weight: float = 1.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, evalb_rules, **kwargs)
        width = self._add_encoder(text_field_embedder, encoder)
        self.dropout = nn.Dropout(dropout)
        self._ngram_dropout = ngram_dropout
        extractor = span_extractor.construct(input_dim=width, vocab=vocab)
        product = BoundaryProduct(width, hidden_dim) if boundary_product else None
        self.span_scorer = SpanScorer(extractor, hidden_dim, len(self.chains) - 1, product)
        self._add_tagger(width, hidden_dim, pos_loss_weight)
        self._function_loss_weight = function_loss_weight
        has_functions = function_loss_weight and FUNCTIONS in vocab.get_namespaces()
        self.function_tagger = FunctionTagger(width, vocab) if has_functions else None
        self._span_loss = loss or HingeLoss()
        self.explanation = "ngrams" if hasattr(extractor, "attention") else None
        self.temperature = kept_temperature(self.serialization_dir)
        if initializer is not None:
            initializer(self)

    def _encode(self, tokens: TextFieldTensors, ngrams: Tensor) -> Encoded:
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

    def check(self, request: Request) -> None:
        super().check(Request(explain=request.explain))
        if request.constraints:
            request.constraints.check(self.chains)

    def spans(self, rows: Iterable[Sequence[int]]) -> list[Span]:
        """Return the phrases among rows of start, end and label id."""
        return [Span(start, end, self.chains[x]) for start, end, x in rows if x != EMPTY]

    def _loss(self, encoded: Encoded, sentences: list[Sentence], spans: Tensor) -> Tensor:
        """A mean over sentences. Whatever the loss, a partial tree sums over its completions."""
        (score, chunk), lengths = self.span_scorer(*encoded[1:]), encoded.lengths
        is_partial = [sentence.partial is not None for sentence in sentences]
        losses = []
        if not all(is_partial):
            whole = self._span_loss(score, lengths, LabelledSpans(*spans.unbind(-1)), chunk)
            losses.append(whole[[not x for x in is_partial]])
        if any(is_partial):
            masks = [self._mask(sentence.partial) for sentence in sentences]
            # In fine-tuning, the completions weigh what the calibrated model believes of them.
            score = tempered(score, self.temperature or 1.0)
            losses.append(partial_loss(score, lengths, masks, chunk)[is_partial])
        loss = torch.cat(losses).mean()
        if self.function_tagger is not None:
            gold = [x.with_functions.brackets[1:] if x.with_functions else () for x in sentences]
            function_loss = self.function_tagger.loss(encoded.states, encoded.mask, gold)
            loss = loss + self._function_loss_weight * function_loss
        return loss

    def _parse(self, members: list[Encoded], sentences: list[Sentence]) -> list[Parse]:
        scores, chunks = zip(*(x.model.span_scorer(*x[1:]) for x in members), strict=True)
        score, lengths, chunk = averaged(scores), members[0].lengths, min(chunks)
        requests = [sentence.request for sentence in sentences]
        if any(request.constraints for request in requests):
            score = masked(score, [self._mask(x.constraints) for x in requests], lengths)
        best = decode(score, lengths, chunk)
        trees = zip(sentences, torch.stack(best, dim=-1).tolist(), strict=True)
        parses = [Parse(sentence.tree(self.spans(rows)), {}, {}) for sentence, rows in trees]

        if any(asked := [request.confidence for request in requests]):
            found = probabilities(score, lengths, chunk, best, self.chains, _temperature(members))
            for parse, column in compress(zip(parses, found, strict=True), asked):
                parse.notes["probability"] = column
        if any(asked := [request.explain for request in requests]):
            attended = attended_ngrams(members[0], best)
            for parse, ngrams in compress(zip(parses, attended, strict=True), asked):
                parse.notes["ngrams"] = ngrams
        if any(counts := [request.k_best for request in requests]):
            lists = zip(parses, sentences, k_best(score, lengths, chunk, counts), strict=True)
            for parse, sentence, ranked in compress(lists, counts):
                parse.extras["k_best"] = [
                    {"tree": str(sentence.tree(self.spans(rows))), "score": total}
                    for total, rows in ranked
                ]
        return parses

    def _mask(self, constraints: Constraints | None) -> Mask:
        """Where a partial tree has labels that training never saw, any phrase will do."""
        rules = constraints or Constraints()

        def allowed(place: Place | None) -> Allowed:
            labels = tuple(rules.allows(place, chain) for chain in self.chains)
            return labels if any(labels) else tuple(map(bool, self.chains))

        return Mask(allowed(None), {x: allowed(x) for x in (*rules.required, *rules.forbidden)})


def _temperature(members: list[Encoded]) -> float:
    temperatures = [member.model.temperature for member in members]
    if None in temperatures:
        warnings.warn("the model is not calibrated: run `sapar calibrate`", stacklevel=1)
    return fmean(temperature or 1.0 for temperature in temperatures)
