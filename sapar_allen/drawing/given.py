"""Drawings of stored trees, and of trees in Python: `sapar_allen.draw`."""

import logging
from collections.abc import Iterable, Iterator
from typing import Any

from sapar_allen.inputs.trees import documents_in, stored_trees
from sapar_allen.corpora.datapath import DataPath
from sapar_allen.corpora.treebank import Treebank
from sapar_allen.drawing.documents import KINDS, PICTURES, STYLES, caption, chosen, document
from sapar_allen.drawing.drawing import Drawing
from sapar_allen.errors import InputError
from sapar_allen.failures import Failures
from sapar_allen.parsing.result import Result
from sapar_allen.trees.syntax import Trees

logger = logging.getLogger(__name__)


def draw(
    trees: Trees, format: str = "svg", *, style: str = "treebank", traces: bool = False
) -> Any:
    """Draw what `search` takes: as a string of `svg`, `html`, `latex` or `text`, or as bytes."""
    for name, known in ((format, KINDS), (style, STYLES)):
        if name not in known:
            raise InputError(f"{name!r} is none of {', '.join(known)}")
    failures, treebank = Failures(), Treebank(function_tags=True, as_typed=True, traces=traces)
    documents = documents_in(trees, treebank, failures)
    drawings: Iterator[Drawing]
    drawings = (Drawing(subject.tree) for one in documents for subject in one.trees if subject)
    drawings = map(Drawing.as_textbook, drawings) if style == "textbook" else drawings
    pieces = list(document(drawings, format, failures, gold=False, notes=False))
    failures.raise_if_any()
    return pieces[0] if format in PICTURES else "".join(pieces)


def stored_drawings(
    data_path: str, treebank: Treebank, only: Iterable[int], failures: Failures
) -> Iterator[Drawing]:
    """`only` has the numbers of the sentences to draw, or none for all."""
    path = DataPath.parse(data_path)
    files = treebank.some_files(path)
    items = (item for file in files for item in stored_trees(file, path.split, treebank))
    for number, item in chosen(items, set(only), failures):
        if isinstance(item, Result):
            drawing = None if item.error else item.drawing()
            problem, is_lost = item.error, not item.is_blank
        else:
            drawing = Drawing(item.tree) if item.tree else None
            problem, is_lost = item.message, item.malformed
        if drawing:
            yield drawing._replace(caption=caption(item.where), number=number)
        elif is_lost:
            failures.add(str(problem))
        else:
            logger.warning("%s", problem)
