"""What every format gives: passages of prose, which know where they stand."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple


class Passage(NamedTuple):
    """A paragraph, a heading, an item or a cell. No sentence crosses its ends.

    Attributes:
        text: Its prose, with no markup.
        numbers: Offsets in `text`, each with the line, paragraph or page that starts there.
        starts: For markup, where each character starts in the text as it was saved.
        ends: Where each ends there.
        problem: Why a part of the document could not be read. It then has no text.
    """

    text: str
    numbers: Sequence[tuple[int, int]]
    starts: Sequence[int] = ()
    ends: Sequence[int] = ()
    problem: str = ""

    def number_at(self, offset: int) -> int:
        """Return the number of the line, paragraph or page that holds `text[offset]`."""
        place = bisect_right(self.numbers, offset, key=lambda pair: pair[0]) - 1
        _, number = self.numbers[place]
        return number
