"""Tags that agree with the phrases above them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from numpy import ndarray

from sapar_allen.trees.grammar import Grammar, grammar_for
from sapar_allen.trees.nested import parents
from sapar_allen.trees.tree import UNKNOWN_TAG, Tree

_DOUBTFUL = 1.0  # the lead of the best tag, in logits
_CLAUSES = ("S", "SBAR", "SBARQ", "SQ", "IP", "CP")


class TagScores(NamedTuple):
    """What a tagger says of one sentence."""

    names: tuple[str, ...]
    logits: ndarray  # (words, names)
    follows_tree: bool = True

    @property
    def grammar(self) -> Grammar:
        return grammar_for(self.names)


def tagged(
    tree: Tree, given: Sequence[str | None] | None, scores: TagScores | None, *, is_plain: bool
) -> Tree:
    """A given tag stays. Each other word gets its best tag that its phrase allows.

    In a plain parse the tree may be what is wrong, so there a tag gives way only if it is doubtful.
    """
    given = given or [None] * len(tree.words)
    if scores is None or all(given):
        return replace(tree, tags=tuple(tag or UNKNOWN_TAG for tag in given))
    names, grammar = scores.names, scores.grammar
    best = scores.logits.argmax(-1).tolist()
    tags = [tag or names[index] for tag, index in zip(given, best, strict=True)]
    of_words = parents(tree)[1] if scores.follows_tree else []
    for position, parent in enumerate(of_words):
        phrase, tag = tree.brackets[parent], tags[position]
        is_bare_possessive = tag == "PRP$" and (phrase.label, phrase.end) == ("NP", position + 1)
        if given[position] or not (is_bare_possessive or grammar.is_barred(tag, phrase)):
            continue
        must_be_head = is_bare_possessive or phrase.label in grammar.head_first
        if (
            phrase.label in _CLAUSES
            or (tag, phrase.label) == ("IN", "NP")
            or (phrase.label in grammar.head_first and phrase.start < position)
        ):
            continue  # a stray word shows a missing bracket, and its tag is right
        logits, needed = scores.logits[position], grammar.needs[phrase.label]
        for index in logits.argsort()[::-1].tolist():
            if is_plain and logits[best[position]] - logits[index] > _DOUBTFUL:
                break
            if (
                names[index] in needed
                if must_be_head
                else not grammar.is_barred(names[index], phrase)
            ):
                tags[position] = names[index]
                break
    return replace(tree, tags=tuple(tags))


def surprise(tree: Tree, scores: TagScores) -> float:
    """Return by how much the tagger prefers its own tags, as a difference of log probabilities."""
    ids = {name: index for index, name in enumerate(scores.names)}
    known = (
        (row, ids[tag]) for row, tag in zip(scores.logits, tree.tags, strict=True) if tag in ids
    )
    return float(sum(row.max() - row[index] for row, index in known))
