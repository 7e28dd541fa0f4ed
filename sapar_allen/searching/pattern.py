"""A pattern, and what it finds in one tree."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from sapar_allen.errors import InputError
from sapar_allen.inputs.items import SentenceTree
from sapar_allen.searching.conditions import All, Bound, Condition, Either, Label
from sapar_allen.searching.pattern_reader import PatternReader
from sapar_allen.searching.relations import SearchedTree
from sapar_allen.text.sentence import Sentence
from sapar_allen.trees.escapes import unescaped
from sapar_allen.trees.heads import HeadRules
from sapar_allen.trees.tree import Tree


@dataclass(frozen=True)
class Match:
    """A phrase, a tag or a word that a pattern found. It covers tree.words[start:end]."""

    label: str
    start: int
    end: int
    file: str
    sentence: int  # in the file, from 1
    named: dict[str, "Match"]  # the pattern's named nodes
    _tree: SearchedTree = field(repr=False, compare=False)
    _node: int = field(repr=False)
    _sentence: Sentence = field(repr=False, compare=False)

    @property
    def tree(self) -> Tree:
        """The whole sentence's."""
        return self._tree.tree

    @property
    def brackets(self) -> str:
        return self._tree.written(self._node)

    @property
    def words(self) -> list[str]:
        """Without the treebank's escapes."""
        return [unescaped(word) for word in self.tree.words[self.start : self.end]]

    @property
    def text(self) -> str:
        """As it was typed. A treebank's words are joined by spaces."""
        return self._sentence.text_of(self.start, self.end)

    @property
    def start_char(self) -> int:
        """In its document or, for a lone sentence, in that."""
        return self._sentence.characters(self.start, self.end)[0]

    @property
    def end_char(self) -> int:
        return self._sentence.characters(self.start, self.end)[1]

    @property
    def id(self) -> Any:
        """Of its record or its document."""
        return self._sentence.source.users_id

    @property
    def row(self) -> int | None:
        """In its table, from 1."""
        return self._sentence.source.row

    def __str__(self) -> str:
        return self.brackets

    def _repr_svg_(self) -> str | None:
        return self._tree.subtree(self._node)._repr_svg_()


class Pattern:
    def __init__(self, text: str, head_rules: HeadRules | None = None) -> None:
        reader = PatternReader(text)
        self._condition, self.names = reader.read(), reader.names
        self._has_names, self._head_rules = reader.mentions > 0, head_rules
        self._first_labels = _first_labels(self._condition)

    def find(self, given: SentenceTree, file: str = "", sentence: int = 1) -> list[Match]:
        """Return each node that fits once, parents first, with the first way to name the others.

        `file` and `sentence`, the tree's number there, go into the matches.
        """
        searched = SearchedTree(given.tree, self._head_rules, given.is_parsed)
        try:
            fits = list(self.nodes(searched))
        except InputError as error:
            where = f"{file}, sentence {sentence}" if file else f"sentence {sentence}"
            raise type(error)(f"the pattern, at {where}: {error}") from None
        if not fits:
            return []
        text = given.sentence.without_escapes() if given.sentence.has_leaves else given.sentence

        def match(node: int, bound: Bound) -> Match:
            nodes = {name: value for name, value in bound.items() if isinstance(value, int)}
            named = {name: match(value, {}) for name, value in nodes.items()}
            place = (*searched.bounds(node), file, sentence)
            return Match(searched.labels[node], *place, named, searched, node, text)

        return sorted((match(*fit) for fit in fits), key=lambda one: (one.start, -one.end))

    def nodes(self, tree: SearchedTree) -> Iterator[tuple[int, Bound]]:
        for node in self._candidates(tree):
            if not self._has_names:
                if self._condition.fits(tree, node):
                    yield node, {}
            elif (bound := next(self._condition.ways(tree, node, {}), None)) is not None:
                yield node, bound

    def _candidates(self, tree: SearchedTree) -> Iterable[int]:
        """A bare word's empty tag is no node."""
        wanted, labels = self._first_labels, enumerate(tree.labels)
        if not wanted or tree.is_parsed:
            return [node for node, label in labels if label or node < tree.first_tag]
        return [node for node, label in labels if label in wanted or node == 0]


def _first_labels(condition: Condition) -> frozenset[str]:
    """If a match must have one of a few labels, return them. Most nodes then cost nothing."""
    if isinstance(condition, All):
        return _first_labels(condition.parts[0])
    if isinstance(condition, Either):
        choices = list(map(_first_labels, condition.parts))
        return frozenset().union(*choices) if all(choices) else frozenset()
    if isinstance(condition, Label) and not (condition.is_bare or condition.is_negated):
        return condition.labels
    return frozenset()
