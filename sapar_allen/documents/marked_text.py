"""Gather the prose of HTML or Markdown, with each character's place in the saved text."""

from array import array
from bisect import bisect_right

from sapar_allen.documents.passage import Passage
from sapar_allen.documents.sieve import CODE, Sieve
from sapar_allen.patterns import lazy_re

_LINE_END = lazy_re(r"\r*\n|\r")


class MarkedText:
    """Gathers passages piece by piece, as a reader of markup finds their prose.

    Attributes:
        saved: The whole text as it was saved, with its markup.
        sieve: Counts what is left out.
        passages: The passages that have been ended so far.
    """

    def __init__(self, saved: str, sieve: Sieve) -> None:
        self.saved = saved
        self.sieve = sieve
        self.passages: list[Passage] = []
        self._line_starts = [0, *(match.end() for match in _LINE_END.finditer(saved))]
        self._begin()

    def add(self, text: str, start: int, end: int, *, is_code: bool = False) -> None:
        """Add a piece to the present passage.

        `text` is how saved[start:end] reads, which for an entity or a tag is shorter. Each of its
        characters then has that whole stretch as its place.
        """
        line = self.line_at(start)
        if not self._numbers or self._numbers[-1][1] != line:
            self._numbers.append((len(self._starts), line))
        if len(text) == end - start:
            last = bisect_right(self._line_starts, end - 1)
            for number in range(line, last):
                offset = len(self._starts) + self._line_starts[number] - start
                self._numbers.append((offset, number + 1))
            self._starts.extend(range(start, end))
            self._ends.extend(range(start + 1, end + 1))
        else:
            self._starts.extend([start] * len(text))
            self._ends.extend([end] * len(text))
        self._parts.append(text)
        if text.strip() and not is_code:
            self._has_prose = True

    def end_passage(self) -> None:
        """End the present passage, and keep it if it has any prose.

        Code within a sentence is one of its words. Code that stands alone is left out.
        """
        if self._has_prose:
            text = "".join(self._parts)
            self.passages.append(Passage(text, self._numbers, self._starts, self._ends))
        else:
            self.sieve.leave_out(CODE, "".join(self._parts))
        if self._parts:
            self._begin()

    def add_problem(self, problem: str, offset: int) -> None:
        """End the present passage, and record why the text at `offset` could not be read."""
        self.end_passage()
        self.passages.append(Passage("", [(0, self.line_at(offset))], problem=problem))

    def last_words(self) -> str:
        """Return the last few pieces of the present passage, to show what a mark follows."""
        return "".join(self._parts[-3:])

    def line_at(self, offset: int) -> int:
        """Return the number of the line, from 1, that holds `saved[offset]`."""
        return bisect_right(self._line_starts, offset)

    def _begin(self) -> None:
        """Start an empty passage."""
        self._parts: list[str] = []
        self._numbers: list[tuple[int, int]] = []
        self._starts, self._ends = array("l"), array("l")
        self._has_prose = False
