"""Take out what a PDF prints in its margins: running heads, and numbers of pages and lines."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from sapar_allen.documents.paragraphs import STOP, PrintedLine
from sapar_allen.documents.sieve import MARGINS, Sieve
from sapar_allen.patterns import lazy_re

_PAGE_NUMBER = lazy_re(r"(?i)[-–\s]*(?:page\s+)?(\d{1,6})(\s*(?:of|/)\s*\d+)?[-–\s]*|[ivx]{1,5}")
_LINE_NUMBERS = (lazy_re(r"^\d{1,5}(?!\S)"), lazy_re(r"(?<!\S)\d{1,5}$"))  # left, or right
_RUNS_ON = lazy_re(r"[a-z]\S*(\s+\D\S*){4}")  # a line from the middle of a sentence

_Outline = tuple[str, int, int]


def without_margins(pages: Sequence[list[PrintedLine]], sieve: Sieve) -> list[PrintedLine]:
    """Return the lines of all the pages, less what stands in their margins.

    A running head is near a page's edge, and is the same on many pages but for the page's number.
    """
    edges = list(map(_at_the_edges, pages))
    counts = Counter(one for lines in edges for line in lines for one in _outlines(line))
    often = min(5, max(2, len(pages) / 3))
    body = []
    for lines, at_the_edges in zip(pages, edges, strict=True):
        margins = set()
        for line in at_the_edges:
            repeats = max(counts[outline] for outline in _outlines(line))
            number = _PAGE_NUMBER.fullmatch(line.text)
            is_page_number = number and (repeats > 1 or number[1] in (None, str(line.page)))
            if is_page_number or repeats >= often:
                margins.add(line)
        sieve.leave_out(MARGINS, " ".join(line.text for line in margins))
        lines = [line for line in lines if line not in margins]
        for pattern in _LINE_NUMBERS:
            lines = _without_line_numbers(lines, pattern, sieve)
        body += lines
    return body


def _at_the_edges(lines: Sequence[PrintedLine]) -> set[PrintedLine]:
    """Return a page's highest and lowest lines, up to three of each, if a gap sets them apart."""
    found: set[PrintedLine] = set()
    from_the_foot = sorted(lines, key=lambda line: line.level)
    for ordered in (from_the_foot, from_the_foot[::-1]):
        for count in range(1, min(4, len(ordered))):
            outer, inner = ordered[count - 1], ordered[count]
            if abs(outer.level - inner.level) > 1.7 * outer.size:
                found.update(ordered[:count])
                break
    return found


def _outlines(line: PrintedLine) -> Iterator[_Outline]:
    """Yield what a running head could keep from page to page, at the line's level.

    That is its text, or its text around a number and how far that is from the page's own.
    """
    level = round(line.level)
    yield line.text, level, 0
    for number in () if STOP.search(line.text) else re.finditer(r"\d{1,6}", line.text):
        rest = f"{line.text[: number.start()]}#{line.text[number.end() :]}"
        yield rest, level, int(number[0]) - line.page


def _without_line_numbers(
    lines: list[PrintedLine], pattern: re.Pattern[str], sieve: Sieve
) -> list[PrintedLine]:
    """Return a page's lines less the numbers at one side, if those count the lines.

    Such numbers rise by one or by five, down a page of sentences that run on past them.
    """
    numbers = [(line, int(found[0])) for line in lines if (found := pattern.search(line.text))]
    for step in (1, 5):
        seen = {number for _, number in numbers if number % step == 0}
        counted = {line for line, own in numbers if own in seen and seen & {own - step, own + step}}
        rests = (
            line._replace(text=pattern.sub("", line.text).strip()) if line in counted else line
            for line in lines
        )
        kept = [line for line in rests if line.text]
        runs_on = 4 * sum(bool(_RUNS_ON.match(line.text)) for line in kept) >= len(kept)
        has_sentences = any(re.search(r"[a-z][.?!]( |$)", line.text) for line in kept)
        if len(counted) >= max(3, 0.6 * len(kept) / step) and runs_on and has_sentences:
            sieve.words[MARGINS] += len(counted)
            return kept
    return lines
