"""Turn a chart's phrases, which are numbers, into a tree."""

from collections.abc import Sequence

from sapar_allen.trees.constraints import Chain
from sapar_allen.trees.tree import ROOT, Bracket, Tree

Phrase = tuple[int, int, int]  # a span's start and end, and the id of its label


def tree_of(
    words: Sequence[str], tags: Sequence[str], phrases: Sequence[Phrase], chains: Sequence[Chain]
) -> Tree:
    """Build the tree with these phrases, which come in order of opening."""
    brackets = [
        Bracket(label, start, end) for start, end, chain in phrases for label in chains[chain]
    ]
    return Tree(tuple(words), tuple(tags), (Bracket(ROOT, 0, len(words)), *brackets))


def in_order_of_opening(phrases: Sequence[Phrase]) -> list[Phrase]:
    """Sort phrases as their brackets open: from left to right, and the wider first."""
    return sorted(phrases, key=lambda phrase: (phrase[0], -phrase[1]))
