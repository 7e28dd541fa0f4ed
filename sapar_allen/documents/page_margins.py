"""Take out what a PDF prints in its margins: running heads, and numbers of pages and lines."""

import re
from collections import Counter
from collections.abc import Sequence

from sapar_allen.documents.paragraphs import STOP, PrintedLine
from sapar_allen.documents.sieve import MARGINS, Sieve

_PAGE_NUMBER = re.compile(r"(?i)[-–\s]*(page\s+)?(\d{1,4}|[ivx]{1,5})(\s*(of|/)\s*\d+)?[-–\s]*")
_LINE_NUMBERS = (re.compile(r"^\d{1,5}(?!\S)"), re.compile(r"(?<!\S)\d{1,5}$"))  # left, or right
_RUNS_ON = re.compile(r"\s*[a-z]\S*(\s+\D\S*){4}")  # a line from the middle of a sentence


def without_margins(pages: Sequence[list[PrintedLine]], sieve: Sieve) -> list[PrintedLine]:
    """Return the lines of all the pages, less what stands in their margins.

    A running head is near a page's edge, and is on many pages but for its numbers.
    """
    edges = list(map(_at_the_edges, pages))
    counts = Counter(outline for lines in edges for outline in set(map(_outline, lines)))
    often = min(5, max(2, len(pages) / 3))
    body = []
    for lines, at_the_edges in zip(pages, edges, strict=True):
        margins = {line for line in at_the_edges if counts[_outline(line)] >= often}
        margins |= {line for line in at_the_edges if _PAGE_NUMBER.fullmatch(line.text)}
        sieve.leave_out(MARGINS, " ".join(line.text for line in margins))
        lines = [line for line in lines if line not in margins]
        for pattern in _LINE_NUMBERS:
            lines = _without_line_numbers(lines, pattern, sieve)
        body += lines
    return body


def _at_the_edges(lines: Sequence[PrintedLine]) -> list[PrintedLine]:
    """Return a page's highest and lowest lines, up to three of each, if a gap sets them apart."""
    found = []
    from_the_foot = sorted(lines, key=lambda line: line.level)
    for ordered in (from_the_foot, from_the_foot[::-1]):
        for count in range(1, min(4, len(ordered))):
            outer, inner = ordered[count - 1], ordered[count]
            if abs(outer.level - inner.level) > 1.7 * outer.size:
                found += ordered[:count]
                break
    return found


def _outline(line: PrintedLine) -> tuple[str, int]:
    """Return what a running head keeps from page to page: its text less numbers, and its level.

    A sentence or a table's row keeps its numbers, since those that differ in them are no heads.
    """
    has_words = len(re.findall(r"[^\W\d]", line.text)) > len(re.findall(r"\d", line.text))
    is_head = has_words and not STOP.search(line.text)
    return re.sub(r"\d+", "0", line.text) if is_head else line.text, round(line.level)


def _without_line_numbers(
    lines: list[PrintedLine], pattern: re.Pattern[str], sieve: Sieve
) -> list[PrintedLine]:
    """Return a page's lines less the numbers at one side, if those count the lines.

    Such numbers rise by one or by five. Unlike those of a list or a table, they interrupt
    sentences, or else stand alone in a long column.
    """
    numbers = {line: int(found[0]) for line in lines if (found := pattern.search(line.text))}
    seen = set(numbers.values())
    counted = [line for line, own in numbers.items() if seen & {own - 5, own - 1, own + 1, own + 5}]
    rests = {line: pattern.sub("", line.text).strip() for line in counted}
    interrupted = sum(bool(_RUNS_ON.match(rest)) for rest in rests.values())
    alone = sum(not rest for rest in rests.values())
    if not (len(rests) >= 3 and 4 * interrupted >= len(rests) or alone >= 15):
        return lines
    sieve.words[MARGINS] += len(rests)
    kept = (line._replace(text=rests.get(line, line.text)) for line in lines)
    return [line for line in kept if line.text]
