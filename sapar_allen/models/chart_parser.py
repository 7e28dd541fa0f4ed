"""The chart parser: it scores every span of a sentence, and finds the tree that scores highest.

This is the model of Figure 2 in "Improving Constituency Parsing with Span Attention" (Tian et al.
2020), which these files call the paper. A sentence goes through these steps:

    a vector h for each word          Section 2.1   `ChartParser._encode`
    a span's vector r = h(j) - h(i)   Section 2.1   modules/spans/boundary_difference.py
    its n-grams, from the lexicon     Eq. 10        data/lexicon.py
    its attention a over those        Eq. 5 to 7    modules/span_attention.py
    its label scores s(i, j, ·)       Eq. 8 and 9   modules/spans/scorer.py
    the best tree, by CYK             Eq. 1, 3, 4   chart/cyk.py
    in training, the hinge loss       Section 3.3   modules/losses/functions.py

A span (i, j) covers `words[i:j]`, so i and j number the fenceposts between the words. A chart is a
table with a cell for each span.
"""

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
from sapar_allen.decoding.annotations import annotate
from sapar_allen.decoding.backend import Abilities
from sapar_allen.decoding.decoder import decode_requests
from sapar_allen.decoding.explanations import UNIFORM_ADVICE, UNIFORM_ENTROPY, Attention
from sapar_allen.decoding.parse import Parse
from sapar_allen.decoding.request import Request
from sapar_allen.decoding.stored_grammar import kept_grammar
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

    Args:
        text_field_embedder: Gives each word a vector, as BERT does in the paper.
        span_extractor: Gives each span a vector. The paper's baseline is `boundary_difference`, its
            SA is `span_attention`, and its CatSA is `categorical_span_attention`. It is told its
            input width.
        encoder: Further layers over the words' vectors, such as the three of self-attention in
            Section 3.3. It too is told its input width.
        hidden_dim: The width of o in Eq. 8.
        dropout: Applies to the words' vectors, after the encoder.
        ngram_dropout: The chance that training hides an occurrence of an n-gram.
        pos_loss_weight: The weight of the POS head's loss. 0 leaves the head out.
        evalb_rules: How validation scores trees: a name or a file, as for `sapar score --rules`.
        initializer: Sets the weights, once all the parts are built.
        loss: The trees' loss. The default is the paper's hinge loss.
        boundary_product: Add a product of the span's two ends to Eq. 8. It is not in the paper.
        function_loss_weight: The weight of the loss on function tags, such as SBJ. There is a head
            for them if the reader kept any, and this is not 0.
        heads: Heads of your own. Each adds its key to the records.
        tag_hidden_dim: The width of the POS head's hidden layer, if it is not `hidden_dim`.
        force_root: In parsing, put a phrase over the whole sentence, as benepar does.
        grammar: Have training count a grammar from the trees, which the model's parses obey.

    Attributes:
        temperature: What scores are divided by to give probabilities, once it is calibrated.
        grammar: The grammar that was learned, or None.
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
        """Return the hidden vectors h of Section 2.1, with the n-grams that spans attend to."""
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
        """Return what the model can be asked for, which depends on its heads and its loss."""
        return replace(
            super().abilities(needs_tags),
            gives_functions=self.function_tagger is not None,
            gives_probabilities=bool(self.temperature) or isinstance(self._span_loss, TreeCrfLoss),
            chains=self.chains,
            explanation="ngrams" if self._attends else None,
        )

    def all_heads(self) -> dict[str, Head]:
        """Return the heads by their keys: for POS tags, for function tags, and the user's own."""
        ours = {TAGS_HEAD: self.tagger, FUNCTIONS_HEAD: self.function_tagger}
        return {key: head for key, head in ours.items() if head is not None} | dict(self.heads)

    def span_scores(self, encoded: Encoded) -> SpanScores:
        """Return a function that gives decoding the s(i, j, l) of Eq. 2, as numpy arrays.

        No span is scored yet. Decoding asks for them a chunk at a time, which bounds the memory.
        With `force_root`, the whole sentence cannot take the empty label.
        """
        with torch.no_grad():
            score, chunk = self.span_scorer(encoded.states, encoded.mask, encoded.ngrams)

        @torch.no_grad()
        def scores_of(starts: ndarray, ends: ndarray) -> ndarray:
            spans = [torch.from_numpy(fences).to(encoded.mask.device) for fences in (starts, ends)]
            return score(*spans).float().cpu().numpy()

        scores = SpanScores(scores_of, encoded.lengths.cpu().numpy(), chunk)
        return rooted(scores) if self._force_root else scores

    def remark_on_run(self, metrics: dict[str, Any]) -> None:
        """Warn if the attention stayed uniform, or if a grammar is wanted and is missing.

        Training calls this last of all.
        """
        in_last_epoch = metrics.get("training_attention_entropy", 0)
        entropy = metrics.get("best_validation_attention_entropy", in_last_epoch)
        if entropy > UNIFORM_ENTROPY:
            logger.warning(UNIFORM_ADVICE)
        if self.learns_grammar and self.grammar is None:
            logger.warning(
                "No grammar was learned: that needs whole trees, and the callback `calibrate`"
            )

    def parse(self, members: list[Encoded], requests: Sequence[Request]) -> list[Parse]:
        """Return the best tree for each request (Eq. 1).

        POS tags are chosen last, so that they can agree with the tree. `members` has this model's
        reading first, and then the rest of its ensemble's.
        """
        return self._parse(members, requests)

    def _parse(self, members: list[Encoded], requests: Sequence[Request]) -> list[Parse]:
        """Decode the members' mean scores by Eq. 3 and 4, and add what the requests ask for."""
        tags = self._tag_scores(members[0])
        scores = averaged([member.model.span_scores(member) for member in members])
        temperatures = [member.model.temperature for member in members]
        parses = decode_requests(requests, scores, self.chains, temperatures, tags, self.grammar)
        attention = partial(self._attention, members[0])
        labels = partial(self._labels, members[0])
        annotate(parses, requests, attention, labels, list(self.heads))
        return parses

    def _attention(self, encoded: Encoded, row: int, phrases: Sequence[Bracket]) -> Attention:
        """Return the weights of Eq. 5 that one sentence's phrases give its n-grams."""
        # Each is a batch of one.
        states = encoded.states[row, None]
        mask = encoded.mask[row, None]
        ngrams = encoded.ngrams[row, None]
        spans = [(phrase.start, phrase.end) for phrase in phrases]
        starts, ends = ngrams.new_tensor([spans]).unbind(-1)
        found = self.span_scorer.attention(states, mask, ngrams, starts, ends)
        entries = self.vocab.get_index_to_token_vocabulary(NAMESPACE)
        return Attention(
            [(entries[index], start, end) for index, start, end in found.matches[0].tolist()],
            categories=found.categories[0].cpu().numpy(),
            weights=found.weights[0].float().cpu().numpy(),
        )

    def _labels(self, encoded: Encoded, key: str, row: int, phrases: Sequence[Bracket]) -> list:
        """Return what the head named `key` gives one sentence's words or phrases."""
        return self.all_heads()[key].predict(*encoded.sentence(row), phrases)

    def _loss(self, encoded: Encoded, sentences: list[Example], spans: Tensor) -> Tensor:
        """Return the trees' loss, plus that of each head that labels phrases.

        It also adds the entropy of the gold phrases' attention to the metrics.
        """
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
        """Return the POS head's loss, plus that of each other head that labels words."""
        loss = super()._word_loss(encoded, sentences, tags)
        trees = [sentence.with_functions or sentence.gold for sentence in sentences]
        for head in self.heads.values():
            if isinstance(head, WordHead):
                loss = loss + head.loss(encoded.states, encoded.mask, trees)
        return loss

    def _tree_loss(self, encoded: Encoded, sentences: list[Example], gold: LabelledSpans) -> Tensor:
        """Return the mean over sentences of the trees' loss.

        A partial tree, of which only some brackets are known, sums over its completions whatever
        the `loss` is.
        """
        score, chunk = self.span_scorer(encoded.states, encoded.mask, encoded.ngrams)
        is_partial = [sentence.partial is not None for sentence in sentences]
        losses = []
        if not all(is_partial):
            is_whole = [sentence.partial is None for sentence in sentences]
            losses.append(self._span_loss(score, encoded.lengths, gold, chunk)[is_whole])
        if any(is_partial):
            masks = [Mask.of(sentence.partial, self.chains) for sentence in sentences]
            # In fine-tuning, the completions weigh what the calibrated model believes of them.
            score = tempered(score, self.temperature or 1.0)
            losses.append(partial_loss(score, encoded.lengths, masks, chunk)[is_partial])
        return torch.cat(losses).mean()


def _build_extractor(
    lazy: Lazy[SpanExtractor], width: int, vocab: Vocabulary, folder: str | None
) -> SpanExtractor:
    """Build the config's span extractor, without the attention options that it does not take.

    So overriding `type` alone swaps the extractor, though the config has options for attention. A
    model stored in `folder` keeps the defaults under which it was trained.
    """
    if isinstance(lazy._params, Params) and (name := lazy._params.params.get("type")):
        options = lazy._params.params
        extractor_class, _ = SpanExtractor.resolve_class_name(name)
        accepted = infer_constructor_params(extractor_class)
        if folder and "scale_logits" in accepted:
            for option, default in earlier_defaults(folder).get("span_extractor", {}).items():
                options.setdefault(option, default)
        for option in ATTENTION_OPTIONS:
            if option not in accepted:
                options.pop(option, None)
    return lazy.construct(input_dim=width, vocab=vocab)
