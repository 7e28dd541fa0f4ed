"""What every format gives: passages of prose, which know where they stand."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple


class Passage(NamedTuple):
    """A paragraph, a heading, an item or a cell. No sentence crosses its ends."""

    text: str
    numbers: Sequence[tuple[int, int]]  # offsets in `text`, with the line or page that starts there
    # For markup: where each character starts and ends in the text as it was saved.
    starts: Sequence[int] = ()
    ends: Sequence[int] = ()
    problem: str = ""  # why a part of the document could not be read

    def number_at(self, offset: int) -> int:
        return self.numbers[bisect_right(self.numbers, offset, key=lambda pair: pair[0]) - 1][1]
