"""Function tags, such as the SBJ of NP-SBJ. A tree that has them keeps them in its labels."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import compress

from sapar_allen.trees.tree import Tree

Functions = tuple[str, ...]  # of one phrase
# In a label, these follow the others: PP-LOC-CLR, S-NOM-SBJ, ADVP-LOC-PRD-TPC.
_WRITTEN_LAST = ("SBJ", "LGS", "PRD", "CLR", "TPC")


@lru_cache(maxsize=4096)
def bare_label(label: str) -> str:
    """Cut function tags and indices: NP-SBJ-1 and NP=2 give NP, but -LRB- stays."""
    if label.startswith("-") and label.endswith("-"):
        return label
    return re.split("[-=]", label, maxsplit=1)[0] or label


@lru_cache(maxsize=4096)
def functions_of(label: str) -> Functions:
    """Return a label's function tags: NP-SBJ-1 gives SBJ, since an index is no function tag."""
    parts = re.split("[-=]", label.removeprefix(bare_label(label)))
    return tuple(dict.fromkeys(part for part in parts if part and not part.isdigit()))


def in_written_order(tags: Sequence[str], are_chosen: Iterable[bool]) -> Functions:
    """Return the chosen function tags in the order in which the Penn Treebank writes them."""
    chosen = list(compress(tags, are_chosen))
    first = sorted(tag for tag in chosen if tag not in _WRITTEN_LAST)
    return (*first, *(tag for tag in _WRITTEN_LAST if tag in chosen))


def full_label(label: str, functions: Sequence[str]) -> str:
    """Return a label with these function tags in place of its own, as in NP-SBJ."""
    return "-".join([bare_label(label), *functions])


def with_functions(tree: Tree, functions: Sequence[Sequence[str]]) -> Tree:
    """Give each bracket below the root these function tags, in place of any that it has."""
    root, *phrases = tree.brackets
    tagged = [
        phrase._replace(label=full_label(phrase.label, tags))
        for phrase, tags in zip(phrases, functions, strict=True)
    ]
    return replace(tree, brackets=(root, *tagged))


def without_functions(tree: Tree) -> Tree:
    """Return a tree whose phrases have bare labels, such as NP for NP-SBJ."""
    return with_functions(tree, [()] * (len(tree.brackets) - 1))
