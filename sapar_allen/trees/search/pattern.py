"""A pattern, and what it finds in one tree."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from sapar_allen.errors import InputError
from sapar_allen.trees.escapes import unescaped
from sapar_allen.trees.heads import HeadRules
from sapar_allen.trees.search.conditions import All, Condition, Label
from sapar_allen.trees.search.reading import PatternReader
from sapar_allen.trees.search.relations import SearchedTree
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

    def __str__(self) -> str:
        return self.brackets


class Pattern:
    def __init__(self, text: str, head_rules: HeadRules | None = None) -> None:
        reader = PatternReader(text)
        self._condition, self.names = reader.read(), reader.names
        self._head_rules = head_rules
        self._first_labels = _first_labels(self._condition)

    def find(
        self, tree: Tree, file: str = "", sentence: int = 1, *, is_parsed: bool = False
    ) -> list[Match]:
        """Return each node that fits once, parents first, with the first way to name the others."""
        searched = SearchedTree(tree, self._head_rules, is_parsed)

        def match(node: int, named: dict[str, Match]) -> Match:
            start, end = searched.bounds(node)
            return Match(searched.labels[node], start, end, file, sentence, named, searched, node)

        found = []
        for node in self._candidates(searched):
            try:
                bound = next(self._condition.ways(searched, node, {}), None)
            except InputError as error:
                where = f"{file}, sentence {sentence}" if file else f"sentence {sentence}"
                raise type(error)(f"the pattern, at {where}: {error}") from None
            if bound is not None:
                named = {
                    name: match(value, {})
                    for name, value in bound.items()
                    if isinstance(value, int)
                }
                found.append(match(node, named))
        return sorted(found, key=lambda one: (one.start, -one.end))

    def _candidates(self, tree: SearchedTree) -> Iterable[int]:
        wanted = self._first_labels
        if not wanted or tree.is_parsed:
            return range(len(tree.labels))
        return [node for node, label in enumerate(tree.labels) if label in wanted or node == 0]


def _first_labels(condition: Condition) -> frozenset[str]:
    """If a match must have one of a few labels, return them. Most nodes then cost nothing."""
    while isinstance(condition, All):
        condition = condition.parts[0]
    if isinstance(condition, Label) and not (condition.is_bare or condition.is_negated):
        return condition.labels
    return frozenset()
