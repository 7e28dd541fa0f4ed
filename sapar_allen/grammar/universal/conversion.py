"""The steps from a tree to its dependencies."""

import math
from typing import NamedTuple

from sapar_allen.errors import InputError
from sapar_allen.grammar.universal import roles
from sapar_allen.grammar.universal.arcs import (
    Arcs,
    attach_punctuation,
    join_fixed_expressions,
    refine_relations,
    upos_of,
)
from sapar_allen.grammar.universal.constraints import obey_constraints
from sapar_allen.grammar.universal.coordination import free_paired_adverbs, link_conjuncts
from sapar_allen.grammar.universal.gaps import fill_gaps
from sapar_allen.grammar.universal.nouns import group_hyphenated, link_names
from sapar_allen.grammar.universal.rules import names_of, rules_for
from sapar_allen.grammar.universal.units import Unit, to_units
from sapar_allen.traces.finding import find_gaps
from sapar_allen.trees.functions import functions_of
from sapar_allen.trees.heads import is_english
from sapar_allen.trees.tree import Tree

# Each step is applied to every phrase, from the root down, before the next begins.
_RESHAPING = (
    roles.restore_inverted,
    roles.mark_existential,
    roles.mark_predicate,
    roles.mark_extraposed,
    roles.raise_subject,
    group_hyphenated,
    free_paired_adverbs,
    link_conjuncts,
    link_names,
)


class Dependency(NamedTuple):
    """What Universal Dependencies says of one word of an English sentence.

    Attributes:
        head: The position of the word that it depends on, from 0. The sentence's main word has -1.
        relation: How it depends on that word, such as `nsubj` for a subject. The main word has
            `root`.
        upos: Its universal part of speech, such as `NOUN`.
    """

    head: int
    relation: str
    upos: str


def universal_dependencies(tree: Tree) -> list[Dependency]:
    """Return each word's head, relation and universal POS tag, for an English tree."""
    return dependencies_in(arcs_of(tree))


def dependencies_in(arcs: Arcs) -> list[Dependency]:
    """Return each word's head, relation and universal POS tag, once the arcs are complete."""
    upos = map(upos_of, arcs.words, arcs.relations)
    return list(map(Dependency, arcs.heads, arcs.relations, upos))


def check_is_english(tree: Tree, what: str) -> None:
    """Raise an `InputError` about `what`, a plural, unless a tree is in the Penn style."""
    if not is_english(tree):
        raise InputError(
            f"{what} need the labels and POS tags of the Penn Treebank, and this tree has others"
        )


def arcs_of(tree: Tree, *, for_clauses: bool = False) -> Arcs:
    """Convert an English tree to dependencies. Any other tree is an `InputError`.

    UD makes one clause of "the truth is that we won". With `for_clauses`, they stay two, and the
    result has its `gaps` even if there is no wh-phrase for one to take back.
    """
    if not is_english(tree):
        raise InputError(
            "Universal Dependencies and clauses need the labels and POS tags of the Penn Treebank, "
            "and this tree has others. The format `collins` gives unlabelled dependencies"
        )
    phrases, words = to_units(tree)
    root = phrases[0]
    has_functions = any(functions_of(bracket.label) for bracket in tree.brackets)
    for phrase in phrases:
        if not has_functions:
            roles.mark_times(phrase)
        roles.mark_subject(phrase)
    has_wh_phrase = any(phrase.label.startswith("WH") for phrase in phrases)
    gaps = find_gaps(tree) if has_wh_phrase or for_clauses else []
    fill_gaps(phrases, gaps)
    for step in _RESHAPING:
        for phrase in root.phrases_downwards():
            step(phrase)
    if for_clauses:
        for phrase in root.phrases_downwards():
            if phrase.label in ("S", "SBAR"):
                phrase.functions.discard(roles.COPULAR)
    arcs = Arcs(words, phrases, gaps)
    for phrase in reversed(list(root.phrases_downwards())):
        _attach_children(phrase, arcs)
    join_fixed_expressions(arcs)
    refine_relations(arcs)
    obey_constraints(arcs)
    attach_punctuation(arcs)
    return arcs


def _attach_children(phrase: Unit, arcs: Arcs) -> None:
    """Choose a phrase's head, and add an arc for each other child. Those below must be done."""
    _cut_circles(phrase)
    phrase.head = head = _head_of(phrase)
    for child in phrase.children:
        if child is not head:
            governor, relation = child.link or (head, "")
            relation = relation or _relation(phrase, child)
            arcs.attach(child.head_word.position, governor.head_word.position, relation)
    if phrase.label == "UCP" and head.children:  # unlike conjuncts play the part of the first
        phrase.label = head.label


def _cut_circles(phrase: Unit) -> None:
    """Drop one link from each circle of links among a phrase's children.

    Two rules can link sisters to each other, and then no word would reach the root.
    """
    settled: set[Unit] = set()
    for child in phrase.children:
        passed = set()
        while child.link and child not in settled:
            passed.add(child)
            if child.link[0] in passed:
                child.link = None
            else:
                child = child.link[0]
        settled |= passed


def _head_of(phrase: Unit) -> Unit:
    """Return the child that `tables/heads.txt` picks, or else the first that could be a head."""
    parts = phrase.content or phrase.children
    head, earliest = parts[0], math.inf  # the line of the earliest rule that holds for a child
    for part in parts if len(parts) > 1 else ():
        for rule in rules_for("heads", phrase.label, names_of(part)):
            wins = rule.line < earliest or (rule.line == earliest and rule.result == "last")
            if wins and rule.holds(phrase, part):
                head, earliest = part, rule.line
    return head


def _relation(phrase: Unit, child: Unit) -> str:
    """Return the relation that `tables/relations.txt` gives a child, or else `dep`."""
    if child.is_punctuation:
        return "punct"
    for rule in rules_for("relations", phrase.label, names_of(child)):
        if rule.holds(phrase, child):
            return rule.result
    return "dep"
