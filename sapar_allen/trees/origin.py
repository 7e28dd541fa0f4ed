"""The text that a tree was made from."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from sapar_allen.trees.escapes import unescaped


class Origin(NamedTuple):
    """A sentence, and where it stands. All offsets count in its document."""

    text: str
    offsets: Sequence[tuple[int, int]]  # of each word
    start_char: int = 0  # of `text`
    id: Any = None
    row: int | None = None  # in its table

    @classmethod
    def of_leaves(cls, leaves: Iterable[str]) -> "Origin":
        """A treebank has no text, so its words are joined by spaces."""
        words = list(map(unescaped, leaves))
        starts = accumulate((len(word) + 1 for word in words), initial=0)
        offsets = [(start, start + len(word)) for start, word in zip(starts, words, strict=False)]
        return cls(" ".join(words), offsets)

    def characters(self, start: int, end: int) -> tuple[int, int]:
        """Return where words[start:end] start and end."""
        return self.offsets[start][0], self.offsets[end - 1][1]

    def between(self, start_char: int, end_char: int) -> str:
        return self.text[start_char - self.start_char : end_char - self.start_char]

    def text_of(self, start: int, end: int) -> str:
        return self.between(*self.characters(start, end))
