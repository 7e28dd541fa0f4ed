"""The chart parser: embed, encode, score spans, decode."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import torch
from allennlp.common import Lazy, Params
from allennlp.common.checks import ConfigurationError
from allennlp.common.from_params import infer_constructor_params
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import Seq2SeqEncoder, TextFieldEmbedder
from allennlp.modules.span_extractors import SpanExtractor
from allennlp.nn import InitializerApplicator
from allennlp.nn.util import get_text_field_mask
from numpy import ndarray
from torch import Tensor, nn

from sapar_allen.archive.configs import ATTENTION_OPTIONS
from sapar_allen.archive.format import earlier_defaults, kept_temperature
from sapar_allen.archive.runtime import FUNCTIONS_HEAD, TAGS_HEAD, TAKEN_NAMES
from sapar_allen.archive.vocabulary import FUNCTIONS
from sapar_allen.chart.masks import Mask, rooted
from sapar_allen.chart.scores import SpanScores, averaged
from sapar_allen.data.fields import Example
from sapar_allen.decoding.backend import Abilities
from sapar_allen.decoding.explanations import UNIFORM_ADVICE, UNIFORM_ENTROPY, Attention
from sapar_allen.decoding.parse import Parse
from sapar_allen.decoding.request import Request
from sapar_allen.decoding.requests import annotate, decode_requests
from sapar_allen.decoding.stored_grammar import kept_grammar
from sapar_allen.decoding.tags import TagScores
from sapar_allen.features.ngrams import NAMESPACE
from sapar_allen.inputs.records import ANSWER_KEYS
from sapar_allen.models.tree_model import Encoded, TreeModel
from sapar_allen.modules.heads.function_tagger import FunctionTagger
from sapar_allen.modules.heads.head import Head, WordHead
from sapar_allen.modules.losses.charts import LabelledSpans, tempered
from sapar_allen.modules.losses.functions import partial_loss
from sapar_allen.modules.losses.span_loss import HingeLoss, SpanLoss, TreeCrfLoss
from sapar_allen.modules.span_attention import SpanAttentionExtractor
from sapar_allen.modules.spans.boundary_product import BoundaryProduct
from sapar_allen.modules.spans.scorer import SpanScorer
from sapar_allen.trees.tree import Bracket

logger = logging.getLogger(__name__)


@Model.register("chart_parser")
class ChartParser(TreeModel):
    """The parser of Kitaev and Klein (2018) or, by its span extractor, of Tian et al. (2020).

    The encoder and the span extractor are told their input width. A `pos_loss_weight` of 0 leaves
    out the POS head. `evalb_rules` is a name or a file, as for `sapar score --rules`. There is a
    head for function tags if the reader kept any. Each of `heads` adds its key to the records.
    With `force_root`, parsing puts a phrase over the whole sentence, as benepar does.
    With `grammar`, training counts a grammar from the trees, and the model's parses obey it.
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
        loss: SpanLoss | None = None,
        boundary_product: bool = False,
        function_loss_weight: float = 1.0,
        heads: dict[str, Lazy[Head]] | None = None,
        tag_hidden_dim: int | None = None,
        force_root: bool = False,
        grammar: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, evalb_rules, **kwargs)
        width = self._add_encoder(text_field_embedder, encoder)
        self.dropout = nn.Dropout(dropout)
        self._ngram_dropout = ngram_dropout
        extractor = _build_extractor(span_extractor, width, vocab, self.serialization_dir)
        product = BoundaryProduct(width, hidden_dim) if boundary_product else None
        self.span_scorer = SpanScorer(extractor, hidden_dim, len(self.chains) - 1, product)
        self._add_tagger(width, tag_hidden_dim or hidden_dim, pos_loss_weight)
        self._force_root = force_root
        self._function_loss_weight = function_loss_weight
        has_functions = function_loss_weight and FUNCTIONS in vocab.get_namespaces()
        self.function_tagger = FunctionTagger(width, vocab) if has_functions else None
        self.heads: Any = nn.ModuleDict()
        for key, head in (heads or {}).items():
            if key in (*ANSWER_KEYS, *TAKEN_NAMES):
                raise ConfigurationError(f"model.heads: the name {key!r} is taken")
            self.heads[key] = head.construct(input_dim=width, vocab=vocab)
        self._span_loss = loss or HingeLoss()
        self._attends = isinstance(extractor, SpanAttentionExtractor)
        self.temperature = kept_temperature(self.serialization_dir)
        self.learns_grammar = grammar
        self.grammar = kept_grammar(self.serialization_dir)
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

    def abilities(self, needs_tags: bool) -> Abilities:
        return replace(
            super().abilities(needs_tags),
            gives_functions=self.function_tagger is not None,
            gives_probabilities=bool(self.temperature) or isinstance(self._span_loss, TreeCrfLoss),
            chains=self.chains,
            explanation="ngrams" if self._attends else None,
        )

    def all_heads(self) -> dict[str, Head]:
        ours = {TAGS_HEAD: self.tagger, FUNCTIONS_HEAD: self.function_tagger}
        return {key: head for key, head in ours.items() if head is not None} | dict(self.heads)

    def span_scores(self, encoded: Encoded) -> SpanScores:
        """Return the scores in the form that decoding takes, which knows nothing of torch."""
        with torch.no_grad():
            score, chunk = self.span_scorer(encoded.states, encoded.mask, encoded.ngrams)

        @torch.no_grad()
        def of(starts: ndarray, ends: ndarray) -> ndarray:
            spans = [torch.from_numpy(fences).to(encoded.mask.device) for fences in (starts, ends)]
            return score(*spans).float().cpu().numpy()

        scores = SpanScores(of, encoded.lengths.cpu().numpy(), chunk)
        return rooted(scores) if self._force_root else scores

    def remark_on_run(self, metrics: dict[str, Any]) -> None:
        """Training calls this last of all."""
        last = metrics.get("training_attention_entropy", 0)
        if metrics.get("best_validation_attention_entropy", last) > UNIFORM_ENTROPY:
            logger.warning(UNIFORM_ADVICE)
        if self.learns_grammar and self.grammar is None:
            logger.warning(
                "No grammar was learned: that needs whole trees, and the callback `calibrate`"
            )

    def parse(self, members: list[Encoded], requests: Sequence[Request]) -> list[Parse]:
        """Its tags are chosen after its trees."""
        return self._parse(members, requests)

    def _tag_scores(self, encoded: Encoded, row: int) -> TagScores | None:
        if self.tagger is None:
            return None
        logits = self.tagger(encoded.sentence(row)[0][0, 1:-1]).detach().float().cpu().numpy()
        return TagScores(tuple(self.tagger.names), logits)

    def _parse(self, members: list[Encoded], requests: Sequence[Request]) -> list[Parse]:
        tags = [self._tag_scores(members[0], row) for row in range(len(requests))]
        scores = averaged([member.model.span_scores(member) for member in members])
        temperatures = [member.model.temperature for member in members]
        parses = decode_requests(requests, scores, self.chains, temperatures, tags, self.grammar)
        attention, labels = partial(self._attention, members[0]), partial(self._labels, members[0])
        annotate(parses, requests, attention, labels, list(self.heads))
        return parses

    def _attention(self, encoded: Encoded, row: int, phrases: Sequence[Bracket]) -> Attention:
        states, mask, ngrams = (
            batch[row, None] for batch in (encoded.states, encoded.mask, encoded.ngrams)
        )
        starts, ends = ngrams.new_tensor(
            [[(phrase.start, phrase.end) for phrase in phrases]]
        ).unbind(-1)
        found = self.span_scorer.attention(states, mask, ngrams, starts, ends)
        entries = self.vocab.get_index_to_token_vocabulary(NAMESPACE)
        return Attention(
            [(entries[index], start, end) for index, start, end in found.matches[0].tolist()],
            categories=found.categories[0].cpu().numpy(),
            weights=found.weights[0].float().cpu().numpy(),
        )

    def _labels(self, encoded: Encoded, key: str, row: int, phrases: Sequence[Bracket]) -> list:
        return self.all_heads()[key].predict(*encoded.sentence(row), phrases)

    def _loss(self, encoded: Encoded, sentences: list[Example], spans: Tensor) -> Tensor:
        gold = LabelledSpans(*spans.unbind(-1))
        loss = self._tree_loss(encoded, sentences, gold)
        if self.function_tagger is not None:
            tagged = [sentence.with_functions for sentence in sentences]
            function_loss = self.function_tagger.loss(encoded.states, encoded.mask, tagged)
            loss = loss + self._function_loss_weight * function_loss
        trees = [sentence.with_functions or sentence.gold for sentence in sentences]
        for head in self.heads.values():
            if not isinstance(head, WordHead):
                loss = loss + head.loss(encoded.states, encoded.mask, trees)
        if self._attends:
            with torch.no_grad():
                attention = self.span_scorer.attention(
                    encoded.states, encoded.mask, encoded.ngrams, gold.starts, gold.ends
                )
            torch.clear_autocast_cache()  # weights first cast just now would get no gradients
            self._metric.count("attention_entropy", *attention.entropy())
        return loss

    def _word_loss(
        self, encoded: Encoded, sentences: list[Example], tags: Tensor | None
    ) -> Tensor | float:
        loss = super()._word_loss(encoded, sentences, tags)
        trees = [sentence.with_functions or sentence.gold for sentence in sentences]
        for head in self.heads.values():
            if isinstance(head, WordHead):
                loss = loss + head.loss(encoded.states, encoded.mask, trees)
        return loss

    def _tree_loss(self, encoded: Encoded, sentences: list[Example], gold: LabelledSpans) -> Tensor:
        """A mean over sentences. Whatever the loss, a partial tree sums over its completions."""
        score, chunk = self.span_scorer(encoded.states, encoded.mask, encoded.ngrams)
        is_partial = [sentence.partial is not None for sentence in sentences]
        losses = []
        if not all(is_partial):
            whole = self._span_loss(score, encoded.lengths, gold, chunk)
            losses.append(whole[[not is_open for is_open in is_partial]])
        if any(is_partial):
            masks = [Mask.of(sentence.partial, self.chains) for sentence in sentences]
            # In fine-tuning, the completions weigh what the calibrated model believes of them.
            score = tempered(score, self.temperature or 1.0)
            losses.append(partial_loss(score, encoded.lengths, masks, chunk)[is_partial])
        return torch.cat(losses).mean()


def _build_extractor(
    lazy: Lazy[SpanExtractor], width: int, vocab: Vocabulary, folder: str | None
) -> SpanExtractor:
    """Overriding `type` alone swaps the extractor, though the config has options for attention."""
    if isinstance(lazy._params, Params) and (name := lazy._params.params.get("type")):
        accepted = infer_constructor_params(SpanExtractor.resolve_class_name(name)[0])
        if folder and "scale_logits" in accepted:
            for option, default in earlier_defaults(folder).get("span_extractor", {}).items():
                lazy._params.params.setdefault(option, default)
        for option in ATTENTION_OPTIONS:
            if option not in accepted:
                lazy._params.params.pop(option, None)
    return lazy.construct(input_dim=width, vocab=vocab)
