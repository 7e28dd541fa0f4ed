"""A tree as nested, changeable nodes, for code that rebuilds phrases.

It recurses, so `to_nodes` refuses a tree that is deeper than any real one.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from sapar_allen.trees.functions import bare_label
from sapar_allen.trees.nested import check_depth, parents
from sapar_allen.trees.tree import Bracket, Tree


@dataclass(eq=False)
class Node:
    """A phrase with its children, or a word with its tag as the label."""

    label: str
    children: list["Node"] = field(default_factory=list)
    word: str = ""

    @property
    def kind(self) -> str:
        """The label without its function tags."""
        return bare_label(self.label)

    def leaves(self) -> list["Node"]:
        """Return the nodes of the words at or below this one, from left to right."""
        if self.word:
            return [self]
        return [leaf for child in self.children for leaf in child.leaves()]

    def phrases(self) -> Iterator["Node"]:
        """Yield the phrases below this one, and then this one."""
        for child in self.children:
            yield from child.phrases()
        if not self.word:
            yield self

    def dissolve(self, child: "Node") -> None:
        """Put a child's children in its place."""
        place = self.children.index(child)
        self.children[place : place + 1] = child.children

    def group(self, label: str, start: int, end: int) -> "Node":
        """Put children[start:end] under a new phrase."""
        phrase = Node(label, self.children[start:end])
        self.children[start:end] = [phrase]
        return phrase


def to_nodes(tree: Tree) -> Node:
    """Return the root of a tree's nested form, which can be changed without changing the tree."""
    check_depth(tree)
    phrases = [Node(bracket.label) for bracket in tree.brackets]
    of_brackets, of_words = parents(tree)
    # Each node below the root, after its first word's position and its parent's number.
    placed = [(tree.brackets[k].start, of_brackets[k], phrases[k]) for k in range(1, len(phrases))]
    for position, (tag, word) in enumerate(zip(tree.tags, tree.words, strict=True)):
        placed.append((position, of_words[position], Node(tag, word=word)))
    for _, parent, node in sorted(placed, key=lambda item: item[0]):
        phrases[parent].children.append(node)
    return phrases[0]


def from_nodes(root: Node) -> Tree:
    """Return the flat tree below a node. Phrases with no words are left out."""
    leaves: list[Node] = []
    brackets: list[Bracket] = []

    def visit(node: Node) -> None:
        """Add a node and all below it to the leaves and brackets, in order of opening."""
        if node.word:
            leaves.append(node)
        elif size := len(node.leaves()):
            brackets.append(Bracket(node.label, len(leaves), len(leaves) + size))
            for child in node.children:
                visit(child)

    visit(root)
    words = tuple(leaf.word for leaf in leaves)
    tags = tuple(leaf.label for leaf in leaves)
    return Tree(words, tags, tuple(brackets))
