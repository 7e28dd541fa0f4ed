"""A parsed pattern: conditions on a node, each of which gives the ways in which it holds."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

from sapar_allen.errors import PatternError
from sapar_allen.searching.relations import Relation, SearchedTree
from sapar_allen.trees.chunks import ROOT_LABELS
from sapar_allen.trees.functions import bare_label

# A name's node. Under %name there is the text that a regular expression's group caught.
Bound = Mapping[str, int | str]


class Condition(Protocol):
    def ways(self, tree: SearchedTree, node: int, bound: Bound) -> Iterator[Bound]: ...

    def fits(self, tree: SearchedTree, node: int) -> bool:
        """Say if there is any way. It is quicker, but right only if no names are inside."""
        return holds(self, tree, node, {})


def holds(condition: Condition, tree: SearchedTree, node: int, bound: Bound) -> bool:
    return next(condition.ways(tree, node, bound), None) is not None


@dataclass
class Label:
    """Some labels, a regular expression, or with neither any label."""

    labels: frozenset[str] = frozenset()
    regex: re.Pattern[str] | None = None
    is_bare: bool = False  # function tags do not count
    is_negated: bool = False
    variables: Mapping[str, int] = field(default_factory=dict)  # with their groups' numbers

    def fits(self, tree: SearchedTree, node: int) -> bool:
        if node and self._is_plain and not tree.is_parsed:
            return tree.labels[node] in self.labels
        # Published patterns call the root ROOT, and our trees call it TOP.
        texts: Sequence[str] = (self._text(tree, node),)
        if node == 0 and tree.labels[0].upper() in ROOT_LABELS:
            texts = (*texts, *ROOT_LABELS[:2])
        if tree.is_parsed and node < tree.first_tag:
            texts = (*texts, bare_label(texts[0]))
        if self.regex:
            return any(map(self.regex.search, texts)) != self.is_negated
        return (not self.labels or not self.labels.isdisjoint(texts)) != self.is_negated

    def ways(self, tree: SearchedTree, node: int, bound: Bound) -> Iterator[Bound]:
        if not self.fits(tree, node):
            return
        match = self.regex.search(self._text(tree, node)) if self.regex and self.variables else None
        caught = {name: match[group] or "" for name, group in self.variables.items() if match}
        if all(bound.get(name, text) == text for name, text in caught.items()):
            yield {**bound, **caught}

    @cached_property
    def _is_plain(self) -> bool:
        return bool(self.labels) and not (self.is_bare or self.is_negated)

    def _text(self, tree: SearchedTree, node: int) -> str:
        label = tree.labels[node]
        return bare_label(label) if self.is_bare and node < tree.first_word else label


@dataclass
class Name(Condition):
    """`=name` names a node or, if the name is taken, must be that node."""

    name: str

    def ways(self, tree: SearchedTree, node: int, bound: Bound) -> Iterator[Bound]:
        if bound.get(self.name, node) == node:
            yield {**bound, self.name: node}


@dataclass
class SameLabel(Condition):
    """`~name`."""

    name: str

    def ways(self, tree: SearchedTree, node: int, bound: Bound) -> Iterator[Bound]:
        other = bound.get(self.name)
        if isinstance(other, int) and _kind(tree, other) == _kind(tree, node):
            yield bound


def _kind(tree: SearchedTree, node: int) -> str:
    label = tree.labels[node]
    return bare_label(label) if tree.is_parsed and node < tree.first_tag else label


@dataclass
class Link:
    """A relation to some node that meets a condition."""

    relation: Relation
    target: Condition
    has_names: bool

    def ways(self, tree: SearchedTree, node: int, bound: Bound) -> Iterator[Bound]:
        if not self.has_names:
            yield from [bound] if self.fits(tree, node) else ()
            return
        for other in self.relation(tree, node):
            tree.steps_left -= 1
            if tree.steps_left < 0:
                raise PatternError("its names can be placed in too many ways. Use fewer names")
            yield from self.target.ways(tree, other, bound)

    def fits(self, tree: SearchedTree, node: int) -> bool:
        """The answer is kept, or nested patterns would take exponential time."""
        key = (id(self), node)
        if key not in tree.known:
            tree.known[key] = False
            for other in self.relation(tree, node):
                if self.target.fits(tree, other):
                    tree.known[key] = True
                    break
        return tree.known[key]


@dataclass
class All:
    parts: Sequence[Condition]

    def ways(self, tree: SearchedTree, node: int, bound: Bound) -> Iterator[Bound]:
        trying = [self.parts[0].ways(tree, node, bound)]  # one for each part that is reached
        while trying:
            found = next(trying[-1], None)
            if found is None:
                trying.pop()
            elif len(trying) == len(self.parts):
                yield found
            else:
                trying.append(self.parts[len(trying)].ways(tree, node, found))

    def fits(self, tree: SearchedTree, node: int) -> bool:
        for part in self.parts:  # noqa: SIM110 (`all` takes twice as long, in the innermost loop)
            if not part.fits(tree, node):
                return False
        return True


@dataclass
class Either:
    parts: Sequence[Condition]

    def ways(self, tree: SearchedTree, node: int, bound: Bound) -> Iterator[Bound]:
        gave_nothing_new = False
        for part in self.parts:
            for found in part.ways(tree, node, bound):
                if not (gave_nothing_new and found == bound):
                    yield found
                gave_nothing_new |= found == bound

    def fits(self, tree: SearchedTree, node: int) -> bool:
        return any(part.fits(tree, node) for part in self.parts)


@dataclass
class Not:
    part: Condition

    def ways(self, tree: SearchedTree, node: int, bound: Bound) -> Iterator[Bound]:
        if not holds(self.part, tree, node, bound):
            yield bound

    def fits(self, tree: SearchedTree, node: int) -> bool:
        return not self.part.fits(tree, node)
