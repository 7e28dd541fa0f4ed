"""Cut a treebank file into records: runs of lines that hold whole trees, or one broken tree.

A tree ends where its brackets balance, however it is laid out. The layout only bounds the damage
when they do not, so that one bad tree never takes its neighbours with it.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

ROOT_LABELS = ("TOP", "ROOT", "S1", "VROOT")
_ROOT = re.compile(rf"\((?:\s*(?:\(|$)|(?:{'|'.join(ROOT_LABELS)})(?:[\s(]|$))", re.IGNORECASE)
_SENTENCE_TAG = re.compile(r"</?S[\s>]", re.IGNORECASE)
_SPACE = " \t\n\r\f\v"


class Record(NamedTuple):
    line: int  # of its first line, from 1
    text: str


class _Line(NamedTuple):
    number: int
    indent: int
    text: str
    depth: int  # brackets opened less brackets closed


def split_records(lines: Iterable[str]) -> Iterator[Record]:
    pending: list[_Line] = []
    depth = 0
    for number, raw in enumerate(lines, start=1):
        text = raw.strip(_SPACE)
        if not text or text.isspace():
            continue
        line = _Line(number, raw.index(text[0]), text, text.count("(") - text.count(")"))
        if pending and not _continues(pending, depth, line):
            yield from _finish(pending, depth)
            pending, depth = [], 0
        if not pending and _is_wrapping(text):
            continue
        pending.append(line)
        depth += line.depth
        if len(pending) == 1 and depth <= 0:
            yield _join(pending)
            pending, depth = [], 0
    yield from _finish(pending, depth)


def _is_wrapping(text: str) -> bool:
    """Whether a line outside any tree is Brown's banner, an ATB comment, or CTB's SGML."""
    if text.startswith("<") and text.endswith(">"):
        return not (_SENTENCE_TAG.match(text) and "(" in text)  # never drop a tree unseen
    return text.startswith(("*x*", ";;"))


def _continues(pending: list[_Line], depth: int, line: _Line) -> bool:
    if _SENTENCE_TAG.match(line.text):
        return False
    first, last = pending[0], pending[-1]
    indented = line.indent > first.indent
    if depth > 0:
        return indented or last.text == "(" or not _ROOT.match(line.text)
    # The tree has closed. If more of it follows, it closed too early, and the record is bad.
    follows = indented or (line.depth < 0 and last.indent <= first.indent)
    return follows and line.text[0] in "()" and not _ROOT.match(line.text)


def _finish(pending: list[_Line], depth: int) -> Iterator[Record]:
    """Yield the lines as one record or, if an unclosed tree has swallowed others, as several."""
    if depth > 0:
        chunks: list[list[_Line]] = []
        for line in pending:
            if not chunks or (line.indent <= pending[0].indent and line.text[0] == "("):
                chunks.append([])
            chunks[-1].append(line)
        # A chunk that closes more than it opens shows one tree laid out with no indentation.
        if all(sum(line.depth for line in chunk) >= 0 for chunk in chunks):
            yield from map(_join, chunks)
            return
    if pending:
        yield _join(pending)


def _join(lines: list[_Line]) -> Record:
    return Record(lines[0].number, " ".join(line.text for line in lines))
