"""What the engine needs of a model, whatever runs it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, Protocol

from sapar_allen.decoding.parse import Parse
from sapar_allen.decoding.request import Request
from sapar_allen.errors import ArchiveError, InputError
from sapar_allen.process import option_name
from sapar_allen.traces.choosing import TraceModel
from sapar_allen.trees.constraints import Chain
from sapar_allen.trees.heads import load_head_rules

_ENGLISH_SHARE = 0.75  # of a model's POS tags


@dataclass(frozen=True)
class Abilities:
    """What a model needs with a sentence, and what it can give."""

    needs_tags: bool = False  # POS tags are an input
    gives_tags: bool = False
    gives_functions: bool = False
    gives_probabilities: bool = False  # it is calibrated, or was trained on them
    splits_hyphens: bool = False  # it learned `well - fed` as three words
    splits_words: bool = False  # it finds the words of Chinese text
    chains: Sequence[Chain] | None = None  # a chart parser's labels, by id
    explanation: Literal["ngrams", "attention"] | None = None  # the key that `explain` adds
    tags: frozenset[str] = frozenset()  # the POS tags that it gives
    trace_model: TraceModel | None = None  # its own, in the place of the English one

    @property
    def gives_traces(self) -> bool:
        """Whether it has learned traces, or could be an English model."""
        known = self.tags & load_head_rules("english").tags  # a treebank has a few odd tags
        return self.trace_model is not None or len(known) >= _ENGLISH_SHARE * len(self.tags)

    def check(self, request: Request) -> None:
        """Raise an `InputError` if a request asks for something that the model cannot give."""
        needs_probabilities = request.options.get("confidence") or request.options.get("readings")
        needs_chart = request.options.get("k_best") or needs_probabilities or request.constraints
        if self.chains is None and needs_chart:
            raise InputError(
                "`readings`, `k_best`, `confidence`, `require` and `forbid` need a chart parser"
            )
        if request.options.get("explain") and self.explanation is None:
            raise InputError("`explain` needs a model with attention, and this one has none")
        if request.options.get("function_tags") and not self.gives_functions:
            raise InputError("`function_tags` needs a model that was trained on them, such as `en`")
        if request.options.get("traces") and not self.gives_traces:
            raise InputError("`traces` needs an English model, or one that was trained on them")
        if needs_probabilities and not self.gives_probabilities:
            raise InputError(
                "this model is not calibrated, so its scores are no probabilities. "
                "For `confidence` or `readings`, run `sapar calibrate` on it first"
            )
        if request.unsplit is not None and not self.splits_words:
            raise InputError("this model cannot split words itself. Name another segmenter")
        if self.needs_tags and request.has_treebank_tags:
            raise InputError(
                "this model takes POS tags, and a treebank's own would flatter it. Give predicted "
                f"ones with {option_name('tagger')}, or {_ask_for_tags()}"
            )
        if self.chains and request.constraints:
            request.constraints.check(self.chains)


@dataclass(frozen=True)
class Prepared:
    """A request that a back end has read."""

    request: Request
    size: int  # in word pieces, which are what a batch pads
    inputs: Any  # in the back end's own form


class WordEnds(NamedTuple):
    """Where a model finds that the words of a sentence end, in text that has no spaces."""

    ends: Sequence[bool]  # for each atom of a request but the last
    encoded: Any = None  # in the back end's own form, to spare a second pass of the encoder


class Backend(Protocol):
    """A model, or an ensemble, as the engine calls it. It runs on torch or on ONNX Runtime."""

    abilities: Abilities
    batch_pieces: int  # the size of batch that suits the device
    threads: int  # how many batches it takes at a time

    def use_threads(self, count: int) -> None:
        """Use so many of the CPU's threads from now on."""

    def prepare(self, request: Request, encoded: Any = None) -> Prepared:
        """Turn a request into the model's inputs, and measure it for batching.

        Args:
            encoded: What `word_ends` gave for this sentence, if the model found its words.
        """

    def word_ends(self, batch: Sequence[Prepared]) -> list[WordEnds]:
        """Say where each sentence's words end, for requests whose words are still atoms."""

    def parse(self, batch: Sequence[Prepared]) -> list[Parse]:
        """Return a parse for each request of a batch, in the same order."""


def _ask_for_tags() -> str:
    """Return the end of a message, which names two more ways to give a model POS tags."""
    from_a_file = option_name("tags", "FILE", in_python="as a record's `pos_tags`")
    gold = option_name("tags", "gold", in_python="`pos_tags` too")
    return f"{from_a_file}, or ask for the trees' with {gold}"


def joint_abilities(members: Sequence[Abilities]) -> Abilities:
    """Return an ensemble's abilities. Its tags and explanations are its first member's."""
    return replace(
        members[0],
        needs_tags=any(member.needs_tags for member in members),
        gives_probabilities=all(member.gives_probabilities for member in members),
    )


def check_tagger(backend: Backend, name: object) -> Backend:
    """Return the back end if it can tag words, or else raise an `ArchiveError` about `name`."""
    if backend.abilities.needs_tags or not backend.abilities.gives_tags:
        raise ArchiveError(f"{name} cannot tag: it has no POS head, or itself needs tags")
    return backend


def check_ensemble(first: Sequence[Chain], other: Sequence[Chain], name: object) -> None:
    """Raise an `ArchiveError` unless the member `name` has the first one's labels, in order."""
    if other != first:
        raise ArchiveError(
            f"{name} cannot join the ensemble: its labels, or their order, differ. "
            "Train the members on the same trees"
        )
