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
    """Something that a node can meet, such as a label or a relation to another node."""

    def ways(self, tree: SearchedTree, node: int, bound: Bound) -> Iterator[Bound]:
        """Yield each way in which a node meets it: `bound`, with any names that this adds."""
        ...

    def fits(self, tree: SearchedTree, node: int) -> bool:
        """Say if a node meets it. This is quicker than `ways`, but right only with no names."""
        return holds(self, tree, node, {})


def holds(condition: Condition, tree: SearchedTree, node: int, bound: Bound) -> bool:
    """Say if a node meets a condition in any way, given the names that are already bound."""
    return next(condition.ways(tree, node, bound), None) is not None


@dataclass
class Label:
    """A test of a node's label: some labels, a regular expression, or with neither any label."""

    labels: frozenset[str] = frozenset()
    regex: re.Pattern[str] | None = None
    is_bare: bool = False  # function tags do not count
    is_negated: bool = False
    variables: Mapping[str, int] = field(default_factory=dict)  # each %name, with its group

    def fits(self, tree: SearchedTree, node: int) -> bool:
        """Say if a node's label passes. In a parser's tree, it may pass without function tags."""
        if node and self._is_plain and not tree.skips_functions:
            return tree.labels[node] in self.labels
        # Published patterns call the root ROOT, and our trees call it TOP.
        texts: Sequence[str] = (self._text(tree, node),)
        if node == 0 and tree.labels[0].upper() in ROOT_LABELS:
            texts = (*texts, *ROOT_LABELS[:2])
        if tree.skips_functions and node < tree.first_tag:
            texts = (*texts, bare_label(texts[0]))
        return self._is_among(texts) != self.is_negated

    def depends_on_rule(self, label: str) -> bool:
        """Say if it finds a phrase's label only once that has lost its function tags."""
        return not (self.is_bare or self._is_among([label])) and self._is_among([bare_label(label)])

    def _is_among(self, texts: Sequence[str]) -> bool:
        if self.regex:
            return any(map(self.regex.search, texts))
        return not self.labels or not self.labels.isdisjoint(texts)

    def ways(self, tree: SearchedTree, node: int, bound: Bound) -> Iterator[Bound]:
        """Yield `bound` with what the variables catch, unless they hold other text already."""
        if not self.fits(tree, node):
            return
        caught = {}
        if self.regex and self.variables and (match := self.regex.search(self._text(tree, node))):
            caught = {name: match[group] or "" for name, group in self.variables.items()}
        if all(bound.get(name, text) == text for name, text in caught.items()):
            yield {**bound, **caught}

    @cached_property
    def _is_plain(self) -> bool:
        """Whether it only lists labels, so that looking one up is enough."""
        return bool(self.labels) and not (self.is_bare or self.is_negated)

    def _text(self, tree: SearchedTree, node: int) -> str:
        """Return the label to test: a node's own, less function tags if they do not count."""
        label = tree.labels[node]
        return bare_label(label) if self.is_bare and node < tree.first_word else label


@dataclass
class Lemma(Condition):
    """`{lemma:give|take}` asks for a word with one of these lemmas, in any letter case."""

    lemmas: frozenset[str]

    def ways(self, tree: SearchedTree, node: int, bound: Bound) -> Iterator[Bound]:
        """Yield `bound` if the node is such a word."""
        if node >= tree.first_word and tree.lemmas[node - tree.first_word].lower() in self.lemmas:
            yield bound


@dataclass
class Name(Condition):
    """`=name` names a node or, if the name is taken, must be that node."""

    name: str

    def ways(self, tree: SearchedTree, node: int, bound: Bound) -> Iterator[Bound]:
        """Yield `bound` with the name on this node, unless another node has it."""
        if bound.get(self.name, node) == node:
            yield {**bound, self.name: node}


@dataclass
class SameLabel(Condition):
    """`~name` asks for the same label as the node of that name has."""

    name: str

    def ways(self, tree: SearchedTree, node: int, bound: Bound) -> Iterator[Bound]:
        """Yield `bound` if this node and the named one have the same label."""
        other = bound.get(self.name)
        if isinstance(other, int) and _kind(tree, other) == _kind(tree, node):
            yield bound


def _kind(tree: SearchedTree, node: int) -> str:
    """Return a node's label, less any function tags that a parser gave it."""
    label = tree.labels[node]
    return bare_label(label) if tree.skips_functions and node < tree.first_tag else label


@dataclass
class Link:
    """A relation to some node that meets a condition."""

    relation: Relation
    target: Condition
    has_names: bool  # the target gives or uses a name, so its answers cannot be kept

    def ways(self, tree: SearchedTree, node: int, bound: Bound) -> Iterator[Bound]:
        """Yield each way in which a related node meets the target, within the tree's steps."""
        if not self.has_names:
            if self.fits(tree, node):
                yield bound
            return
        for other in self.relation(tree, node):
            tree.steps_left -= 1
            if tree.steps_left < 0:
                raise PatternError("its names can be placed in too many ways. Use fewer names")
            yield from self.target.ways(tree, other, bound)

    def fits(self, tree: SearchedTree, node: int) -> bool:
        """Say if any related node meets the target.

        The answer is kept, or nested patterns would take exponential time.
        """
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
    """Conditions that must all hold, each with the names that those before it have bound."""

    parts: Sequence[Condition]

    def ways(self, tree: SearchedTree, node: int, bound: Bound) -> Iterator[Bound]:
        """Yield each way to meet every part, by backtracking with no recursion."""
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
        """Say if a node meets every part."""
        for part in self.parts:  # noqa: SIM110 (`all` takes twice as long, in the innermost loop)
            if not part.fits(tree, node):
                return False
        return True


@dataclass
class Either:
    """Conditions of which at least one must hold."""

    parts: Sequence[Condition]

    def ways(self, tree: SearchedTree, node: int, bound: Bound) -> Iterator[Bound]:
        """Yield the ways of each part in turn. A way that binds nothing new comes only once."""
        gave_nothing_new = False
        for part in self.parts:
            for found in part.ways(tree, node, bound):
                if found != bound:
                    yield found
                elif not gave_nothing_new:
                    gave_nothing_new = True
                    yield found

    def fits(self, tree: SearchedTree, node: int) -> bool:
        """Say if a node meets any part."""
        return any(part.fits(tree, node) for part in self.parts)


@dataclass
class Not:
    """A condition that must not hold."""

    part: Condition

    def ways(self, tree: SearchedTree, node: int, bound: Bound) -> Iterator[Bound]:
        """Yield `bound` as it is, if there is no way to meet the part."""
        if not holds(self.part, tree, node, bound):
            yield bound

    def fits(self, tree: SearchedTree, node: int) -> bool:
        """Say if a node fails to meet the part."""
        return not self.part.fits(tree, node)
