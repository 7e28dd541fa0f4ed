"""Each bracket of a tree with its children, as a grammar sees them."""

from collections.abc import Sequence

from sapar_allen.decoding.counts import CLOSING, OPENING
from sapar_allen.decoding.grammar import Costs
from sapar_allen.trees.tree import Tree

# A phrase's label, its opening, and then its children: a phrase as its label, and a word as its
# position. A sentence's trees share most of their families, so each can be judged once.
Family = tuple


def families_of(tree: Tree) -> list[Family]:
    """Return the family of each of a tree's brackets, in order of opening."""
    label, position, end = tree.brackets[0]
    family: list = [label, OPENING]  # that of the innermost bracket that is open
    families = [family]
    enclosing: list[tuple[list, int]] = []  # the open ones above it, with their ends
    for label, start, own_end in tree.brackets[1:]:
        while end <= start:
            family += range(position, end)
            position = end
            family, end = enclosing.pop()
        family += range(position, start)
        family.append(label)
        enclosing.append((family, end))
        family, position, end = [label, OPENING + family[0]], start, own_end
        families.append(family)
    for still_open, its_end in [(family, end), *reversed(enclosing)]:
        still_open.extend(range(position, its_end))
        position = its_end
    return list(map(tuple, families))


def names_in(family: Family, tags: Sequence[str]) -> list[str]:
    """Return the labels and tags of a phrase's children, between the opening and the closing."""
    return [*(tags[child] if isinstance(child, int) else child for child in family[1:]), CLOSING]


def cost_of(family: Family, tags: Sequence[str], costs: Costs) -> float:
    """Return what a phrase pays for the neighbours among its children."""
    phrase, before, *children = family
    total = 0.0
    for child in children:
        name = tags[child] if isinstance(child, int) else child
        total += costs[phrase, before, name]
        before = name
    return total + costs[phrase, before, CLOSING]
