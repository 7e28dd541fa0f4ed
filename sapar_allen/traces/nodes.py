"""A tree as linked nodes, and the gaps that are found among them."""

from dataclasses import dataclass

from sapar_allen.trees.functions import Functions, bare_label, functions_of
from sapar_allen.trees.tree import Tree

PUNCTUATION = frozenset([",", ".", ":", "``", "''", "-LRB-", "-RRB-", "HYPH", "NFP", "PU"])
VERBS = frozenset(["VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "MD", "TO"])
CLAUSES = frozenset(["S", "SQ", "SINV", "SBARQ"])


class Node:
    """A phrase or a word.

    Attributes:
        label: A phrase's label without function tags, or a word's POS tag.
        start: The position of its first word.
        end: The position after its last.
        parent: The phrase above it. The root is its own parent.
        word: A word's text in lower case. A phrase's is empty.
        functions: A phrase's function tags.
        number: A phrase's place among the tree's brackets.
        children: A phrase's words and phrases, less punctuation.
        subject_gap: A clause's empty subject, once that has been found.
    """

    __slots__ = (
        *("label", "start", "end", "parent", "word", "functions"),
        *("number", "children", "subject_gap"),
    )

    def __init__(self, label: str, start: int, end: int, parent: "Node | None") -> None:
        self.label, self.start, self.end = label, start, end
        self.parent: Node = parent or self
        self.word = ""
        self.functions: Functions = ()
        self.number = -1
        self.children: list[Node] = []
        self.subject_gap: Gap | None = None

    def child(self, *labels: str) -> "Node | None":
        """Return the first child that has one of these labels."""
        for child in self.children:
            if child.label in labels:
                return child
        return None

    def verb(self) -> "Node | None":
        """Return the first child that is a verb, a modal or `to`."""
        for child in self.children:
            if child.label in VERBS:
                return child
        return None

    def first_word(self) -> "Node":
        """Return its first word that is no punctuation, or itself if it has none."""
        node = self
        while node.children:
            node = node.children[0]
        return node

    def last_word(self) -> "Node":
        """Return its last word that is no punctuation, or itself if it has none."""
        node = self
        while node.children:
            node = node.children[-1]
        return node

    def is_within(self, other: "Node") -> bool:
        """Say if it is another phrase, or lies below that."""
        return other.start <= self.start and self.end <= other.end and other.number <= self.number


@dataclass(eq=False, slots=True)
class Gap:
    """An empty element.

    Attributes:
        kind: Its text in the Penn Treebank, such as `*T*`.
        label: The label of the empty phrase over it. It is empty if there is none, as for `*U*`.
        parent: The phrase with words in which it stands.
        position: How many words stand before it.
        antecedent: The phrase that it stands for, which can be another gap.
        is_subject: Whether it is its clause's subject.
        has_complementiser: Whether it is a clause under an SBAR that has an empty `that`.
    """

    kind: str
    label: str
    parent: Node
    position: int
    antecedent: "Node | Gap | None" = None
    is_subject: bool = False
    has_complementiser: bool = False


def nodes_of(tree: Tree) -> tuple[list[Node], list[Node]]:
    """Return a tree's phrases in their order of opening, and its words."""
    phrases: list[Node] = []
    words = []
    brackets = tree.brackets
    current = None
    for position, (text, tag) in enumerate(zip(tree.words, tree.tags, strict=True)):
        while len(phrases) < len(brackets) and brackets[len(phrases)].start == position:
            label, start, end = brackets[len(phrases)]
            phrase = Node(bare_label(label), start, end, current)
            phrase.functions, phrase.number = functions_of(label), len(phrases)
            if current:
                current.children.append(phrase)
            phrases.append(current := phrase)
        assert current is not None  # the root covers every word
        word = Node(tag, position, position + 1, current)
        word.word = text.lower().replace("’", "'")
        words.append(word)
        if tag not in PUNCTUATION:
            current.children.append(word)
        while current.end == word.end and current.parent is not current:
            current = current.parent
    return phrases, words
