"""Adverbs that the later guidelines place otherwise than Treebank II does."""

from itertools import pairwise

from sapar_allen.trees.functions import functions_of
from sapar_allen.trees.nodes import Node

_CONNECTIVES = ("then", "so", "thus", "therefore", "hence", "instead", "maybe", "also", "even")


def place_adverbs(root: Node) -> None:
    for phrase in list(root.phrases()):
        _lower_into_verb_phrases(phrase)
        if phrase.kind == "S":
            _join_clauses_by_so(phrase)
        elif phrase.kind == "SBAR":
            _flatten_before_conjunction(phrase)


def _lower_into_verb_phrases(phrase: Node) -> None:
    """An adverb of manner is in its verb's phrase. So are most others, after `to` or `and`."""
    sisters = [Node(""), *phrase.children]
    for before, adverb, following in zip(sisters, sisters[1:], sisters[2:], strict=False):
        if (adverb.kind, following.kind) != ("ADVP", "VP"):
            continue
        opens_a_part = phrase.kind == "VP" and before.label in ("TO", "CC")
        is_connective = adverb.leaves()[-1].word.lower() in _CONNECTIVES
        belongs = "MNR" in functions_of(adverb.label) or opens_a_part
        if belongs and not is_connective and following.children[0].label.startswith("VB"):
            phrase.children.remove(adverb)
            following.children.insert(0, adverb)


def _join_clauses_by_so(phrase: Node) -> None:
    """In `It rained , so we left`, `so` stands bare between the clauses, as `and` would."""
    parts = [child for child in phrase.children if child.label != ","]
    for clause, following in pairwise(parts):
        if clause.label != "S":
            continue
        if _is_so(following):
            phrase.dissolve(following)
        elif following.label == "S" and len(following.children) > 2:
            first, second, *_ = following.children
            if _is_so(first) and second.children:
                following.children.remove(first)
                phrase.children.insert(phrase.children.index(following), first.children[0])


def _flatten_before_conjunction(clause: Node) -> None:
    """`even though` and `only if` are flat."""
    first, *rest = clause.children
    if first.kind == "ADVP" and len(first.leaves()) == 1 and rest and rest[0].label == "IN":
        clause.dissolve(first)


def _is_so(node: Node) -> bool:
    return node.kind == "ADVP" and [leaf.word.lower() for leaf in node.leaves()] == ["so"]
