"""What every family of parser shares: its inputs, POS head, output keys, metrics and archive."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

from allennlp.common import Lazy, Params
from allennlp.common.checks import ConfigurationError
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import Seq2SeqEncoder, TextFieldEmbedder
from torch import Tensor

from sapar_allen.archive.format import check_version, kept_rules
from sapar_allen.archive.vocabulary import LABELS, TAGS
from sapar_allen.data.fields import Example
from sapar_allen.decoding.backend import Abilities
from sapar_allen.decoding.decoder import with_tags
from sapar_allen.decoding.parse import Parse
from sapar_allen.decoding.request import Request
from sapar_allen.decoding.tags import TagScores
from sapar_allen.features.ngrams import NAMESPACE
from sapar_allen.models.metric import BracketScore
from sapar_allen.models.run_checks import prepare_run
from sapar_allen.models.share import WHOLE_BATCH, Share
from sapar_allen.modules.heads.pos_tagger import PosTagger
from sapar_allen.text.sentence import Sentence
from sapar_allen.traces.choosing import kept_trace_model
from sapar_allen.trees.tree import Tree


class Encoded(NamedTuple):
    """One model's reading of a batch: a vector for each word, and the n-grams that it found.

    Attributes:
        model: The model that read it. In an ensemble, each member scores its own states.
        states: The vectors of each sentence's words, and of the edge that stands at either end.
        mask: Which of those are no padding.
        ngrams: The id, start and end of each occurrence of one of the lexicon's n-grams.
    """

    model: Any
    states: Tensor  # (batch, words + 2 edges, width)
    mask: Tensor  # (batch, words + 2 edges)
    ngrams: Tensor  # (batch, matches, 3)

    @property
    def lengths(self) -> Tensor:
        """The number of words in each sentence, not counting its edges."""
        return self.mask.sum(1) - 2

    def sentence(self, row: int) -> tuple[Tensor, Tensor]:
        """Return one sentence's states and mask, as a batch of one with no padding."""
        tokens = int(self.mask[row].sum())
        return self.states[row, None, :tokens], self.mask[row, None, :tokens]


class GoldAndGuess(NamedTuple):
    """A gold tree, and the model's tree for the same words."""

    number: int  # in its treebank
    gold: Tree
    predicted: Tree


