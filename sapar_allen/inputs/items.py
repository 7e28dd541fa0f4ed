"""What readers yield: a sentence to parse, a tree with its sentence, or why there is neither."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from sapar_allen.inputs.options import Options
from sapar_allen.text.context import Context
from sapar_allen.text.sentence import NO_SOURCE, Sentence, Source
from sapar_allen.trees.tree import Tree

NO_WORDS = "there are no words to parse"


class Input(NamedTuple):
    """A sentence to parse, with what its own record asks of it."""

    sentence: Sentence
    options: Options = {}  # these win over the caller's
    gold_tags: Sequence[str] | None = None  # for the tree, where `pos_tags` are predicted ones
    is_saved_from_a_document: bool = False  # its record is one that `sapar parse` wrote
    context: Context | None = None  # of a document's sentence, for the language check


class Refusal(NamedTuple):
    """Holds the place of a sentence that cannot be read or parsed, and says why."""

    problem: str
    sentence: Sentence = Sentence()  # as much of it as is known, and at least its source
    is_blank: bool = False  # it had no words, so nothing is lost

    @classmethod
    def at(cls, source: Source, problem: str) -> "Refusal":
        """Return the refusal of something of which only the place is known."""
        return cls(problem, Sentence(source=source))

    @classmethod
    def blank(cls, source: Source = NO_SOURCE, problem: str = NO_WORDS) -> "Refusal":
        """Return the refusal of something that has no words, such as a blank line."""
        return cls(problem, Sentence(source=source), is_blank=True)

    @property
    def message(self) -> str:
        """The problem, with its place before it."""
        return self.sentence.source.message(self.problem)


class SentenceTree(NamedTuple):
    """A tree to search, measure, draw or score, with its sentence."""

    tree: Tree  # as it is written, with escapes and any function tags
    sentence: Sentence
    is_parsed: bool = False  # a model gave it, so the pattern NP finds NP-SBJ
    notes: Sequence[dict[str, Any]] = ()  # what the model said of each phrase below the root
    traced: Tree | None = None  # a parse with its empty elements, if they were asked for


Item = Input | Refusal
_Either = TypeVar("_Either", Input, Refusal, Input | Refusal)


def with_source(item: _Either, source: Source) -> _Either:
    """Return a copy of an item whose sentence has another source."""
    return item._replace(sentence=replace(item.sentence, source=source))
