"""A tree whose nodes have numbers, for walking up, down and sideways without recursion."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from sapar_allen.trees.nested import parents
from sapar_allen.trees.tree import Bracket, Tree

NO_PARENT = -1


class IndexedTree:
    """A tree with a number for each node: the phrases in order of opening, the tags, the words.

    A bare word hangs from its phrase. The number of its tag is then no node.

    Attributes:
        tree: The flat tree.
        first_tag: The node of the first word's tag, which is also the number of phrases.
        first_word: The node of the first word.
        labels: Each node's label, tag or word.
    """

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.first_tag = len(tree.brackets)
        self.first_word = self.first_tag + len(tree.words)
        self.labels = [*(bracket.label for bracket in tree.brackets), *tree.tags, *tree.words]

    @cached_property
    def parents(self) -> list[int]:
        """The node above each node. The root has `NO_PARENT`."""
        of_phrases, of_tags = parents(self.tree)
        of_words = (
            self.first_tag + position if tag else of_tags[position]
            for position, tag in enumerate(self.tree.tags)
        )
        return [*of_phrases, *of_tags, *of_words]

    def children(self, node: int) -> Sequence[int]:
        """Return the nodes just below a node, from left to right. A tag has its word."""
        if node < self.first_tag:
            return self._children_of_phrases[node]
        if node < self.first_word:
            return (node + len(self.tree.words),)
        return ()

    def bounds(self, node: int) -> tuple[int, int]:
        """Return the start and end of the words below a node."""
        if node < self.first_tag:
            return self.tree.brackets[node][1:]
        position = (node - self.first_tag) % len(self.tree.words)
        return position, position + 1

    def ancestors(self, node: int) -> Iterator[int]:
        """Yield the nodes above a node, from its parent up to the root."""
        while (node := self.parents[node]) != NO_PARENT:
            yield node

    def descendants(self, node: int) -> Iterator[int]:
        """Yield the nodes below a node, parents first, from left to right."""
        waiting = list(reversed(self.children(node)))
        while waiting:
            below = waiting.pop()
            yield below
            waiting += reversed(self.children(below))

    def written(self, node: int) -> str:
        """Return the brackets of the subtree at a node."""
        return str(self.subtree(node))

    def subtree(self, node: int) -> Tree:
        """Return a node and all below it. For a tag or a word, that tree has no phrase."""
        start, end = self.bounds(node)
        if node >= self.first_word:
            return Tree((self.labels[node],), ("",), ())
        own = [below for below in (node, *self.descendants(node)) if below < self.first_tag]
        brackets = [self.tree.brackets[phrase] for phrase in own]
        shifted = tuple(
            Bracket(bracket.label, bracket.start - start, bracket.end - start)
            for bracket in brackets
        )
        return Tree(self.tree.words[start:end], self.tree.tags[start:end], shifted)

    @cached_property
    def _children_of_phrases(self) -> list[list[int]]:
        brackets, above = self.tree.brackets, self.parents
        children: list[list[int]] = [[] for _ in brackets]
        phrase = 1
        for position, tag in enumerate(range(self.first_tag, self.first_word)):
            while phrase < self.first_tag and brackets[phrase].start == position:
                children[above[phrase]].append(phrase)
                phrase += 1
            leaf = tag if self.labels[tag] else self.first_word + position
            children[above[tag]].append(leaf)
        return children
