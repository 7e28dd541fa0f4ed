"""The text that a tree was made from."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from sapar_allen.trees.escapes import unescaped


class Origin(NamedTuple):
    """A sentence, and where it stands. Its document may have markup, which `text` has not."""

    text: str
    offsets: Sequence[tuple[int, int]]  # of each word, in the document
    places: Sequence[tuple[int, int]]  # of each word, in `text`
    id: Any = None
    row: int | None = None  # in its table

    @classmethod
    def of_leaves(cls, leaves: Iterable[str]) -> "Origin":
        """A treebank has no text, so its words are joined by spaces."""
        words = list(map(unescaped, leaves))
        starts = accumulate((len(word) + 1 for word in words), initial=0)
        offsets = [(start, start + len(word)) for start, word in zip(starts, words, strict=False)]
        return cls(" ".join(words), offsets, offsets)

    def characters(self, start: int, end: int) -> tuple[int, int]:
        """Return where words[start:end] start and end."""
        return self.offsets[start][0], self.offsets[end - 1][1]

    def text_of(self, start: int, end: int) -> str:
        return self.text[self.places[start][0] : self.places[end - 1][1]]
