"""Drawings of many trees: where they come from, their gold trees, and the text that they make."""

import logging
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice
from typing import Any, TypeVar

from sapar_allen.drawing.drawing import Drawing, terminal_text
from sapar_allen.drawing.latex import latex_trees
from sapar_allen.drawing.page import html_page
from sapar_allen.drawing.pictures import picture
from sapar_allen.drawing.svg import svg_document
from sapar_allen.errors import InputError
from sapar_allen.failures import Failures
from sapar_allen.trees.constraints import is_partial
from sapar_allen.trees.escapes import plain_text
from sapar_allen.trees.tree import Tree

logger = logging.getLogger(__name__)

Item = TypeVar("Item")
KINDS = ("text", "svg", "html", "latex", "png", "pdf")
PICTURES = ("png", "pdf")
STYLES = ("treebank", "textbook")


def document(
    drawings: Iterator[Drawing], kind: str, failures: Failures, *, gold: bool, notes: bool
) -> Iterable[Any]:
    """Return the pieces of one of the `KINDS`, which for `PICTURES` are bytes.

    The flags say what a page's key must explain.
    """
    first = list(islice(drawings, 1))
    if not first:
        raise InputError("there is no tree to draw")
    drawings = chain(first, drawings)
    if kind in PICTURES:
        return [picture(list(drawings), kind)]
    if kind == "latex":
        return latex_trees(drawings)
    if kind == "html":
        return html_page(drawings, gold=gold, notes=notes)
    return [svg_document(list(drawings)), "\n"] if kind == "svg" else _texts(drawings, failures)


def chosen(
    items: Iterable[Item], numbers: Collection[int], failures: Failures
) -> Iterator[tuple[int, Item]]:
    """Yield the items with these numbers, from 1, or all if there are no numbers."""
    wanted = set(numbers)
    for number, item in enumerate(islice(items, max(wanted, default=None)), start=1):
        if number in wanted or not numbers:
            wanted.discard(number)
            yield number, item
    if wanted:
        failures.add(f"the input has no sentence {min(wanted)}")


def with_gold(drawings: Iterable[Drawing], trees: Iterable[Tree]) -> Iterator[Drawing]:
    """Pair trees by their words, and a repeated sentence by its place."""
    golds: dict[tuple[str, ...], dict[int, Tree]] = {}
    for number, tree in enumerate(trees, start=1):
        if not is_partial(tree):
            golds.setdefault(tuple(map(plain_text, tree.words)), {})[number] = tree
    for drawing in drawings:
        if same := golds.get(tuple(map(plain_text, drawing.tree.words))):
            _, nearest = min((abs(number - drawing.number), number) for number in same)
            yield drawing._replace(gold=same[nearest])
        else:
            logger.warning("%s: no gold tree has these words", drawing.caption)
            yield drawing._replace(caption=f"{drawing.caption} (no gold tree)")


def _texts(drawings: Iterable[Drawing], failures: Failures) -> Iterator[str]:
    for number, drawing in enumerate(drawings):
        try:
            yield "\n" * bool(number) + terminal_text(drawing)
        except InputError as error:
            failures.add(f"{drawing.caption}: {error}")
