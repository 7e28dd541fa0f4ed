"""A sentence's readings: its best trees that differ in structure."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from sapar_allen.decoding.differences import Shape, difference
from sapar_allen.trees.tree import Tree

_FEWEST_TRIED, _MOST_TRIED, _TRIED_FOR_A_WORD = 80, 1000, 8  # trees
LEAST_SHARE = 2e-4  # of the best tree's probability
_MOST_ADDED_COST = 5.0  # of odd children and unlikely tags, over what the best tree pays


class Reading(NamedTuple):
    """One way to understand a sentence: a tree, its probability, and what sets it apart."""

    tree: Tree
    probability: float
    difference: str | None  # from the first reading


def trees_to_try(words: int) -> int:
    """Return how many of its best trees are searched for the readings of a sentence.

    A short sentence has few places to differ in, so its later trees are mostly nonsense.
    """
    return min(_MOST_TRIED, max(_FEWEST_TRIED, _TRIED_FOR_A_WORD * words))


def readings_among(
    ranked: Iterator[tuple[Tree, float]],
    wanted: int,
    tagged: Callable[[Tree, float], tuple[Tree, float]],
) -> list[Reading]:
    """Return the best tree, and then each later one that differs from all the readings before it.

    A model gives any nonsense some probability, so the grammar may charge a reading little more
    than it does the best tree.

    Args:
        ranked: The best tree, and then the trees to try, each with its log probability.
        wanted: The most readings to return.
        tagged: Gives a tree its tags, and says what the grammar charges for it, up to a limit.
    """
    first, log_probability = next(ranked)
    readings = [Reading(first, _probability(log_probability), None)]
    shapes = [Shape(first)]
    _, first_cost = tagged(first, math.inf)
    most_cost = first_cost + _MOST_ADDED_COST
    while len(readings) < wanted and (following := next(ranked, None)):
        candidate, log_probability = following
        tree, cost = tagged(candidate, most_cost)
        if cost > most_cost:
            continue
        shape = Shape(tree)
        if all(difference(shape, better) for better in shapes):
            words = difference(shape, shapes[0])
            readings.append(Reading(tree, _probability(log_probability), words))
            shapes.append(shape)
    return readings


def _probability(log_probability: float) -> float:
    return min(1.0, math.exp(log_probability))
