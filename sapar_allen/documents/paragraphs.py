"""Join a PDF's lines into paragraphs.

A line runs on into the next unless there is good evidence that it does not: two joined headings
cost little, and a shredded sentence costs much.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from sapar_allen.documents.passage import Passage
from sapar_allen.patterns import lazy_re

STOP = lazy_re(r"""[.?!:。？！]["'”’)]*$""")
_BULLET = lazy_re(r"[•◦▪‣●○■\uf000-\uf0ff]\s*")
_ITEM = lazy_re(r"(\d\d?)[.)] [A-Z]")
_CAPTION = lazy_re(r"(?i)(fig(ure|\.)|table|[图表]) ?\d+[.: ]")
_NUMBER = lazy_re(r"(?<!\S)[-$(]?\d[\d.,]*(?<![.,])[%)]?(?!\S)")
_NO_SPACES = lazy_re(r"[\u3000-\u9fff\uff00-\uffef]")  # Chinese and Japanese
_ENDS_OF_A_AND_I = ("fter", "lthough", "ll", "nd", "n", "s", "t", "f")  # as in "A fter" and "I t"
_LOOK_AHEAD = 30  # stretches, among which one that was interrupted can go on


class PrintedLine(NamedTuple):
    """A line as it is printed. Its lengths are in the page's own unit."""

    text: str
    page: int
    left: float  # where its first letter starts
    right: float  # where its last letter starts
    level: float  # its height on the page
    size: float  # of its print
    first_size: float  # of its first letter, which may be a drop cap


class _Stretch(NamedTuple):
    """Lines that plainly run on, one below another."""

    lines: list[PrintedLine]
    is_cut_off: bool  # its last line is full, and ends no sentence


def paragraphs_of(lines: Sequence[PrintedLine]) -> list[Passage]:
    """Return a document's paragraphs. One can run on past a column's end, notes, or a figure."""
    waiting = list(_stretches(list(_with_drop_caps_joined(lines))))[::-1]
    passages = []
    while waiting:
        paragraph, is_cut_off = waiting.pop()
        while is_cut_off and (place := _sequel(paragraph[-1], waiting[:-_LOOK_AHEAD:-1])):
            sequel, is_cut_off = waiting.pop(-place)
            paragraph += sequel
        passages.append(_passage(paragraph))
    return passages


def _with_drop_caps_joined(lines: Sequence[PrintedLine]) -> Iterator[PrintedLine]:
    """Yield the lines, with each large first letter joined to the rest of its word."""
    pairs = zip(lines, [*lines[1:], None], strict=False)
    for line, after in pairs:
        cap, _, rest = line.text.partition(" ")
        if len(cap) == 1 and cap.isupper():
            if after and not rest and line.size > 1.7 * after.size:
                line, rest = after._replace(first_size=line.size), after.text
                next(pairs)
            if rest and line.first_size > 1.7 * line.size:
                is_word = cap in "AI" and rest.split()[0].lower() not in _ENDS_OF_A_AND_I
                line = line._replace(text=f"{cap} {rest}" if is_word else cap + rest)
        yield line


def _stretches(lines: Sequence[PrintedLine]) -> Iterator[_Stretch]:
    """Cut the lines wherever a paragraph ends, or may be interrupted."""
    numbers = {line: int(found[1]) for line in lines if (found := _ITEM.match(line.text))}
    pairs = (pair for pair in pairwise(numbers) if numbers[pair[0]] + 1 == numbers[pair[1]])
    items = {line for pair in pairs for line in pair}  # of lists, whose numbers count up
    start = 0
    for place, (line, after) in enumerate(pairwise(lines)):
        near = [one for one in lines[max(0, place - 3) : place + 4] if one.page == line.page]
        has_stop = bool(STOP.search(line.text))
        steps = [above.level - below.level for above, below in pairwise(near)]
        usual_step = min((step for step in steps if step > 0.9 * line.size), default=line.size)
        step = line.level - after.level
        is_next = line.page == after.page and -line.size < step < 1.4 * usual_step
        is_short = step > line.size / 2 or not is_next
        is_short = is_short and _had_room(line, after, near)
        if after.text[0].islower():
            goes_on = is_next and not (has_stop and is_short)
        else:
            is_apart = _BULLET.match(after.text) or (_is_row(line) and _is_row(after))
            is_apart = is_apart or after in items
            goes_on = is_next and _same_size(line, after) and not (is_short or is_apart)
        if not goes_on:
            yield _Stretch(list(lines[start : place + 1]), not (has_stop or is_short))
            start = place + 1
    if lines:
        yield _Stretch(list(lines[start:]), is_cut_off=False)


def _sequel(last: PrintedLine, following: Sequence[_Stretch]) -> int:
    """Return the place, from 1, of the stretch that goes on from a cut-off line. 0 is none.

    It is the first in the same print that starts in lower case. Failing that, it is the first in
    that print, if it stands in another column.
    """
    likely = None
    for place, (lines, is_cut_off) in enumerate(following, start=1):
        first = lines[0]
        if not _same_size(last, first) or _CAPTION.match(first.text):
            continue
        if first.text[0].islower():
            return place
        if likely is None:
            is_elsewhere = first.page != last.page or first.level > last.level
            likely = (
                place if is_elsewhere and not (_is_row(last) or _BULLET.match(first.text)) else 0
            )
        if is_cut_off:  # what starts in lower case from here on is this one's
            break
    return likely or 0


def _had_room(line: PrintedLine, after: PrintedLine, near: Sequence[PrintedLine]) -> bool:
    """Say if the next line's first word would easily have fitted, so the writer broke the line."""
    margin = max(one.right for one in near if abs(one.left - line.left) <= 4 * line.size)
    letters = 2 if _NO_SPACES.match(after.text) else len(after.text.split()[0])
    return line.right + (0.6 * letters + 2) * line.size < margin


def _same_size(line: PrintedLine, other: PrintedLine) -> bool:
    return abs(line.size - other.size) <= 0.07 * line.size


def _is_row(line: PrintedLine) -> bool:
    """Say if a line looks like a table's row: it has numbers, and few words in lower case."""
    lower = sum(word[0].islower() for word in line.text.split())
    return len(_NUMBER.findall(line.text)) >= max(2, lower + 1)


def _passage(lines: Sequence[PrintedLine]) -> Passage:
    """Join a paragraph's lines, less bullets. A broken word keeps its line end, to be known by."""
    parts, numbers, size = [], [], 0
    for line in lines:
        numbers.append((size, line.page))
        text = _BULLET.sub("", line.text, 1) if _BULLET.match(line.text) else line.text
        if re.search(r"\w[-‐\u00ad]$", text):
            text += "\n"
        elif not (_NO_SPACES.match(text[-1:]) or re.search(r"\w[–—/]$", text)):
            text += " "
        parts.append(text)
        size += len(text)
    return Passage("".join(parts), numbers)
