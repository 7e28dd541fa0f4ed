"""How deep a tree is, by three measures. Punctuation and the root do not count."""

from typing import NamedTuple

from sapar_allen.grammar.universal.units import PUNCTUATION
from sapar_allen.trees.indexed import IndexedTree

_CLAUSE_WEIGHT = 1.5  # in Frazier's score. Any other phrase has 1


class Depths(NamedTuple):
    """One tree's depths, with the number of words by which the two sums can be divided."""

    deepest: int  # the phrases above the deepest word
    yngve: int  # summed over words: the sisters to the right of the word and of its ancestors
    frazier: float  # summed over words: the phrases that begin with the word
    words: int


def depths_of(tree: IndexedTree) -> Depths:
    """Return how deep a tree is: at its deepest word, and by Yngve's and Frazier's scores."""
    deepest = yngve = words = 0
    frazier = 0.0
    waiting = [(0, 0, 0)]  # a phrase, its depth, and the sisters that still wait above it
    while waiting:
        phrase, depth, pending = waiting.pop()
        children = [
            child for child in tree.children(phrase) if tree.labels[child] not in PUNCTUATION
        ]
        for to_the_right, child in enumerate(reversed(children)):
            if child < tree.first_tag:
                frazier += _CLAUSE_WEIGHT if tree.labels[child].startswith("S") else 1
                waiting.append((child, depth + 1, pending + to_the_right))
            else:
                deepest = max(deepest, depth)
                yngve += pending + to_the_right
                words += 1
    return Depths(deepest, yngve, frazier, words)
