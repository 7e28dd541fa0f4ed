"""What every family of parser shares: its inputs, POS head, output keys, metrics and archive."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from allennlp.common import Lazy, Params
from allennlp.common.checks import ConfigurationError
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import Seq2SeqEncoder, TextFieldEmbedder
from torch import Tensor, nn
from torch.nn import functional

from sapar_allen.data.fields import LABELS, NO_TAG, TAGS, Sentence
from sapar_allen.data.ngrams import NAMESPACE
from sapar_allen.models.archive_format import check_version, kept_rules, prepare_run
from sapar_allen.models.metric import BracketScore
from sapar_allen.trees.request import Request
from sapar_allen.trees.textfile import InputError
from sapar_allen.trees.tree import UNKNOWN_TAG, Tree


class Encoded(NamedTuple):
    """One model's reading of a batch."""

    model: Any
    states: Tensor  # (batch, words + 2 edges, width)
    mask: Tensor  # (batch, words + 2 edges)
    ngrams: Tensor

    @property
    def lengths(self) -> Tensor:
        return self.mask.sum(1) - 2


class Parse(NamedTuple):
    tree: Tree
    notes: dict[str, Sequence[Any]]  # further keys, with a value for each constituent
    extras: dict[str, Any]  # further keys for the sentence


class TreeModel(Model):
    """A subclass encodes a batch, gives its loss, and parses it."""

    default_predictor = "chart_parser"
    sums_metrics_on_reset = True  # see compat/distributed.py
    gives_confidence = False
    explanation: str | None = None  # the key that `explain` adds to a result

    def __init__(self, vocab: Vocabulary, evalb_rules: str = "nk", **kwargs: Any) -> None:
        super().__init__(vocab, **kwargs)
        if self.serialization_dir is not None:
            prepare_run(self.serialization_dir)
        names = vocab.get_index_to_token_vocabulary(LABELS)
        # By label id. The empty label is first.
        self.chains = [(), *(tuple(names[index].split(" ")) for index in range(len(names)))]
        self.tagger: nn.Module | None = None
        self._vocab_sizes = _sizes(vocab)
        self._metric = BracketScore(kept_rules(evalb_rules, self.serialization_dir))

    def encode(self, tokens: TextFieldTensors, ngrams: Tensor) -> Encoded:
        if not self.training:  # ELMo would carry its state over from the sentences before
            for module in self._stateful_modules:
                module.reset_states()
        return self._encode(tokens, ngrams)

    def _encode(self, tokens: TextFieldTensors, ngrams: Tensor) -> Encoded:
        raise NotImplementedError

    def check(self, request: Request) -> None:
        """Refuse what this model cannot give."""
        if request.k_best or request.confidence or request.constraints:
            raise InputError("`k_best`, `confidence`, `require` and `forbid` need a chart parser")
        if request.explain and self.explanation is None:
            raise InputError("`explain` needs a model with attention, and this one has none")

    def _loss(self, encoded: Encoded, sentences: list[Sentence], spans: Tensor) -> Tensor:
        raise NotImplementedError

    def _parse(self, members: list[Encoded], sentences: list[Sentence]) -> list[Parse]:
        raise NotImplementedError

    def forward(
        self,
        tokens: TextFieldTensors,
        ngrams: Tensor,
        sentences: list[Sentence],
        spans: Tensor | None = None,
        tags: Tensor | None = None,
        partners: Sequence[Encoded] = (),
    ) -> dict[str, Any]:
        """Return `loss`, given gold trees, and outside training the predictor's output keys.

        `partners` are the other members of an ensemble. A key that a sentence lacks is None.
        """
        encoded = self.encode(tokens, ngrams)
        # Shape: (batch, words, tags)
        tag_logits = None if self.tagger is None else self.tagger(encoded.states[:, 1:-1])
        output: dict[str, Any] = {}
        if spans is not None:
            output["loss"] = self._loss(encoded, sentences, spans)
            if tag_logits is not None and tags is not None:
                output["loss"] = output["loss"] + self._tag_loss(tag_logits, tags, encoded.lengths)
        if not self.training or spans is None:
            predicted = self._tags(tag_logits, encoded.lengths)
            tagged = list(map(_with_tags, sentences, predicted))
            parses = self._parse([encoded, *partners], tagged)
            results = list(map(self._result, tagged, parses, predicted))
            keys = dict.fromkeys(key for result in results for key in result)
            output.update({key: [result.get(key) for result in results] for key in keys})
        return output

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        """Training batches are not decoded, so there are scores for validation only."""
        return self._metric.get_metric(reset)

    def extend_vocab(self, vocab: Vocabulary, **_: Any) -> None:
        """AllenNLP calls this after growing the vocabulary, as for `--extend-vocab`."""
        if _sizes(vocab) != self._vocab_sizes:
            raise ConfigurationError(
                "a trained parser cannot take new labels, tags or n-grams. Use `sapar finetune`"
            )

    @cached_property
    def _stateful_modules(self) -> list[Any]:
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
        self._pos_loss_weight = loss_weight
        if loss_weight and self.vocab.get_vocab_size(TAGS):
            self.tagger = nn.Sequential(
                nn.Linear(width, hidden_dim),
                nn.LayerNorm(hidden_dim),
                nn.ReLU(),
                nn.Linear(hidden_dim, self.vocab.get_vocab_size(TAGS)),
            )

    def _tag_loss(self, logits: Tensor, tags: Tensor, lengths: Tensor) -> Tensor:
        """A mean over words, as in benepar. A sum would outweigh the trees' loss, and cost F1."""
        loss = functional.cross_entropy(
            logits.flatten(0, 1).float(),
            tags.flatten() - 1,
            ignore_index=NO_TAG - 1,
            reduction="sum",
        )
        return self._pos_loss_weight * loss / lengths.sum()

    def _tags(self, logits: Tensor | None, lengths: Tensor) -> list[list[str] | None]:
        if logits is None:
            return [None] * len(lengths)
        names = self.vocab.get_index_to_token_vocabulary(TAGS)
        rows = zip(logits.argmax(-1).tolist(), lengths.tolist(), strict=True)
        return [[names[index] for index in row[:length]] for row, length in rows]

    def _result(
        self, sentence: Sentence, parse: Parse, predicted_tags: list[str] | None
    ) -> dict[str, Any]:
        if sentence.gold is not None:
            self._metric(sentence.gold, parse.tree, predicted_tags)
        constituents = [
            {"label": label, "start": start, "end": end}
            for label, start, end in parse.tree.brackets[1:]
        ]
        for key, values in parse.notes.items():
            for constituent, value in zip(constituents, values, strict=True):
                constituent[key] = value
        return {
            "trees": str(parse.tree),
            "tokens": list(sentence.words),
            "pos_tags": list(sentence.tags or ()),
            "constituents": constituents,
            **parse.extras,
        }

    @classmethod
    def _load(cls, config: Params, serialization_dir: str, *args: Any, **kwargs: Any) -> Model:
        check_version(serialization_dir)  # before a later release's config can confuse anything
        return super()._load(config, serialization_dir, *args, **kwargs)


def _with_tags(sentence: Sentence, predicted: list[str] | None) -> Sentence:
    given = sentence.gold.tags if sentence.gold else sentence.tags
    return replace(sentence, tags=given or predicted or [UNKNOWN_TAG] * len(sentence.words))


def _sizes(vocab: Vocabulary) -> list[int]:
    return [vocab.get_vocab_size(name) for name in (LABELS, TAGS, NAMESPACE)]
