"""A tree with its gaps written in, as the Penn Treebank has them."""

from collections.abc import Sequence

from sapar_allen.traces.nodes import Gap, Node
from sapar_allen.trees.empty import EMPTY_TAG
from sapar_allen.trees.tree import Bracket, Tree


def with_gaps(tree: Tree, gaps: Sequence[Gap]) -> Tree:
    """Return a tree with an empty element for each of its gaps, and indices on what they link."""
    if not gaps:
        return tree
    in_order = sorted(gaps, key=_order)
    indices = _indices(in_order)
    labels = [label for label, *_ in tree.brackets]
    for antecedent, index in indices.items():
        if isinstance(antecedent, Node):
            labels[antecedent.number] += f"-{index}"

    # Each phrase moves on by the gaps before it, and grows by those within it.
    starts = [bracket.start for bracket in tree.brackets]
    ends = [bracket.end for bracket in tree.brackets]
    words, tags = list(tree.words), list(tree.tags)
    empty_phrases = []
    added = 0
    for gap in in_order:
        place = gap.position + added
        leaves = ["0"] if gap.has_complementiser else []
        leaves.append(f"{gap.kind}-{indices[gap.antecedent]}" if gap.antecedent else gap.kind)
        words[place:place] = leaves
        tags[place:place] = [EMPTY_TAG] * len(leaves)
        added += len(leaves)
        _make_room(tree, gap, len(leaves), starts, ends)
        label = gap.label + "-SBJ" * gap.is_subject
        if gap.has_complementiser:
            empty_phrases.append(Bracket("SBAR", place, place + 2))
        if label:
            label += f"-{indices[gap]}" if gap in indices else ""
            empty_phrases.append(Bracket(label, place + len(leaves) - 1, place + len(leaves)))
    brackets = [*map(Bracket, labels, starts, ends), *empty_phrases]
    brackets.sort(key=lambda bracket: (bracket.start, -bracket.end))
    return Tree(tuple(words), tuple(tags), tuple(brackets))


def _order(gap: Gap) -> tuple[int, int, int]:
    """Sort the gaps at one position: those in phrases that end there, the innermost first."""
    if gap.position == gap.parent.end:
        return gap.position, 0, -gap.parent.number
    return gap.position, 1, gap.parent.number


def _indices(gaps: Sequence[Gap]) -> dict[Node | Gap | None, int]:
    """Number the antecedents from 1, from left to right."""
    antecedents = dict.fromkeys(gap.antecedent for gap in gaps if gap.antecedent)
    in_order = sorted(
        antecedents, key=lambda one: one.start if isinstance(one, Node) else one.position
    )
    return {antecedent: index for index, antecedent in enumerate(in_order, start=1)}


def _make_room(tree: Tree, gap: Gap, size: int, starts: list[int], ends: list[int]) -> None:
    """Move the bounds of the phrases after a gap, and the ends of those that hold it."""
    position, parent = gap.position, gap.parent
    for number, (_, start, end) in enumerate(tree.brackets):
        if number <= parent.number and start <= parent.start and parent.end <= end:
            ends[number] += size
        elif start >= position:
            starts[number] += size
            ends[number] += size
