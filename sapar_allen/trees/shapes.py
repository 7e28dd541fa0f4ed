"""A tree's shape: its template, its productions, and its distance from another tree."""

from collections.abc import Sequence

from sapar_allen.errors import InputError
from sapar_allen.extras import require
from sapar_allen.trees.chunks import ROOT_LABELS
from sapar_allen.trees.functions import bare_label
from sapar_allen.trees.indexed import IndexedTree
from sapar_allen.trees.nested import check_depth
from sapar_allen.trees.tree import Tree

USUAL_DEPTH = 2
MOST_NODES = 1000  # of a tree whose distance is asked for, which takes cubic time


def template_of(tree: Tree, depth: int = USUAL_DEPTH) -> str:
    """Return a tree's top levels with no words, such as `(S (NP) (VP) (.))` for a depth of 2."""
    if isinstance(depth, bool) or not isinstance(depth, int) or depth < 1:
        raise InputError(f"a template's depth must be a whole number above 0, and not {depth!r}")
    indexed = IndexedTree(tree)
    parts = []
    waiting: list[tuple[int, int] | None] = [(node, 1) for node in reversed(_tops(indexed))]
    while waiting:
        if (entry := waiting.pop()) is None:
            parts.append(")")
            continue
        node, level = entry
        parts.append(f" ({bare_label(indexed.labels[node])}")
        waiting.append(None)
        if level < depth:
            waiting += [(child, level + 1) for child in reversed(_below(indexed, node))]
    return "".join(parts).lstrip()


def productions_of(tree: Tree) -> list[str]:
    """Return the production of each phrase below the root, in their order of opening."""
    indexed = IndexedTree(tree)
    first = 1 if _has_root(indexed) else 0
    return [production_at(indexed, phrase) for phrase in range(first, indexed.first_tag)]


def production_at(tree: IndexedTree, node: int) -> str:
    """Return a node's label and its children's, such as `S -> NP VP .`, with no function tags."""
    parent, *children = (
        bare_label(tree.labels[one]) if one < tree.first_word else tree.labels[one]
        for one in (node, *tree.children(node))
    )
    return " ".join([parent, "->", *children]) if children else parent


def edit_distance(first: Tree, second: Tree) -> int:
    """Return the fewest nodes to add, delete or rename to turn one shape into another."""
    apted = require("apted")
    helpers = require("apted.helpers")
    roots = []
    for tree in (first, second):
        check_depth(tree)
        indexed = IndexedTree(tree)
        if indexed.first_word > MOST_NODES:
            raise InputError(f"a tree's distance needs it to have at most {MOST_NODES:,} nodes")
        nodes = [helpers.Tree(bare_label(label)) for label in indexed.labels[: indexed.first_word]]
        for number in range(indexed.first_tag):
            nodes[number].children = [nodes[child] for child in _below(indexed, number)]
        roots.append(helpers.Tree("", *(nodes[top] for top in _tops(indexed))))
    return apted.APTED(*roots).compute_edit_distance()


def _has_root(tree: IndexedTree) -> bool:
    return bool(tree.first_tag) and tree.labels[0].upper() in ("", *ROOT_LABELS)


def _tops(tree: IndexedTree) -> Sequence[int]:
    """Return the highest nodes that count: the root's children or, with no root, the top phrase."""
    return _below(tree, 0) if _has_root(tree) else [0]


def _below(tree: IndexedTree, node: int) -> list[int]:
    """Return a node's children, less the words."""
    return [child for child in tree.children(node) if child < tree.first_word]