class TreeModel(Model):
    """The base of every parser: it runs a batch, scores the trees and checks the archive.

    A subclass encodes a batch in `_encode`, gives its loss in `_loss`, and parses it in `_parse`.

    Args:
        evalb_rules: How validation scores trees: a name or a file, as for `sapar score --rules`.

    Attributes:
        chains: The labels that each label id stands for, outermost first, such as `("S", "VP")`.
        tagger: The head that predicts parts of speech, if there is one.
    """

    default_predictor = "chart_parser"
    sums_metrics_on_reset = True  # see compat/distributed.py
    scored_trees: list[GoldAndGuess] | None = None  # a list that is put here collects them

    def __init__(self, vocab: Vocabulary, evalb_rules: str = "nk", **kwargs: Any) -> None:
        super().__init__(vocab, **kwargs)
        if self.serialization_dir is not None:
            prepare_run(self.serialization_dir)
        names = vocab.get_index_to_token_vocabulary(LABELS)
        # By label id. The empty label is first.
        self.chains = [(), *(tuple(names[index].split(" ")) for index in range(len(names)))]
        self.tagger: PosTagger | None = None
        self._trace_model = kept_trace_model(self.serialization_dir)
        self._vocab_sizes = _sizes(vocab)
        self._metric = BracketScore(kept_rules(evalb_rules, self.serialization_dir))

    def encode(self, tokens: TextFieldTensors, ngrams: Tensor) -> Encoded:
        """Return the vectors of a batch's words, which the loss and `parse` start from."""
        if not self.training:  # ELMo would carry its state over from the sentences before
            for module in self._stateful_modules:
                module.reset_states()
        return self._encode(tokens, ngrams)

    def _encode(self, tokens: TextFieldTensors, ngrams: Tensor) -> Encoded:
        """Embed and encode a batch, in the subclass's own way."""
        raise NotImplementedError

    def abilities(self, needs_tags: bool) -> Abilities:
        """Return what the model can be asked for. `needs_tags` is for its reader to say."""
        splits_hyphens = "HYPH" in self.vocab.get_token_to_index_vocabulary(TAGS)
        return Abilities(
            needs_tags,
            gives_tags=self.tagger is not None,
            splits_hyphens=splits_hyphens,
            trace_model=self._trace_model,
            splits_words=bool(self.word_splitters()),
            tags=frozenset(self.vocab.get_token_to_index_vocabulary(TAGS) if self.tagger else ()),
        )

    def word_splitters(self) -> dict[str, Any]:
        """Return the embedders that can split text into words, by their keys."""
        embedders = getattr(self, "text_field_embedder", None)  # a stock parser keeps its own
        if not embedders:
            return {}
        return {
            name.removeprefix("token_embedder_"): embedder
            for name, embedder in embedders.named_children()
            if getattr(embedder, "splitter", None) is not None
        }

    def parse(self, members: list[Encoded], requests: Sequence[Request]) -> list[Parse]:
        """Return a parse for each request, with predicted POS tags where it gave none.

        `members` has this model's reading first, and then the rest of its ensemble's.
        """
        if not all(request.has_all_tags for request in requests):
            requests = list(map(with_tags, requests, self._predicted_tags(members[0])))
        return self._parse(members, requests)

    def _loss(self, encoded: Encoded, sentences: list[Example], spans: Tensor) -> Tensor:
        """Return the sum of the losses that are means over sentences."""
        raise NotImplementedError

    def _word_loss(
        self, encoded: Encoded, sentences: list[Example], tags: Tensor | None
    ) -> Tensor | float:
        """Return the sum of the losses that are means over words."""
        if self.tagger is None or tags is None:
            return 0.0
        return self._pos_loss_weight * self.tagger.loss_for(encoded.states, encoded.mask, tags - 1)

    def _parse(self, members: list[Encoded], requests: Sequence[Request]) -> list[Parse]:
        """Return a parse for each request. By now they all have tags."""
        raise NotImplementedError

    def forward(
        self,
        tokens: TextFieldTensors,
        ngrams: Tensor,
        sentences: list[Example],
        spans: Tensor | None = None,
        tags: Tensor | None = None,
        share: Share = WHOLE_BATCH,
    ) -> dict[str, Any]:
        """Return the `loss`, if there are gold trees, and outside training a record's keys.

        Args:
            tokens: Each sentence's words, between its two edges.
            ngrams: The id, start and end of each of the lexicon's n-grams, (batch, matches, 3).
            sentences: The words, and what is known of their trees.
            spans: The start, end and label id of each gold phrase, (batch, spans, 3).
            tags: The ids of the gold POS tags, (batch, words, 1).
            share: How much of the trainer's batch these sentences are, when it is run in parts.
        """
        encoded = self.encode(tokens, ngrams)
        output: dict[str, Any] = {}
        if spans is not None:
            sentence_loss = self._loss(encoded, sentences, spans)
            word_loss = self._word_loss(encoded, sentences, tags)
            if self.training:
                for embedder in self.word_splitters().values():
                    sentence_loss = sentence_loss + embedder.splitting_loss
                    embedder.splitting_loss = None
            output["loss"] = share.sentences * sentence_loss + share.words * word_loss
        if not self.training or spans is None:
            records = self._scored_records(encoded, sentences)
            output |= {key: [record[key] for record in records] for key in records[0]}
        return output

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        """Return the metrics that have been gathered since the last reset.

        Training batches are not decoded, so there are bracket scores for validation only.
        """
        return self._metric.get_metric(reset)

    def extend_vocab(self, vocab: Vocabulary, **_: Any) -> None:
        """Refuse a vocabulary that has gained labels, tags or n-grams.

        AllenNLP calls this after growing the vocabulary, as for `--extend-vocab`.
        """
        if _sizes(vocab) != self._vocab_sizes:
            raise ConfigurationError(
                "a trained parser cannot take new labels, tags or n-grams. Use `sapar finetune`"
            )

    @cached_property
    def _stateful_modules(self) -> list[Any]:
        """The modules, such as ELMo's, that remember one batch in the next."""
        return [module for module in self.modules() if getattr(module, "stateful", False)]

    def _add_encoder(
        self, embedder: TextFieldEmbedder, encoder: Lazy[Seq2SeqEncoder] | None
    ) -> int:
        """Build the encoder, if any, at the embedder's width, and return the states' width."""
        self.text_field_embedder = embedder
        width = embedder.get_output_dim()
        self.encoder = encoder and encoder.construct(input_dim=width, input_size=width)
        return width if self.encoder is None else self.encoder.get_output_dim()

    def _add_tagger(self, width: int, hidden_dim: int, loss_weight: float) -> None:
        """Build the POS head, unless its loss weighs 0 or the vocabulary has no tags."""
        self._pos_loss_weight = loss_weight
        if loss_weight and self.vocab.get_vocab_size(TAGS):
            self.tagger = PosTagger(width, hidden_dim, self.vocab)

    def _predicted_tags(self, encoded: Encoded) -> Sequence[list[str] | None]:
        """Return each sentence's POS tags, or None for each if there is no POS head."""
        return [scores and scores.best() for scores in self._tag_scores(encoded)]

    def _tag_scores(self, encoded: Encoded) -> Sequence[TagScores | None]:
        """Return what the POS head says of each sentence, or None for each if there is no head.

        The whole batch leaves the device at once, since each wait for a GPU is slow.
        """
        lengths = encoded.lengths.tolist()
        if self.tagger is None:
            return [None for _ in lengths]
        # Shape: (batch, words, tags). A sentence's edges have none.
        logits = self.tagger(encoded.states[:, 1:-1]).detach().float().cpu().numpy()
        names = tuple(self.tagger.names)
        return [TagScores(names, row[:length]) for row, length in zip(logits, lengths, strict=True)]

    def _scored_records(self, encoded: Encoded, sentences: list[Example]) -> list[dict[str, Any]]:
        """Parse, with the gold tags where there are any, and add the trees to the metric."""
        predicted = self._predicted_tags(encoded)
        requests = []
        for sentence, tags in zip(sentences, predicted, strict=True):
            known_tags = sentence.gold.tags if sentence.gold else sentence.tags
            request = Request(Sentence(sentence.words, has_leaves=sentence.escaped), known_tags)
            requests.append(with_tags(request, tags))
        parses = self._parse([encoded], requests)
        for sentence, parse, tags in zip(sentences, parses, predicted, strict=True):
            if sentence.gold is None:
                continue
            self._metric(sentence.gold, parse.tree, tags)
            if self.scored_trees is not None:
                self.scored_trees.append(GoldAndGuess(sentence.number, sentence.gold, parse.tree))
        return [
            parse.record(has_leaves=sentence.escaped)
            for sentence, parse in zip(sentences, parses, strict=True)
        ]

    @classmethod
    def _load(cls, config: Params, serialization_dir: str, *args: Any, **kwargs: Any) -> Model:
        """Load an archive's model, if this release knows its format."""
        check_version(serialization_dir)  # before a later release's config can confuse anything
        return super()._load(config, serialization_dir, *args, **kwargs)


def _sizes(vocab: Vocabulary) -> list[int]:
    """Return the numbers of labels, POS tags and n-grams, on which the weights' shapes depend."""
    return [vocab.get_vocab_size(name) for name in (LABELS, TAGS, NAMESPACE)]
