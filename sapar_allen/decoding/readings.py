"""A sentence's readings: its best trees that differ in structure."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from sapar_allen.decoding.differences import Shape, difference
from sapar_allen.trees.tree import Tree

MOST_TRIED = 1000  # trees
LEAST_SHARE = 2e-4  # of the best tree's probability
_MOST_ADDED_COST = 5.0  # of odd children and unlikely tags, over what the best tree pays


class Reading(NamedTuple):
    """One way to understand a sentence: a tree, its probability, and what sets it apart."""

    tree: Tree
    probability: float
    difference: str | None  # from the first reading


def readings_among(
    ranked: Iterator[tuple[Tree, float]],
    wanted: int,
    tagged: Callable[[Tree], tuple[Tree, float]],
) -> list[Reading]:
    """Return the best tree, and then each later one that differs from all the readings before it.

    A model gives any nonsense some probability, so the grammar may charge a reading little more
    than it does the best tree.

    Args:
        ranked: The best tree, and then the trees to try, each with its log probability.
        wanted: The most readings to return.
        tagged: Gives a tree its tags, and says what the grammar charges for it.
    """
    first, log_probability = next(ranked)
    readings = [Reading(first, _probability(log_probability), None)]
    shapes = [Shape(first)]
    _, first_cost = tagged(first)
    most_cost = first_cost + _MOST_ADDED_COST
    for candidate, log_probability in ranked:
        if len(readings) == wanted:
            break
        tree, cost = tagged(candidate)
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
