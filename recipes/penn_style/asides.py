"""Put PRN around what stands in parentheses, or between two dashes.

MASC leaves the marks wherever they fell, so one can be inside a phrase and its partner outside.
"""

from collections.abc import Iterator
from dataclasses import replace

from sapar_allen.trees.functions import bare_label
from sapar_allen.trees.tree import Bracket, Tree


def mark_asides(tree: Tree) -> Tree:
    for opening, closing in _pairs(tree):
        tree = _marked(tree, opening, closing)
    return tree


def _pairs(tree: Tree) -> Iterator[tuple[int, int]]:
    """Yield the positions of marks that belong together, inner pairs first."""
    opened = []
    for position, tag in enumerate(tree.tags):
        if tag == "-LRB-":
            opened.append(position)
        elif tag == "-RRB-" and opened:
            yield opened.pop(), position
    dashes = [position for position, word in enumerate(tree.words) if word in ("--", "—")]
    if len(dashes) == 2 and dashes[0] > 0 and dashes[1] < len(tree.words) - 2:
        yield dashes[0], dashes[1]


def _marked(tree: Tree, opening: int, closing: int) -> Tree:
    """Return the tree as it is, if the aside is the whole sentence or crosses a phrase."""
    start, end = opening, closing + 1
    outside = tree.words[:start] + tree.words[end:]
    if end - start < 3 or not any(map(str.isalnum, "".join(outside))):
        return tree
    around, within, before, after = [], [], [], []
    for bracket in tree.brackets:
        label, first, last = bracket
        if start <= first and last <= end:
            if bare_label(label) == "LST":
                return tree
            inner = Bracket(label, max(first, start + 1), min(last, end - 1))
            is_the_aside = label in ("PRN", "CIT") and inner[1:] == (start + 1, end - 1)
            if inner.start < inner.end and not is_the_aside:
                within.append(inner)
        elif last <= start + 1:
            before.append(Bracket(label, first, min(last, start)))
        elif first >= end - 1:
            after.append(Bracket(label, max(first, end), last))
        elif first <= start + 1 and last >= end - 1:
            around.append(Bracket(label, min(first, start), max(last, end)))
        else:
            return tree
    brackets = [*around, *before, Bracket("PRN", start, end), *within, *after]
    return replace(
        tree, brackets=tuple(sorted(brackets, key=lambda phrase: (phrase.start, -phrase.end)))
    )
