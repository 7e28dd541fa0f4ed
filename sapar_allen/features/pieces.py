"""A pretrained encoder's tokenizer, applied word by word, in a form that fits in one file."""

import json
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeVar

import tokenizers

MAX_PIECES_PER_WORD = 16
_MAX_CHARACTERS = 200
_CACHED_WORDS = 2**15
_Items = TypeVar("_Items", str, list[int])


class Framed(NamedTuple):
    """A sentence's pieces, and where its two edges and its words start and end among them.

    Attributes:
        pieces: The ids of the pieces, between the tokenizer's prefix and suffix.
        firsts: The place of the first piece of the opening edge, of each word, and of the closing
            edge.
        lasts: The place of the last piece of each of those.
    """

    pieces: list[int]
    firsts: list[int]
    lasts: list[int]


class Window(NamedTuple):
    """A stretch of pieces that an encoder reads at once, when a sentence is too long for it.

    Attributes:
        read: The pieces that it reads, among all the pieces.
        kept: Those whose states are kept, among the window's own.
    """

    read: slice
    kept: slice


class WordPieces:
    """Splits each word, on its own, into the pieces that a pretrained encoder knows.

    Args:
        saved: The `tokenizer` in its JSON form, the ids of the `prefix` and `suffix` that go around
            a sentence, the id for an `unknown` word, and the `special` ids, which no text may give.
            If it has `left_out`, those ids are dropped from each word.
    """

    def __init__(self, saved: dict) -> None:
        self.prefix: list[int] = saved["prefix"]
        self.suffix: list[int] = saved["suffix"]
        self._unknown: int = saved["unknown"]
        self._special = frozenset(saved["special"])
        self._left_out = frozenset(saved.get("left_out", ()))
        self._tokenizer = tokenizers.Tokenizer.from_str(json.dumps(saved["tokenizer"]))
        self._cache: dict[str, list[int]] = {}

    def of(self, word: str) -> list[int]:
        """Return the ids of a word's pieces, at least one. A very long word loses its middle."""
        pieces = self._cache.get(word)
        if pieces is None:
            if len(self._cache) >= _CACHED_WORDS:
                self._cache.clear()
            text = shortened(word)
            pieces = self._encode(text)
            if not self._special.isdisjoint(pieces):  # a user's "[SEP]" is text
                pieces = self._encode(" ".join(text))
            pieces = _both_ends(pieces, MAX_PIECES_PER_WORD) or [self._unknown]
            self._cache[word] = pieces
        return pieces

    def framed(self, words: Iterable[str], spaces: Sequence[bool] | None = None) -> Framed:
        """Return a sentence's pieces between the prefix and the suffix, with its words' places.

        A tokenizer with no prefix has its last piece stand for the opening edge. `spaces`
        matters only to a tokenizer that reads whole sentences.
        """
        pieces = list(self.prefix)
        firsts, lasts = [], []
        for word in words:
            firsts.append(len(pieces))
            pieces += self.of(word)
            lasts.append(len(pieces) - 1)
        end = len(pieces)
        pieces += self.suffix
        start = 0 if self.prefix else len(pieces) - 1
        return Framed(pieces, [start, *firsts, end], [start, *lasts, end])

    def starts_in(self, text: str) -> list[int]:
        """Return where the pieces of a whole text start, as the encoder was trained to cut it."""
        encoded = self._tokenizer.encode(text, add_special_tokens=False)
        return [start for start, end in encoded.offsets if start < end]

    def _encode(self, text: str) -> list[int]:
        # Byte-level tokenizers, such as RoBERTa's, know the start of a word by its space.
        pieces = self._tokenizer.encode(f" {text}", add_special_tokens=False).ids
        return [piece for piece in pieces if piece not in self._left_out]


def overlapping_windows(length: int, room: int) -> list[Window]:
    """Return the windows that cover `length` pieces, for an encoder that has `room` for so many.

    Windows overlap by half. A piece's state is kept from the one whose middle is nearest.
    """
    room = min(length, room)
    starts = [*range(0, length - room, max(1, room // 2)), length - room]
    middles_of_overlaps = ((earlier + later + room) // 2 for earlier, later in pairwise(starts))
    handovers = [0, *middles_of_overlaps, length]
    return [
        Window(slice(start, start + room), slice(first - start, last - start))
        for start, (first, last) in zip(starts, pairwise(handovers), strict=True)
    ]


def shortened(word: str) -> str:
    """Return as much of a word as any encoder gets to see."""
    return _both_ends(word, _MAX_CHARACTERS)


def _both_ends(items: _Items, limit: int) -> _Items:
    """Return at most `limit` characters or pieces, by leaving out the middle."""
    if len(items) <= limit:
        return items
    return items[: limit // 2] + items[-limit // 2 :]
