"""A tree as changeable units, whose words keep their positions wherever they are moved."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from sapar_allen.trees.escapes import plain_text
from sapar_allen.trees.functions import bare_label, functions_of
from sapar_allen.trees.indexed import IndexedTree
from sapar_allen.trees.nested import check_depth
from sapar_allen.trees.tree import Tree

PUNCTUATION = frozenset([",", ".", ":", "``", "''", "-LRB-", "-RRB-", "HYPH", "NFP"])


@dataclass(eq=False)
class Unit:
    """A phrase with its children, or a word with its tag as the `kind`."""

    kind: str
    children: list["Unit"] = field(default_factory=list)
    functions: set[str] = field(default_factory=set)
    word: str = ""  # in lower case
    position: int = -1
    head: "Unit | None" = None  # of a phrase: the child that it is built around
    link: "tuple[Unit, str] | None" = None  # the sister that it depends on, and the relation

    @property
    def is_punctuation(self) -> bool:
        if self.word:
            return self.kind in PUNCTUATION
        return all(child.is_punctuation for child in self.children)

    @property
    def content(self) -> list["Unit"]:
        """The children that are no punctuation, and have not yet been linked to a sister."""
        return [child for child in self.children if not (child.link or child.is_punctuation)]

    @property
    def head_word(self) -> "Unit":
        return self.head.head_word if self.head else self

    @property
    def first_word(self) -> "Unit":
        return (self.content or self.children)[0].first_word if self.children else self

    @property
    def last_word(self) -> "Unit":
        return (self.content or self.children)[-1].last_word if self.children else self

    def child(self, *kinds: str) -> "Unit | None":
        return next((child for child in self.content if child.kind in kinds), None)

    def with_function(self, function: str) -> "Unit | None":
        return next((child for child in self.content if function in child.functions), None)

    def phrases(self) -> Iterator["Unit"]:
        """Yield this phrase, and then those that are below it by then."""
        waiting = [self]
        while waiting:
            yield (phrase := waiting.pop())
            waiting += (child for child in reversed(phrase.children) if child.children)

    def group(self, kind: str, start: int, end: int) -> "Unit":
        """Put children[start:end] under a new phrase."""
        self.children[start:end] = [phrase := Unit(kind, self.children[start:end])]
        return phrase


def to_units(tree: Tree) -> tuple[Unit, list[Unit]]:
    """Return the root, and the words."""
    check_depth(tree)
    indexed = IndexedTree(tree)
    phrases = [
        Unit(bare_label(label), functions=set(functions_of(label))) for label, *_ in tree.brackets
    ]
    words = [
        Unit(bare_label(tag.lstrip("^").split("|")[0]), word=_plain(word), position=position)
        for position, (tag, word) in enumerate(zip(tree.tags, tree.words, strict=True))
    ]
    units = phrases + words
    for number, phrase in enumerate(phrases):
        phrase.children = [units[child] for child in indexed.children(number)]
    return phrases[0], words


def _plain(word: str) -> str:
    return plain_text(word).lower() or word
