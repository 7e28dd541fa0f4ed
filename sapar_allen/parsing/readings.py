"""A sentence's readings: its best trees that differ in structure."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from sapar_allen.parsing.tagging import TagScores, surprise
from sapar_allen.decoding.differences import Shape, difference
from sapar_allen.trees.grammar import grammar_for
from sapar_allen.trees.tree import Bracket, Tree

MOST_TRIED = 1000  # trees
LEAST_SHARE = 2e-4  # of the best tree's probability
MOST_SURPRISE = 7.0  # in logits


class Reading(NamedTuple):
    tree: Tree
    probability: float
    difference: str | None  # from the first reading


def readings_among(
    ranked: Iterable[tuple[Tree, float]], wanted: int, tags: TagScores | None
) -> list[Reading]:
    """Take trees with their log probabilities, best first. Each reading differs from all before.

    A model gives any nonsense some probability, so a tree may have no fault that the best has not,
    and no tag that the tagger all but rules out.
    """
    grammar = tags.grammar if tags else grammar_for(())
    faults: set[Bracket] = set()
    readings: list[Reading] = []
    shapes: list[Shape] = []
    least = -math.inf
    for tree, log_probability in ranked:
        least = max(least, log_probability + math.log(LEAST_SHARE))
        if log_probability < least:
            break
        shape, faults = Shape(tree), faults if shapes else grammar.faults(tree)
        if not all(difference(shape, better) for better in shapes):
            continue
        added = surprise(tree, tags) - surprise(shapes[0].tree, tags) if tags and shapes else 0
        if added <= MOST_SURPRISE and grammar.faults(tree) <= faults:
            words = difference(shape, shapes[0]) if shapes else None
            readings.append(Reading(tree, min(1.0, math.exp(log_probability)), words))
            shapes.append(shape)
        if len(readings) == wanted:
            break
    return readings
