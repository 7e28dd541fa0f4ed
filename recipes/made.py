"""The trees that rules make for one stage, of the kinds that the treebanks have too seldom."""

import random
from collections.abc import Callable
from itertools import islice

from informal import Informal
from questions import Questions
from rare_constructions import Constructions
from statements import Material

from sapar_allen.trees.tree import Tree

_TRIES = 60  # for each tree, since a rule fits only some statements
_LONGEST = 24  # words


def made_trees(material: Material, chance: random.Random) -> list[Tree]:
    """Return questions, commands and rare constructions that are made from statements."""
    if not material.statements:
        return []
    questions, others = Questions(material, chance), Constructions(material, chance)
    counts = {
        questions.yes_or_no: 100,
        questions.about_subject: 350,
        questions.about_predicate: 450,
        questions.about_reported_clause: 200,
        questions.about_circumstance: 120,
        questions.about_identity: 120,
        others.command: 300,
        others.gapping: 120,
        others.unlike_coordination: 100,
        others.quotation: 40,
        others.fronted_place: 40,
        others.fronted_negative: 40,
        others.inverted_condition: 25,
    }
    return _by_rules(counts)


def informal_trees(material: Material, chance: random.Random) -> list[Tree]:
    """Return trees of chat, posts and speech that are made from statements."""
    if not material.statements:
        return []
    informal = Informal(material, chance)
    counts = {
        informal.chat_word: 400,
        informal.decorated: 150,
        informal.restart: 250,
        informal.run_on: 120,
        informal.dropped_copula: 80,
    }
    return _by_rules(counts)


def _by_rules(counts: dict[Callable[[], Tree | None], int]) -> list[Tree]:
    """Return up to so many trees of each rule, no two of which have the same words."""
    trees: dict[tuple[str, ...], Tree] = {}
    for rule, count in counts.items():
        made = filter(None, (rule() for _ in range(_TRIES * count)))
        new = (tree for tree in made if len(tree.words) <= _LONGEST and tree.words not in trees)
        for tree in islice(new, count):
            trees[tree.words] = tree
    return list(trees.values())
