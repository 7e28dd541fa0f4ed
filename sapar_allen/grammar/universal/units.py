"""A tree as changeable units, whose words keep their positions wherever they are moved."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from sapar_allen.trees.escapes import plain_text
from sapar_allen.trees.functions import bare_label, functions_of
from sapar_allen.trees.nodes import Node, nest
from sapar_allen.trees.tree import Tree

PUNCTUATION = frozenset([",", ".", ":", "``", "''", "-LRB-", "-RRB-", "HYPH", "NFP"])


@dataclass(eq=False)
class Unit(Node):
    """A `Node` with what the conversion finds out about it.

    Its `label` has no function tags, and its `word` is in lower case, with no escapes.

    Attributes:
        functions: Its function tags: the tree's, and those that the conversion adds.
        position: A word's position in the sentence. A phrase has -1.
        head: The child that a phrase is built around, once that has been chosen.
        link: The sister that it depends on and the relation, if a step has settled them.
            An empty relation is left to the table.
        is_punctuation: Whether it is a punctuation mark, or a phrase that has nothing else.
    """

    functions: set[str] = field(default_factory=set)
    position: int = -1
    head: "Unit | None" = None
    link: "tuple[Unit, str] | None" = None
    is_punctuation: bool = False

    @property
    def content(self) -> list["Unit"]:
        """The children that are no punctuation, and have not yet been linked to a sister."""
        return [child for child in self.children if not (child.link or child.is_punctuation)]

    @property
    def head_word(self) -> "Unit":
        """The word that is reached by going down from head to head."""
        return self.head.head_word if self.head else self

    @property
    def first_word(self) -> "Unit":
        """Its first word, passing over punctuation and linked children if there are others."""
        return (self.content or self.children)[0].first_word if self.children else self

    @property
    def last_word(self) -> "Unit":
        """Its last word, passing over punctuation and linked children if there are others."""
        return (self.content or self.children)[-1].last_word if self.children else self

    def child(self, *labels: str) -> "Unit | None":
        """Return the first child in `content` that has any of these labels."""
        for child in self.children:
            if child.label in labels and not (child.link or child.is_punctuation):
                return child
        return None

    def with_function(self, function: str) -> "Unit | None":
        """Return the first child in `content` that has a function tag, such as `SBJ`."""
        for child in self.children:
            if function in child.functions and not (child.link or child.is_punctuation):
                return child
        return None

    def phrases_downwards(self) -> Iterator["Unit"]:
        """Yield this phrase and those below it, parents first.

        A phrase's children are looked at after it is yielded, so the caller may change them.
        """
        waiting = [self]
        while waiting:
            phrase = waiting.pop()
            yield phrase
            for child in reversed(phrase.children):
                if child.children:
                    waiting.append(child)


def to_units(tree: Tree) -> tuple[list[Unit], list[Unit]]:
    """Return the units of a tree's brackets, of which the first is the root, and of its words."""
    phrases = [
        Unit(bare_label(label), functions=set(functions_of(label))) for label, *_ in tree.brackets
    ]
    words = [
        Unit(_plain_tag(tag), word=_plain_word(word), position=position)
        for position, (tag, word) in enumerate(zip(tree.tags, tree.words, strict=True))
    ]
    nest(tree, phrases, words)
    for word in words:
        word.is_punctuation = word.label in PUNCTUATION
    are_marks = [word.is_punctuation for word in words]
    for phrase, (_, start, end) in zip(phrases, tree.brackets, strict=True):
        phrase.is_punctuation = all(are_marks[start:end])
    return phrases, words


@lru_cache(maxsize=2**10)
def _plain_tag(tag: str) -> str:
    """Return a tag with no `^` before it. Of several, as in `JJ|VBN`, the first is taken."""
    return bare_label(tag.lstrip("^").split("|")[0])


@lru_cache(maxsize=2**15)
def _plain_word(word: str) -> str:
    """Return a word as the tables spell it. It is never empty, since that marks a phrase."""
    return plain_text(word).lower() or word
