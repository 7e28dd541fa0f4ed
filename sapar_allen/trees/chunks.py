"""Cut a treebank file into chunks: runs of lines that hold whole trees, or one broken tree.

A tree ends where its brackets balance, however it is laid out. The layout only bounds the damage
when they do not, so that one bad tree never takes its neighbours with it.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sapar_allen.patterns import lazy_re

ROOT_LABELS = ("TOP", "ROOT", "S1", "VROOT")
_ROOT = lazy_re(rf"\((?:\s*(?:\(|$)|(?:{'|'.join(ROOT_LABELS)})(?:[\s(]|$))", re.IGNORECASE)
_SENTENCE_TAG = lazy_re(r"</?S[\s>]", re.IGNORECASE)
_PHRASE = lazy_re(r"\([^()]*\([^\s()]+\s+[^\s()]+\s*\)")
_SPACE = " \t\n\r\f\v"


class Chunk(NamedTuple):
    """A run of lines that holds whole trees, or one broken tree, joined by spaces."""

    line: int  # of its first line, from 1
    text: str
    wrapped: bool  # it was on several lines


class _Line(NamedTuple):
    """A line that is not blank, with its text stripped and its indentation noted."""

    number: int
    indent: int
    text: str
    depth: int  # brackets opened less brackets closed


def split_chunks(lines: Iterable[str], *, one_a_line: bool = False) -> Iterator[Chunk]:
    """Yield the chunks of a file, without the banners, comments and SGML between its trees.

    Args:
        lines: All the file's lines, blank ones too, since they are counted.
        one_a_line: Says that the corpus never wraps a tree without indenting it.
    """
    pending: list[_Line] = []
    depth = 0
    in_block = False  # between <S> and </S>, which hold one chunk
    after_one_liner = False
    for number, raw in enumerate(lines, start=1):
        text = raw.strip(_SPACE)
        if not text or text.isspace():
            continue
        line = _Line(number, raw.index(text[0]), text, text.count("(") - text.count(")"))
        sentence_tag = _SENTENCE_TAG.match(text)
        expects_one_liner = one_a_line or after_one_liner
        ends_chunk = pending and (
            sentence_tag or not (in_block or _continues(pending, depth, line, expects_one_liner))
        )
        if ends_chunk:
            yield from _finish(pending, 0 if in_block else depth)
            after_one_liner = len(pending) == 1
            pending, depth = [], 0
        if depth <= 0 and _is_wrapping(text):
            if sentence_tag:
                in_block = not text.startswith("</")
            continue
        pending.append(line)
        depth += line.depth
        if len(pending) == 1 and depth <= 0 and not in_block:
            yield _join(pending)
            after_one_liner = True
            pending, depth = [], 0
    yield from _finish(pending, 0 if in_block else depth)


def _is_wrapping(text: str) -> bool:
    """Say if a line outside any tree is Brown's banner, an ATB comment, or CTB's SGML."""
    if text.startswith("<") and text.endswith(">"):
        return not _PHRASE.search(text)  # never drop a tree unseen
    return text.startswith(("*x*", ";;"))


def _continues(pending: list[_Line], depth: int, line: _Line, one_a_line: bool) -> bool:
    """Say if a line belongs to the same chunk as the pending ones, which leave `depth` open."""
    first, last = pending[0], pending[-1]
    indented = line.indent > first.indent
    if depth > 0:
        # Among trees with no root, a line that looks whole but for a `)` is not to be continued.
        looks_whole = one_a_line and first.text.endswith(")") and not _ROOT.match(first.text)
        if looks_whole and not indented and line.text[0] == "(":
            return False
        return indented or last.text == "(" or not _ROOT.match(line.text)
    # The tree has closed. If more of it follows, it closed too early, and the chunk is bad.
    follows = indented or (line.depth < 0 and last.indent <= first.indent)
    return follows and line.text[0] in "()" and not _ROOT.match(line.text)


def _finish(pending: list[_Line], depth: int) -> Iterator[Chunk]:
    """Yield the lines as one chunk or, if an unclosed tree has swallowed others, as several."""
    if depth > 0:
        parts: list[list[_Line]] = []
        for line in pending:
            if not parts or (line.indent <= pending[0].indent and line.text[0] == "("):
                parts.append([])
            parts[-1].append(line)
        # One tree laid out with no indentation begins with bare labels, or has a part that closes
        # more than it opens.
        bare_labels = len(parts[0]) == 1 and len(pending[0].text.split()) <= 2
        if not bare_labels and all(sum(line.depth for line in part) >= 0 for part in parts):
            yield from map(_join, parts)
            return
    if pending:
        yield _join(pending)


def _join(lines: list[_Line]) -> Chunk:
    return Chunk(lines[0].number, " ".join(line.text for line in lines), len(lines) > 1)
