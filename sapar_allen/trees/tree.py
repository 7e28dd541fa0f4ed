"""A tree as flat arrays, so that no depth of nesting needs recursion."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib import import_module
from itertools import groupby
from typing import Any, NamedTuple

from sapar_allen.errors import InputError
from sapar_allen.trees.escapes import leaf_text
from sapar_allen.trees.notation import TreeParts, read_brackets

ROOT = "TOP"
UNKNOWN_TAG = "XX"
MAX_WORDS = 1000  # the default limit for parsing, which takes cubic time. Trees have none


class Bracket(NamedTuple):
    """One phrase of a `Tree`. It covers `tree.words[start:end]`.

    Attributes:
        label: Its kind, such as `NP`, with any function tags that the tree has, as in `NP-SBJ`.
        start: The position of its first word, from 0.
        end: The position after its last word.
    """

    label: str
    start: int
    end: int


class Span(NamedTuple):
    """All the phrases that cover exactly words[start:end]."""

    start: int
    end: int
    labels: tuple[str, ...]  # the unary chain, outermost first


@dataclass(frozen=True)
class Tree:
    """A phrase-structure tree: its words, their tags, and the phrases over them.

    `str(tree)` writes it in brackets on one line, and in a notebook it draws itself. A tree cannot
    be changed, and two trees with the same parts are equal.

    Attributes:
        words: The words as they stand in the brackets, with escapes such as `-LRB-`.
        tags: Each word's part of speech. A bare word, as in `(NP the dog)`, has an empty one.
        brackets: Each phrase as a `Bracket`, in order of opening, the root first.
    """

    words: tuple[str, ...]
    tags: tuple[str, ...]
    brackets: tuple[Bracket, ...]

    @classmethod
    def from_string(cls, text: str) -> "Tree":
        """Read one tree as it is written, with nothing cleaned and no root added.

        Raises an `InputError` if the text is not exactly one tree.

        Args:
            text: The tree in round brackets, such as `(S (NP (NNS Birds)) (VP (VBP sing)))`. It can
                take several lines.
        """
        found = read_brackets(text, holds_bare_words=bool)
        if len(found) != 1:
            raise InputError(f"the text has {len(found)} trees, and must have one")
        return cls.from_parts(found[0])

    @classmethod
    def from_parts(cls, parts: TreeParts) -> "Tree":
        """Build the tree that `read_brackets` has found."""
        return cls(tuple(parts.words), tuple(parts.tags), tuple(map(Bracket._make, parts.phrases)))

    @classmethod
    def from_spans(cls, words: Sequence[str], tags: Sequence[str], spans: Iterable[Span]) -> "Tree":
        """Build the tree with these spans, which must not cross, under a root."""
        brackets = [Bracket(ROOT, 0, len(words))]
        for start, end, labels in sorted(spans, key=lambda span: (span.start, -span.end)):
            for label in labels:
                brackets.append(Bracket(label, start, end))
        return cls(tuple(words), tuple(tags), tuple(brackets))

    def spans(self) -> list[Span]:
        """Return the phrases below the root, with each unary chain as one span."""
        return [
            Span(start, end, tuple(bracket.label for bracket in chain))
            for (start, end), chain in groupby(self.brackets[1:], key=lambda bracket: bracket[1:])
        ]

    def escaped(self) -> "Tree":
        """Return a copy whose words and tags any treebank reader takes for one leaf each.

        Round brackets in them become `-LRB-` and `-RRB-`, and a space becomes `_`.
        """
        words, tags = tuple(map(leaf_text, self.words)), tuple(map(leaf_text, self.tags))
        return Tree(words, tags, self.brackets)

    def template(self, depth: int = 2) -> str:
        """Return its top levels with no words, such as `(S (NP) (VP) (.))` for a depth of 2."""
        return _shapes().template_of(self, depth)

    def productions(self) -> list[str]:
        """Return each phrase's label with its children's, such as `S -> NP VP .`, from the top."""
        return _shapes().productions_of(self)

    def distance(self, other: "Tree") -> int:
        """Return the fewest phrases and tags to add, delete or rename, to get another tree's shape.

        Words and function tags do not count. It takes a hundredth of a second or more.
        """
        return _shapes().edit_distance(self, other)

    def __str__(self) -> str:
        """Return the tree on one line."""
        tagged = zip(self.tags, self.words, strict=True)
        leaves = [f"({tag} {word})" if tag else word for tag, word in tagged]
        openings: list[list[str]] = [[] for _ in leaves]
        closings = [0] * len(leaves)
        for label, start, end in self.brackets:
            openings[start].append(f"({label} ")
            closings[end - 1] += 1
        return " ".join(
            "".join(opened) + leaf + ")" * closed
            for opened, leaf, closed in zip(openings, leaves, closings, strict=True)
        )

    def _repr_svg_(self) -> str | None:
        """Draw the tree in a notebook. Drawing builds on trees, so it is looked up only now."""
        if not (self.words and self.brackets):
            return None
        return import_module("sapar_allen").draw(self, traces=True)


def _shapes() -> Any:
    """Return the module that compares shapes. It builds on trees, so it is looked up only now."""
    return import_module("sapar_allen.trees.shapes")


def are_right(tree: Tree, gold: Tree) -> list[bool]:
    """Say of each bracket below the root if `gold` has it, over exactly the same words.

    A gold bracket answers for one bracket only.
    """
    unused = Counter(gold.brackets[1:])
    answers = []
    for bracket in tree.brackets[1:]:
        answers.append(unused[bracket] > 0)
        unused[bracket] -= 1
    return answers
