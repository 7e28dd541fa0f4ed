"""What the engine needs of a model, whatever runs it."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol, TypedDict

from sapar_allen.errors import ArchiveError, InputError
from sapar_allen.parsing.request import Request
from sapar_allen.trees.constraints import Chain
from sapar_allen.trees.functions import Functions
from sapar_allen.trees.tree import Bracket, Tree

_GOLD_TAGS = (
    "this model learned from predicted POS tags, and is given a treebank's, which flatter it if "
    "they are gold. Give predicted ones with --tags"
)


class Ngram(TypedDict):
    """An n-gram that a phrase attends to. It is tokens[start:end]."""

    ngram: str
    start: int
    end: int
    weight: float


@dataclass
class Parse:
    """A model's answer to one request. What was not asked for is None."""

    tree: Tree  # over the request's own words, with plain labels
    probabilities: Sequence[float] | None = None  # one for each bracket below the root
    ngrams: Sequence[list[Ngram]] | None = None  # likewise
    functions: Mapping[Bracket, Functions] | None = None  # for the k best trees' brackets too
    k_best: Sequence[tuple[Tree, float]] | None = None
    extras: dict[str, Any] = field(default_factory=dict)  # further keys of the record

    def all_phrases(self) -> list[Bracket]:
        """Return the brackets below the root, of the best tree and the k best, each once."""
        trees = [self.tree, *(tree for tree, _ in self.k_best or ())]
        return list(dict.fromkeys(bracket for tree in trees for bracket in tree.brackets[1:]))


@dataclass(frozen=True)
class Abilities:
    needs_tags: bool = False  # POS tags are an input
    gives_tags: bool = False
    gives_functions: bool = False
    expects_predicted_tags: bool = False
    splits_hyphens: bool = False  # it learned `well - fed` as three words
    chains: Sequence[Chain] | None = None  # a chart parser's labels, by id
    explanation: Literal["ngrams", "attention"] | None = None  # the key that `explain` adds

    def check(self, request: Request) -> None:
        """Refuse what the model cannot give."""
        if self.chains is None and (request.k_best or request.confidence or request.constraints):
            raise InputError("`k_best`, `confidence`, `require` and `forbid` need a chart parser")
        if request.explain and self.explanation is None:
            raise InputError("`explain` needs a model with attention, and this one has none")
        if request.function_tags and not self.gives_functions:
            raise InputError("`function_tags` needs a model that was trained on them, such as `en`")
        if self.expects_predicted_tags and request.escaped and request.gold_tags is None:
            warnings.warn(_GOLD_TAGS, stacklevel=1)
        if self.chains and request.constraints:
            request.constraints.check(self.chains)


@dataclass(frozen=True)
class Prepared:
    """A request that a back end has read."""

    request: Request
    size: int  # in word pieces, which are what a batch pads
    inputs: Any  # in the back end's own form


class Backend(Protocol):
    abilities: Abilities
    batch_pieces: int  # the size of batch that suits the device
    threads: int  # how many batches it takes at a time

    def use_threads(self, count: int) -> None: ...

    def prepare(self, request: Request) -> Prepared: ...

    def parse(self, batch: Sequence[Prepared]) -> list[Parse]: ...


def check_tagger(backend: Backend, name: object) -> Backend:
    if backend.abilities.needs_tags or not backend.abilities.gives_tags:
        raise ArchiveError(f"{name} cannot tag: it has no POS head, or itself needs tags")
    return backend


def check_ensemble(first: Sequence[Chain], other: Sequence[Chain], name: object) -> None:
    if other != first:
        raise ArchiveError(
            f"{name} cannot join the ensemble: its labels, or their order, differ. "
            "Train the members on the same trees"
        )
