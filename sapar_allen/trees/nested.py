"""A flat tree's nesting, and its form as an `nltk.Tree`."""

from typing import Any

from sapar_allen.errors import InputError
from sapar_allen.extras import require
from sapar_allen.trees.escapes import leaf_text
from sapar_allen.trees.functions import bare_label
from sapar_allen.trees.tree import Bracket, Tree

MAX_DEPTH = 150  # for other libraries' recursive code. Real trees stay under 50


def parents(tree: Tree) -> tuple[list[int], list[int]]:
    """Return the index of the bracket above each bracket (-1 for the root), and above each word."""
    of_brackets: list[int] = []
    of_words: list[int] = []
    innermost, end = -1, len(tree.words) + 1  # the bracket that is open, and where it closes
    enclosing: list[tuple[int, int]] = []  # the same for each open bracket above that
    for index, (_, start, own_end) in enumerate(tree.brackets):
        while end <= start:
            of_words += [innermost] * (end - len(of_words))
            innermost, end = enclosing.pop()
        of_words += [innermost] * (start - len(of_words))
        of_brackets.append(innermost)
        enclosing.append((innermost, end))
        innermost, end = index, own_end
    while enclosing:
        of_words += [innermost] * (end - len(of_words))
        innermost, end = enclosing.pop()
    return of_brackets, of_words


def depth(tree: Tree) -> int:
    """Count the brackets around the deepest word, the root among them."""
    depths: list[int] = []
    for parent in parents(tree)[0]:
        depths.append(1 if parent < 0 else depths[parent] + 1)
    return max(depths)


def check_depth(tree: Tree) -> None:
    """Raise an `InputError` if a tree is too deep for code that recurses."""
    if len(tree.brackets) > MAX_DEPTH and (deepest := depth(tree)) > MAX_DEPTH:
        raise InputError(f"the tree is {deepest} deep, over the limit of {MAX_DEPTH}")


def to_nltk(tree: Tree) -> Any:
    """Return a tree as an `nltk.Tree`, with its labels and leaves unchanged."""
    nltk = require("nltk")
    nodes = [nltk.Tree(bracket.label, []) for bracket in tree.brackets]
    tagged = zip(tree.tags, tree.words, strict=True)
    leaves = [nltk.Tree(tag, [word]) if tag else word for tag, word in tagged]
    of_brackets, of_words = parents(tree)
    starts = [*(bracket.start for bracket in tree.brackets), *range(len(leaves))]
    children = zip(starts, [*of_brackets, *of_words], [*nodes, *leaves], strict=True)
    # The sort is stable, so the root comes first, and a phrase comes before its first word.
    for _, parent, child in sorted(children, key=lambda item: item[0])[1:]:
        nodes[parent].append(child)
    return nodes[0]


def from_nltk(root: Any) -> Tree:
    """Return an `nltk.Tree` as one of ours. A node over one string is a tag over its word."""
    words: list[str] = []
    tags: list[str] = []
    brackets: list[Bracket] = []
    waiting = [(root, -1)]  # a node to open, or None with the number of a bracket to close
    while waiting:
        node, to_close = waiting.pop()
        if node is None:
            brackets[to_close] = brackets[to_close]._replace(end=len(words))
        elif not hasattr(node, "label"):
            words.append(_nltk_leaf(node))
            tags.append("")
        elif len(node) == 1 and not hasattr(node[0], "label"):
            words.append(_nltk_leaf(node[0]))
            tags.append(_nltk_label(node))
        else:
            waiting.append((None, len(brackets)))
            brackets.append(Bracket(_nltk_label(node), len(words), len(words)))
            waiting += ((child, -1) for child in reversed(node))
    return Tree(tuple(words), tuple(tags), tuple(brackets))


def _nltk_leaf(leaf: object) -> str:
    """Return a leaf as it would stand in brackets. NLTK's chunkers give pairs of word and tag."""
    word = "/".join(leaf) if isinstance(leaf, tuple) else str(leaf)
    return word if word.endswith("\\") else leaf_text(word)


def _nltk_label(node: Any) -> str:
    """Return a node's label, less the features that SPMRL writes after `##`."""
    label = str(node.label())
    return label.partition("##")[0] or label


def subject_starts(tree: Tree) -> set[int]:
    """Return where each noun phrase starts that stands just before a verb phrase."""
    verb_phrases = {start for label, start, _ in tree.brackets if label == "VP"}
    return {start for label, start, end in tree.brackets if label == "NP" and end in verb_phrases}


def base_noun_phrases(tree: Tree) -> list[int]:
    """Return the places in `tree.brackets` of each NP or WHNP that has no other inside it.

    "The man in a hat" gives "the man" and "a hat". A possessor does not count, so "the man 's hat"
    stays whole.
    """
    above = parents(tree)[0]
    found = []
    holds_another = [False] * len(tree.brackets)
    for number, (label, _, end) in reversed(list(enumerate(tree.brackets))[1:]):
        is_noun_phrase = bare_label(label) in ("NP", "WHNP") and tree.tags[end - 1] != "POS"
        if is_noun_phrase and not holds_another[number]:
            found.append(number)
        if is_noun_phrase or holds_another[number]:
            holds_another[above[number]] = True
    return found[::-1]
