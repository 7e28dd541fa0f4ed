"""The empty elements of a tree that has them, in any of the Penn Treebank's dialects."""

from itertools import accumulate
from typing import NamedTuple

from sapar_allen.patterns import lazy_re
from sapar_allen.trees.functions import bare_label, functions_of
from sapar_allen.trees.nested import parents
from sapar_allen.trees.tree import Bracket, Tree

EMPTY_TAG = "-NONE-"
# MASC and CRAFT write *PRO* where the Wall Street Journal has *, and CRAFT writes *0* for 0.
_KINDS = {"*PRO*": "*", "*0*": "0"}
_ELEMENT = lazy_re(r"(0|\*(?:[A-Z?0]+\*)?)(?:-(\d+))?")
_INDEX = lazy_re(r"-(\d+)(?=[-=]|$)")


class EmptyElement(NamedTuple):
    """One empty element of a tree.

    Attributes:
        kind: Its text less any index, such as `*T*`, `*` or `0`.
        label: The label of the phrase that has it alone, or nothing, as for `*U*`.
        position: How many real words stand before it.
        antecedent: The phrase that it stands for, over the real words, or None.
        leaf: Its place among the tree's words.
        brackets: The numbers of the empty phrases over it, the innermost first.
        parent: The number of the bracket above those, which has real words.
        antecedent_number: The number of the antecedent's bracket.
    """

    kind: str
    label: str
    position: int
    antecedent: Bracket | None
    leaf: int
    brackets: list[int]
    parent: int
    antecedent_number: int | None


def has_empty_elements(tree: Tree) -> bool:
    """Say if any of a tree's words is an empty element."""
    return EMPTY_TAG in tree.tags


def real_positions(tree: Tree) -> list[int]:
    """Return, for each fencepost between a tree's words, how many real words stand before it."""
    return list(accumulate((tag != EMPTY_TAG for tag in tree.tags), initial=0))


def empty_elements(tree: Tree) -> list[EmptyElement]:
    """Return a tree's empty elements, from left to right."""
    if not has_empty_elements(tree):
        return []
    real = real_positions(tree)
    above, above_words = parents(tree)
    bearers: dict[str, list[int]] = {}  # the brackets that have each index
    for bearer, (label, *_) in enumerate(tree.brackets):
        for index in _INDEX.findall(label):
            bearers.setdefault(index, []).append(bearer)
    elements = []
    for leaf, (word, tag) in enumerate(zip(tree.words, tree.tags, strict=True)):
        written = _ELEMENT.fullmatch(word) if tag == EMPTY_TAG else None
        if written is None:
            continue
        own, parent = [], above_words[leaf]
        while parent > 0 and real[tree.brackets[parent].start] == real[tree.brackets[parent].end]:
            own.append(parent)
            parent = above[parent]
        is_alone = bool(own) and tree.brackets[own[0]][1:] == (leaf, leaf + 1)
        label = bare_label(tree.brackets[own[0]].label) if is_alone else ""
        kind = _KINDS.get(written[1], written[1])
        number = _antecedent(tree, real, bearers, written[2], own[0] if is_alone else None, kind)
        antecedent = None
        if number is not None:
            name, start, end = tree.brackets[number]
            antecedent = Bracket(bare_label(name), real[start], real[end])
        elements.append(
            EmptyElement(kind, label, real[leaf], antecedent, leaf, own, parent, number)
        )
    return elements


def _antecedent(
    tree: Tree,
    real: list[int],
    bearers: dict[str, list[int]],
    index: str | None,
    own: int | None,
    kind: str,
) -> int | None:
    """Return the bracket that an empty element points to, given its index and its own phrase."""
    if index is not None:
        return next((number for number in bearers.get(index, ()) if number != own), None)
    if own is None or kind == "0" or any(map(_has_index, tree.words, tree.tags)):
        return None
    # CRAFT puts the index on the empty phrase's label, so a whole chain has one index.
    chain = [
        number for index in _INDEX.findall(tree.brackets[own].label) for number in bearers[index]
    ]
    others = [number for number in chain if number != own]
    overt = [one for one in others if real[tree.brackets[one].start] < real[tree.brackets[one].end]]
    operators = [one for one in others if tree.brackets[one].label.startswith("WH")]
    earlier = [
        one for one in others if one < own and "SBJ" in functions_of(tree.brackets[one].label)
    ]
    if kind == "*":
        return next(iter([*earlier[::-1], *overt]), None)
    return next(iter([*operators, *overt]), None)


def _has_index(word: str, tag: str) -> bool:
    return tag == EMPTY_TAG and _INDEX.search(word) is not None
