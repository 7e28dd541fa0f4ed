"""Each bracket of a tree with its children, as a grammar sees them."""

from itertools import repeat
from typing import NamedTuple

from sapar_allen.decoding.counts import CLOSING, OPENING
from sapar_allen.decoding.grammar import Costs
from sapar_allen.trees.nested import parents
from sapar_allen.trees.tree import Bracket, Tree


class Family(NamedTuple):
    """One bracket of a tree, with its children and the family of the bracket above it."""

    bracket: Bracket
    parent: "Family | None"
    children: list[Bracket | int]  # a word is its position
    names: list[str]  # the children's labels and tags, between the opening and the closing

    def has_cost(self, costs: Costs) -> bool:
        """Say if the phrase pays for any two neighbours among its children."""
        pairs = zip(repeat(self.bracket.label), self.names, self.names[1:])
        return any(map(costs.__getitem__, pairs))


def families_of(tree: Tree) -> list[Family]:
    """Return the family of each of a tree's brackets, in order of opening."""
    families = [Family(tree.brackets[0], None, [], [OPENING])]
    of_brackets, of_words = parents(tree)
    for position, number in enumerate(of_words):
        while len(families) <= number:
            bracket = tree.brackets[len(families)]
            parent = families[of_brackets[len(families)]]
            parent.children.append(bracket)
            parent.names.append(bracket.label)
            families.append(Family(bracket, parent, [], [OPENING + parent.bracket.label]))
        families[number].children.append(position)
        families[number].names.append(tree.tags[position])
    for family in families:
        family.names.append(CLOSING)
    return families
