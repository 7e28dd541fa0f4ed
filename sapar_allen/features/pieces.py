"""A pretrained encoder's tokenizer, applied word by word, in a form that fits in one file."""

import json
from collections.abc import Iterable
from itertools import pairwise
from typing import Any, NamedTuple

import tokenizers

MAX_PIECES_PER_WORD = 16
_MAX_CHARACTERS = 200
_CACHED_WORDS = 2**15


class Framed(NamedTuple):
    """A sentence's pieces, and where its two edges and its words start and end among them."""

    pieces: list[int]
    firsts: list[int]
    lasts: list[int]


class Window(NamedTuple):
    read: slice  # of all the pieces
    kept: slice  # of the window's own


class WordPieces:
    def __init__(self, saved: dict) -> None:
        self.prefix: list[int] = saved["prefix"]
        self.suffix: list[int] = saved["suffix"]
        self._unknown: int = saved["unknown"]
        self._special = frozenset(saved["special"])
        self._tokenizer = tokenizers.Tokenizer.from_str(json.dumps(saved["tokenizer"]))
        self._cache: dict[str, list[int]] = {}

    def of(self, word: str) -> list[int]:
        """Return at least one piece. A very long word loses its middle."""
        pieces = self._cache.get(word)
        if pieces is None:
            if len(self._cache) >= _CACHED_WORDS:
                self._cache.clear()
            text = shortened(word)
            pieces = self._encode(text)
            if not self._special.isdisjoint(pieces):  # a user's "[SEP]" is text
                pieces = self._encode(" ".join(text))
            pieces = self._cache[word] = _both_ends(pieces, MAX_PIECES_PER_WORD) or [self._unknown]
        return pieces

    def framed(self, words: Iterable[str]) -> Framed:
        pieces, firsts, lasts = list(self.prefix), [], []
        for word in words:
            firsts.append(len(pieces))
            pieces += self.of(word)
            lasts.append(len(pieces) - 1)
        end = len(pieces)
        pieces += self.suffix
        start = 0 if self.prefix else len(pieces) - 1
        return Framed(pieces, [start, *firsts, end], [start, *lasts, end])

    def _encode(self, text: str) -> list[int]:
        # Byte-level tokenizers, such as RoBERTa's, know the start of a word by its space.
        return self._tokenizer.encode(f" {text}", add_special_tokens=False).ids


def overlapping_windows(length: int, room: int) -> list[Window]:
    """Windows overlap by half. A piece's state is kept from the one whose middle is nearest."""
    room = min(length, room)
    starts = [*range(0, length - room, max(1, room // 2)), length - room]
    handovers = [0, *((a + b + room) // 2 for a, b in pairwise(starts)), length]
    return [
        Window(slice(start, start + room), slice(first - start, last - start))
        for start, (first, last) in zip(starts, pairwise(handovers), strict=True)
    ]


def shortened(word: str) -> str:
    """Return as much of a word as any encoder gets to see."""
    return _both_ends(word, _MAX_CHARACTERS)


def _both_ends(items: Any, limit: int) -> Any:
    return items if len(items) <= limit else items[: limit // 2] + items[-limit // 2 :]
