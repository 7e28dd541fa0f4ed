"""Tags that agree with the phrases above them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from numpy import ndarray

from sapar_allen.trees.grammar import Grammar, grammar_for
from sapar_allen.trees.nested import parents
from sapar_allen.trees.tree import UNKNOWN_TAG, Bracket, Tree

_CLAUSES = ("S", "SBAR", "SBARQ", "SQ", "IP", "CP")


class TagScores(NamedTuple):
    """What a tagger says of one sentence."""

    names: tuple[str, ...]
    logits: ndarray  # (words, names)

    @property
    def grammar(self) -> Grammar:
        return grammar_for(self.names)


def tagged(
    tree: Tree, given: Sequence[str | None] | None, scores: TagScores | None, *, is_plain: bool
) -> Tree:
    """A given tag stays. Each other word gets its best tag that its phrase allows.

    Where a plain parse and its tags disagree, the tree is wrong as often, so those tags stay.
    """
    given = given or [None] * len(tree.words)
    if scores is None or all(given):
        return replace(tree, tags=tuple(tag or UNKNOWN_TAG for tag in given))
    best = scores.logits.argmax(-1).tolist()
    tags = [tag or scores.names[index] for tag, index in zip(given, best, strict=True)]
    for position, parent in enumerate(() if is_plain else parents(tree)[1]):
        if not given[position]:
            tags[position] = _fitting(tags[position], position, tree.brackets[parent], scores)
    return replace(tree, tags=tuple(tags))


def _fitting(tag: str, position: int, phrase: Bracket, scores: TagScores) -> str:
    grammar = scores.grammar
    ends_noun_phrase = (phrase.label, phrase.end) == ("NP", position + 1)
    if not (
        grammar.is_barred(tag, phrase) or (ends_noun_phrase and tag == "PRP$" and grammar.needs)
    ):
        return tag
    is_head_first = phrase.label in grammar.head_first
    is_stray = phrase.label in _CLAUSES or (is_head_first and phrase.start < position)
    if is_stray or (tag, phrase.label) == ("IN", "NP"):  # a bracket is missing, or one is spare
        return tag
    ranked = (scores.names[index] for index in scores.logits[position].argsort()[::-1])
    if is_head_first or ends_noun_phrase:
        return next((other for other in ranked if other in grammar.needs[phrase.label]), tag)
    return next((other for other in ranked if not grammar.is_barred(other, phrase)), tag)


def surprise(tree: Tree, scores: TagScores) -> float:
    """Return by how much the tagger prefers its own tags, as a difference of log probabilities."""
    ids = {name: index for index, name in enumerate(scores.names)}
    known = (
        (row, ids[tag]) for row, tag in zip(scores.logits, tree.tags, strict=True) if tag in ids
    )
    return float(sum(row.max() - row[index] for row, index in known))
