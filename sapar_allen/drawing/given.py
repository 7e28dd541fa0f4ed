"""The one way from trees to a drawing, for `sapar_allen.draw`, `sapar draw` and notebooks."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from sapar_allen.corpora.treebank import Treebank
from sapar_allen.drawing.documents import KINDS, PICTURES, STYLES, document
from sapar_allen.drawing.drawing import Drawing
from sapar_allen.errors import InputError
from sapar_allen.failures import Failures
from sapar_allen.inputs.items import SentenceTree
from sapar_allen.inputs.trees import TreeItem, Trees, data_path_of, given_trees, stored_trees
from sapar_allen.searching.empty import with_traces
from sapar_allen.trees.empty import EMPTY_TAG, real_positions

logger = logging.getLogger(__name__)


def draw(
    trees: Trees, format: str = "svg", *, style: str = "treebank", traces: bool = False
) -> str | bytes:
    """Return a drawing of some trees: bytes for `png` and `pdf`, and otherwise a string.

    Several trees stand one below another, or in a PDF each on its own page. If there is no tree, or
    one cannot be read, an `InputError` is raised. [Drawing](../guides/drawing.md) shows each
    format.

    Args:
        trees: A data path, brackets, or trees, results, records or spaCy's sentences.
        format: `svg`, `html`, `latex`, `text` for a terminal, `png` or `pdf`. The last two need the
            extra `pictures`.
        style: `treebank`, or `textbook`, which has slanted lines, and no root or tags.
        traces: Whether to keep a treebank's empty elements, and to add those of an English parse.
    """
    for name, known in ((format, KINDS), (style, STYLES)):
        if name not in known:
            raise InputError(f"{name!r} is none of {', '.join(known)}")
    failures = Failures()
    treebank = Treebank(function_tags=True, as_typed=True, traces=traces)
    if (data_path := data_path_of(trees)) is not None:
        items = stored_trees(data_path, treebank)
    else:
        items = (item for item in given_trees(trees, treebank) if isinstance(item, SentenceTree))
    found = drawings_of(enumerate(items, start=1), failures, traces=traces)
    drawings: Iterator[Drawing] = (drawing._replace(caption="", number=0) for drawing in found)
    if style == "textbook":
        drawings = map(Drawing.as_textbook, drawings)
    pieces = list(document(drawings, format, failures, gold=False, notes=False))
    failures.raise_if_any()
    return pieces[0] if format in PICTURES else "".join(pieces)


def drawing_of(item: SentenceTree) -> Drawing:
    """Return a tree's drawing, with its words as they were given and its parser's notes."""
    if item.traced is None:
        return Drawing(replace(item.tree, words=tuple(item.sentence.words)), item.notes)
    tree, real = item.traced, real_positions(item.traced)
    typed, notes = iter(item.sentence.words), iter(item.notes)
    leaves = zip(tree.words, tree.tags, strict=True)
    words = [word if tag == EMPTY_TAG else next(typed) for word, tag in leaves]
    by_bracket = [
        next(notes, {}) if real[start] < real[end] else {} for _, start, end in tree.brackets[1:]
    ]
    return Drawing(replace(tree, words=tuple(words)), by_bracket)


def drawings_of(
    numbered: Iterable[tuple[int, TreeItem]], failures: Failures, *, traces: bool = False
) -> Iterator[Drawing]:
    """Yield each tree's drawing, with its number and a caption. Report what has no tree.

    With `traces`, a parse that came without its empty elements gains them.
    """
    for number, item in numbered:
        if isinstance(item, SentenceTree):
            caption = Path(item.sentence.source.where).name  # a shared page names no folders
            shown = with_traces(item) if traces and item.is_parsed else item
            yield drawing_of(shown)._replace(caption=caption, number=number)
        elif item.is_blank:
            logger.warning("%s", item.message)
        else:
            failures.add(item.message)
