"""Whether two trees over the same words are two readings, and how to say where they differ.

A tree that only lacks a bracket, or has a spare one, is the same reading. The treebank shows an
attachment or a conjunction's reach by one more bracket, though, so such a bracket counts. So does
a phrase that is two phrases in the other tree, and a clause with no verb after a verb.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product

from sapar_allen.trees.labels import with_article
from sapar_allen.trees.nested import parents
from sapar_allen.trees.tree import Bracket, Tree

_CONJUNCTION = "CC"
_NOUN_PHRASES = ("NP", "WHNP")


class Shape:
    """A tree, with what comparing it takes.

    Attributes:
        brackets: Its brackets below the root.
        spans: The start and end of each of those.
    """

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.brackets = set(tree.brackets[1:])
        self.spans = {bracket[1:] for bracket in self.brackets}

    @cached_property
    def groupings(self) -> dict[Bracket, Bracket | None]:
        """The brackets that join a modifier to a phrase of their own kind, or are conjuncts.

        The first kind come with their last child. So do small clauses, which count among them.
        """
        brackets, tags = self.tree.brackets, self.tree.tags
        found: dict[Bracket, Bracket | None] = {}
        of_brackets, of_words = parents(self.tree)
        conjunctions = {(k, of_words[k]) for k, tag in enumerate(tags) if tag == _CONJUNCTION}
        coordinated = {parent for _, parent in conjunctions}
        with_own_kind = set()  # as their first child
        for child, parent in zip(brackets[1:], of_brackets[1:], strict=True):
            above = brackets[parent]
            if above in with_own_kind and (above.label in _NOUN_PHRASES or parent in coordinated):
                found[above] = child
            elif (child.label, child.start) == (above.label, above.start):
                with_own_kind.add(above)
            is_conjunct = {(child.start - 1, parent), (child.end, parent)} & conjunctions
            if is_conjunct and child.label == above.label and child.end - child.start > 1:
                found.setdefault(child, None)
        return found | dict(_small_clauses(self.tree, of_brackets))


def _small_clauses(tree: Tree, of_brackets: Sequence[int]) -> Iterator[tuple[Bracket, Bracket]]:
    """Yield each verbless clause in a verb phrase, as in `saw [him with it]`, and its predicate.

    Without its bracket, the predicate would belong to the verb.
    """
    children = defaultdict(list)
    for child, parent in zip(tree.brackets[1:], of_brackets[1:], strict=True):
        children[parent].append(child)
    for number, parts in children.items():
        clause = tree.brackets[number]
        if clause.label != "S" or tree.brackets[of_brackets[number]].label != "VP":
            continue
        if len(parts) == 2 and parts[0].label == "NP" and parts[1].label != "VP":
            yield clause, parts[1]


def difference(new: Shape, old: Shape) -> str | None:
    """Say in words where `new` differs from `old`. Return None if it is the same reading."""
    return next(_differences(new, old), None)


def _differences(new: Shape, old: Shape) -> Iterator[str]:
    """Yield a sentence for each difference in structure, the most telling kinds first."""
    gained = _brackets_only_in(new, old)
    lost = _brackets_only_in(old, new)

    def quoted(bracket: Bracket) -> str:
        return f"“{' '.join(new.tree.words[bracket.start : bracket.end])}”"

    for ours, theirs in product(reversed(gained), lost):
        kind, other = with_article(ours.label), with_article(theirs.label)
        if ours[1:] == theirs[1:]:
            yield f"{quoted(ours)} is {kind}, and not {other}."
        elif _cross(ours, theirs):
            yield f"{quoted(ours)} is {kind}, and {quoted(theirs)} is no phrase."
    for first, second in _halves(wholes=gained, parts=lost):
        yield f"{quoted(first)} and {quoted(second)} are one phrase."
    for first, second in _halves(wholes=lost, parts=gained):
        yield f"{quoted(first)} and {quoted(second)} are two phrases."
    for ours in gained:
        if ours[1:] not in old.spans and ours in new.groupings:
            last = new.groupings[ours]
            part = f", so {quoted(last)} belongs to the words just before it" if last else ""
            yield f"{quoted(ours)} is {with_article(ours.label)}{part}."
    for theirs in lost:
        if theirs[1:] not in new.spans and theirs in old.groupings:
            last = old.groupings[theirs]
            part = f", so {quoted(last)} belongs to a larger one" if last else ""
            yield f"{quoted(theirs)} is no phrase{part}."


def _brackets_only_in(shape: Shape, other: Shape) -> list[Bracket]:
    """Return the brackets that one tree has and the other lacks, the narrowest first."""
    return sorted(shape.brackets - other.brackets, key=lambda one: (one.end - one.start, one))


def _halves(wholes: list[Bracket], parts: list[Bracket]) -> Iterator[tuple[Bracket, Bracket]]:
    """Yield the pairs of parts that together cover a whole, as a verb's two objects may."""
    spans = {whole[1:] for whole in wholes}
    for first, second in product(parts, repeat=2):
        if first.end == second.start and (first.start, second.end) in spans:
            yield first, second


def _cross(first: Bracket, second: Bracket) -> bool:
    """Say if two brackets overlap, with neither inside the other."""
    left, right = sorted((first[1:], second[1:]))
    return left[0] < right[0] < left[1] < right[1]
