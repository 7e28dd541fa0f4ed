"""From the lines of pages to paragraphs, without running heads, page numbers and code."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from sapar_allen.documents.passage import Passage

_PAGE_NUMBER = re.compile(r"(?i)[-–\s]*(page\s+)?(\d+|[ivx]{1,5})(\s*(of|/)\s*\d+)?[-–\s]*")
_BULLET = re.compile(r"[•◦▪‣●○■\uf000-\uf0ff]\s*")
_STOP = re.compile(r"""[.?!:。？！]["'”’)]*$""")
_OTHER_SIZE = 0.07  # as a share of a line's height
_WIDER_SPACING = 1.2  # times the usual distance between lines
_APART = 1.1  # likewise
_SLACK = 2  # heights of a line, by which the estimate of a word's width may be wrong


class PrintedLine(NamedTuple):
    """A line of text as it is printed on a page, or one cell of it in a table.

    Attributes:
        text: Its words, with one space between two.
        page: The number of its page, from 1.
        left: Where it starts, from the page's left edge. All lengths are in the page's own unit.
        right: Where it ends.
        bottom: How far it stands above the foot of the page.
        height: The height of its letters.
        is_code: Whether all of it is in a typewriter's font.
        is_cell: Whether wide gaps part it from other text in the same row.
    """

    text: str
    page: int
    left: float
    right: float
    bottom: float
    height: float
    is_code: bool = False
    is_cell: bool = False


def paragraphs_of(pages: Sequence[Sequence[PrintedLine]]) -> list[Passage]:
    """Join the lines of a document's pages into paragraphs, which can run from page to page."""
    spacing = _usual_spacing(pages)
    usual_height = median(line.height for lines in pages for line in lines for _ in line.text[::10])
    paragraphs: list[list[PrintedLine]] = []
    margins: dict[PrintedLine, float] = {}
    for lines in _body(pages, spacing):
        earlier, margins = margins, _right_margins(lines)
        for line in lines:
            if line is lines[0]:
                # A paragraph goes on from the page before, past that page's footnotes.
                candidates = paragraphs[-10:]
                least = (1 - _OTHER_SIZE) * min(line.height, usual_height)
            else:
                candidates = paragraphs[-1:]
                least = 0
            last = next((one for one in reversed(candidates) if one[-1].height >= least), None)
            margin = last and (margins.get(last[-1]) or earlier.get(last[-1]))
            if (
                last
                and margin
                and _same_size(last[-1], line)
                and _goes_on(last[-1], line, margin, spacing)
            ):
                last.append(line)
            else:
                paragraphs.append([line])
    pairs = zip(paragraphs, [*paragraphs[1:], *paragraphs[-1:]], strict=True)
    return [_passage(one) for one, after in pairs if not _numbers_a_note(one, after, usual_height)]


def _numbers_a_note(
    lines: Sequence[PrintedLine], after: Sequence[PrintedLine], usual_height: float
) -> bool:
    """Say if a paragraph is only a footnote's number: digits alone, with small print after them."""
    is_small = after[0].height < (1 - _OTHER_SIZE) * usual_height
    return is_small and len(lines) == 1 and lines[0].text.isdigit()


def _usual_spacing(pages: Sequence[Sequence[PrintedLine]]) -> float:
    """Return the distance between the lines of a sentence, in heights of a line."""
    steps = Counter(
        round((above.bottom - line.bottom) / line.height, 1)
        for lines in pages
        for above, line in pairwise(lines)
        if line.text[0].islower() and above.bottom > line.bottom and line.height > 0
    )
    return steps.most_common(1)[0][0] if steps else 1.2


