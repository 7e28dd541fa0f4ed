"""The arrows that lead from each gap of a tree to the phrase that it stands for."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from sapar_allen.drawing.marks import MISSING
from sapar_allen.trees.empty import empty_elements
from sapar_allen.trees.tree import Bracket, Tree

LANE = 12  # pixels between two arrows that run side by side
_HEAD = 5


class Arrow(NamedTuple):
    """An arrow below a tree's words.

    Attributes:
        leaf: The position of the gap among the words.
        number: The number of its antecedent's bracket.
        antecedent: That bracket.
        lane: The row in which it runs, from 1. A shorter arrow runs above a longer one.
    """

    leaf: int
    number: int
    antecedent: Bracket
    lane: int


def arrows_of(tree: Tree) -> list[Arrow]:
    """Return an arrow for each empty element that has an antecedent."""
    links = [(one.leaf, one.antecedent_number) for one in empty_elements(tree)]
    stretches = []
    for leaf, number in links:
        if number is not None:
            _, start, end = tree.brackets[number]
            stretches.append((sorted((leaf, (start + end - 1) // 2)), leaf, number))
    taken = [0] * len(tree.words)  # the lanes under each word
    arrows = []
    for (first, last), leaf, number in sorted(stretches, key=lambda one: one[0][1] - one[0][0]):
        lane = max(taken[first : last + 1]) + 1
        taken[first : last + 1] = [lane] * (last + 1 - first)
        arrows.append(Arrow(leaf, number, tree.brackets[number], lane))
    return arrows


def height_of(arrows: Sequence[Arrow]) -> int:
    """Return the room that some arrows take below the words, in pixels."""
    return max((LANE * (arrow.lane + 1) for arrow in arrows), default=0)


def svg_arrows(
    arrows: Sequence[Arrow], edges: Sequence[float], y_of: Callable[[int], int], floor: int
) -> Iterator[str]:
    """Yield an SVG path for each arrow. It ends in a head, at a bar under the antecedent.

    Args:
        edges: The x at which each word's column starts, and at which the last one ends.
        y_of: Gives the baseline of the word at a position.
        floor: The baseline of the lowest word.
    """
    for leaf, _, (_, start, end), lane in arrows:
        source = (edges[leaf] + edges[leaf + 1]) / 2
        left, right = sorted((edges[start], edges[end]))
        target = (left + right) / 2
        top = max(map(y_of, range(start, end))) + 7
        line = f"M{source:.1f} {y_of(leaf) + 7}V{floor + 7 + LANE * lane}H{target:.1f}V{top}"
        head = f"m-{_HEAD} {_HEAD + 2}l{_HEAD} -{_HEAD + 2}l{_HEAD} {_HEAD + 2}"
        bar = f"M{left + 5:.1f} {top}H{right - 5:.1f}"
        yield f'<path class="arrow" d="{line}{head}{bar}" fill="none" stroke="{MISSING}"/>'
