"""The scores of empty elements, as Johnson (2002) defines them."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from sapar_allen.trees.empty import EmptyElement, empty_elements
from sapar_allen.trees.tree import Tree

ALL = "all"


class TraceScore(NamedTuple):
    """How well the empty elements of one kind were found. The last two fields are F1, in percent.

    Attributes:
        gold: How many the gold trees have.
        predicted: How many the predicted trees have.
        detection: An element is right if its kind, its label and its place among the words are.
        linking: It must also have an antecedent over the right words, or rightly have none.
    """

    gold: int
    predicted: int
    detection: float
    linking: float


def trace_scores(pairs: Iterable[tuple[Tree, Tree | None]]) -> dict[str, TraceScore]:
    """Return the scores of `all` the elements, and of each kind, such as `NP *T*`, commonest first.

    Each pair has a gold tree, and the predicted one over the same words or None.
    """
    gold, predicted, detected, linked = (Counter[str]() for _ in range(4))
    for gold_tree, tree in pairs:
        wanted, found = empty_elements(gold_tree), empty_elements(tree) if tree else []
        gold.update(map(_name, wanted))
        predicted.update(map(_name, found))
        for counts, item in ((detected, _place), (linked, _link)):
            matched = Counter(map(item, wanted)) & Counter(map(item, found))
            counts.update(name for name, *_ in matched.elements())
    names = sorted(gold | predicted, key=lambda name: (-gold[name], name))
    for counts in (gold, predicted, detected, linked):
        counts[ALL] = counts.total()
    scores = {}
    for name in (ALL, *names):
        size = max(1, gold[name] + predicted[name])
        f1s = 200 * detected[name] / size, 200 * linked[name] / size
        scores[name] = TraceScore(gold[name], predicted[name], *f1s)
    return scores


def _name(element: EmptyElement) -> str:
    return f"{element.label} {element.kind}".strip()


def _place(element: EmptyElement) -> tuple[str, object]:
    return _name(element), element.position


def _link(element: EmptyElement) -> tuple[str, object]:
    return _name(element), (element.position, element.antecedent and element.antecedent[1:])