def _body(pages: Sequence[Sequence[PrintedLine]], spacing: float) -> Iterator[list[PrintedLine]]:
    """Yield each page's lines, less page numbers, running heads and code.

    A running head stands apart at a page's edge, and is on many pages but for its numbers. If most
    lines are in a typewriter's font, they are prose and stay.
    """
    edges = [list(_at_the_edges(lines, spacing)) for lines in pages]
    counts = Counter(key for lines in edges for key in set(map(_outline, lines)))
    lines_of_code = sum(line.is_code for lines in pages for line in lines)
    is_typescript = 2 * lines_of_code > sum(map(len, pages))
    for lines, at_the_edges in zip(pages, edges, strict=True):
        furniture = {line for line in at_the_edges if _PAGE_NUMBER.fullmatch(line.text)}
        furniture |= {line for line in lines if counts[_outline(line)] >= max(2, len(pages) / 3)}
        yield [one for one in lines if one not in furniture and (is_typescript or not one.is_code)]


def _at_the_edges(lines: Sequence[PrintedLine], spacing: float) -> Iterator[PrintedLine]:
    """Yield a page's lowest and highest lines, if they stand apart from the rest."""
    levels = sorted({round(line.bottom) for line in lines})
    if len(levels) < 2:
        return
    for edge, inner in ((levels[0], levels[1]), (levels[-1], levels[-2])):
        for line in lines:
            is_apart = abs(edge - inner) > _APART * min(spacing, 1.5) * line.height
            if round(line.bottom) == edge and is_apart:
                yield line


def _outline(line: PrintedLine) -> tuple[str, int]:
    """Return what a running head keeps from page to page: its text less numbers, and its level.

    A sentence keeps its numbers, since sentences that differ in one are no running head.
    """
    text = line.text if _STOP.search(line.text) else re.sub(r"\d+", "0", line.text)
    return text, round(line.bottom)


def _right_margins(lines: Sequence[PrintedLine]) -> dict[PrintedLine, float]:
    """Return where each line's column ends: where its neighbours that start near it do."""
    return {
        line: max(
            other.right
            for other in lines[max(0, place - 4) : place + 5]
            if abs(other.left - line.left) <= 4 * abs(line.height)
        )
        for place, line in enumerate(lines)
    }


def _same_size(above: PrintedLine, line: PrintedLine) -> bool:
    """Say if a line's print is as large as that above. One in lower case always passes."""
    return abs(above.height - line.height) <= _OTHER_SIZE * line.height or line.text[0].islower()


def _goes_on(above: PrintedLine, line: PrintedLine, margin: float, spacing: float) -> bool:
    """Say if a line goes on with the paragraph of the line above.

    Args:
        above: The last line of that paragraph.
        line: The line in question.
        margin: Where the column of `above` ends.
        spacing: The usual distance between lines, in heights of a line.
    """
    if _BULLET.match(line.text) or (line.is_cell and above.bottom - line.bottom < line.height / 2):
        return False
    if above.is_cell or line.is_cell:
        return line.text[0].islower() and not line.is_cell
    step = above.bottom - line.bottom if above.page == line.page else 0
    is_full = 2 * (above.right - above.left) > margin - above.left
    if line.text[0].islower() and is_full and not _STOP.search(above.text):
        return True
    # Had the next word fitted on the line above, the writer broke it. Chinese breaks anywhere.
    first = line.text.split()[0] if line.text[0] < "\u3000" else line.text[0]
    needed = (line.right - line.left) * (len(first) + 1) / len(line.text)
    had_room = above.right + needed + _SLACK * line.height < margin
    return not had_room and step <= _WIDER_SPACING * spacing * line.height


def _passage(lines: Sequence[PrintedLine]) -> Passage:
    """Join a paragraph's lines, less bullets, into one text.

    Only a broken word keeps its line end, by which it is known.
    """
    parts, numbers = [], []
    size = 0
    for line in lines:
        numbers.append((size, line.page))
        bullet = _BULLET.match(line.text)
        text = line.text[bullet.end() :] if bullet else line.text
        is_broken = re.search(r"\w[-‐\u00ad]$", text)
        parts.append(text + ("\n" if is_broken else " "))
        size += len(parts[-1])
    return Passage("".join(parts), numbers)
