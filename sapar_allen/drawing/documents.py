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
    """Return the pieces of a file that shows some trees. There must be at least one tree.

    Args:
        drawings: The trees.
        kind: One of the `KINDS`. The pieces are bytes for `PICTURES`, and otherwise strings.
        failures: Where a tree that is too large for a terminal is reported.
        gold: Whether a page's key must explain the colours of right, wrong and missing brackets.
        notes: Whether it must say that phrases have details.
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
    if kind == "svg":
        return [svg_document(list(drawings)), "\n"]
    return _texts(drawings, failures)


def chosen(
    items: Iterable[Item], numbers: Collection[int], failures: Failures
) -> Iterator[tuple[int, Item]]:
    """Yield the items that have these numbers, from 1, each after its number.

    With no numbers, all are yielded. A number past the end is reported to `failures`.
    """
    wanted = set(numbers)
    for number, item in enumerate(islice(items, max(wanted, default=None)), start=1):
        if number in wanted or not numbers:
            wanted.discard(number)
            yield number, item
    if wanted:
        failures.add(f"the input has no sentence {min(wanted)}")


def with_gold(drawings: Iterable[Drawing], trees: Iterable[Tree]) -> Iterator[Drawing]:
    """Give each drawing the gold tree that has its words, or a caption that says there is none.

    If several have them, the one whose number is nearest its own is taken.
    """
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
    """Yield each tree's drawing for a terminal, with a blank line between two."""
    for number, drawing in enumerate(drawings):
        separator = "\n" if number else ""
        try:
            yield separator + terminal_text(drawing)
        except InputError as error:
            failures.add(f"{drawing.caption}: {error}")
