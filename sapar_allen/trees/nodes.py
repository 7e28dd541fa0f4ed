"""A tree as nested, changeable nodes, for code that rebuilds phrases.

It recurses, so `to_nodes` refuses a tree that is deeper than any real one.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from typing_extensions import Self

from sapar_allen.trees.functions import bare_label
from sapar_allen.trees.nested import check_depth, parents
from sapar_allen.trees.tree import Bracket, Tree


@dataclass(eq=False)
class Node:
    """A phrase with its children, or a word with its tag as the label.

    Attributes:
        label: A phrase's label, or a word's POS tag.
        children: A phrase's words and phrases, from left to right. A word has none.
        word: A word's text. A phrase's is empty.
    """

    label: str
    children: list[Self] = field(default_factory=list)
    word: str = ""

    @property
    def kind(self) -> str:
        """The label without its function tags."""
        return bare_label(self.label)

    def leaves(self) -> list[Self]:
        """Return the words below this node, from left to right. A word gives itself."""
        if self.word:
            return [self]
        return [leaf for child in self.children for leaf in child.leaves()]

    def phrases(self) -> Iterator[Self]:
        """Yield the phrases below this one, and then this one."""
        for child in self.children:
            yield from child.phrases()
        if not self.word:
            yield self

    def dissolve(self, child: Self) -> None:
        """Put a child's children in its place."""
        place = self.children.index(child)
        self.children[place : place + 1] = child.children

    def group(self, label: str, start: int, end: int) -> Self:
        """Put children[start:end] under a new phrase, and return that phrase."""
        phrase = type(self)(label)
        phrase.children = self.children[start:end]
        self.children[start:end] = [phrase]
        return phrase


_SomeNode = TypeVar("_SomeNode", bound=Node)


def to_nodes(tree: Tree) -> Node:
    """Return a tree's root as a node, with all its phrases and words below it."""
    phrases = [Node(bracket.label) for bracket in tree.brackets]
    words = [Node(tag, word=word) for tag, word in zip(tree.tags, tree.words, strict=True)]
    return nest(tree, phrases, words)


def nest(tree: Tree, phrases: Sequence[_SomeNode], words: Sequence[_SomeNode]) -> _SomeNode:
    """Give each phrase the children that it has in a tree, and return the root.

    Args:
        tree: The tree whose shape the nodes take.
        phrases: A node for each of its brackets, with no children yet.
        words: A node for each of its words.
    """
    check_depth(tree)
    of_brackets, of_words = parents(tree)
    # Each node below the root, after its first word's position and its parent's number.
    placed = [(tree.brackets[k].start, of_brackets[k], phrases[k]) for k in range(1, len(phrases))]
    placed += [(position, of_words[position], word) for position, word in enumerate(words)]
    for _, parent, node in sorted(placed, key=lambda item: item[0]):
        phrases[parent].children.append(node)
    return phrases[0]


def from_nodes(root: Node) -> Tree:
    """Return the `Tree` that a root and the nodes below it make, less any phrase with no words."""
    leaves: list[Node] = []
    brackets: list[Bracket] = []

    def visit(node: Node) -> None:
        if node.word:
            leaves.append(node)
        elif size := len(node.leaves()):
            brackets.append(Bracket(node.label, len(leaves), len(leaves) + size))
            for child in node.children:
                visit(child)

    visit(root)
    return Tree(
        tuple(leaf.word for leaf in leaves), tuple(leaf.label for leaf in leaves), tuple(brackets)
    )
