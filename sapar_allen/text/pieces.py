"""A pretrained encoder's tokenizer, applied word by word, in a form that fits in one file."""

import json
from typing import Any

import tokenizers

MAX_PIECES_PER_WORD = 16
_MAX_CHARACTERS = 200
_CACHED_WORDS = 2**15


class WordPieces:
    def __init__(self, description: str) -> None:
        saved = json.loads(description)
        self.prefix: list[int] = saved["prefix"]
        self.suffix: list[int] = saved["suffix"]
        self._unknown: int = saved["unknown"]
        self._special = frozenset(saved["special"])
        self._tokenizer = tokenizers.Tokenizer.from_str(json.dumps(saved["tokenizer"]))
        self._cache: dict[str, list[int]] = {}

    def of(self, word: str) -> list[int]:
        """Return at least one piece. A very long word loses its middle."""
        if word not in self._cache:
            if len(self._cache) >= _CACHED_WORDS:
                self._cache.clear()
            text = shortened(word)
            pieces = self._encode(text)
            if not self._special.isdisjoint(pieces):  # a user's "[SEP]" is text
                pieces = self._encode(" ".join(text))
            self._cache[word] = _both_ends(pieces, MAX_PIECES_PER_WORD) or [self._unknown]
        return self._cache[word]

    def _encode(self, text: str) -> list[int]:
        # Byte-level tokenizers, such as RoBERTa's, know the start of a word by its space.
        return self._tokenizer.encode(f" {text}", add_special_tokens=False).ids


def shortened(word: str) -> str:
    """Return as much of a word as any encoder gets to see."""
    return _both_ends(word, _MAX_CHARACTERS)


def _both_ends(items: Any, limit: int) -> Any:
    return items if len(items) <= limit else items[: limit // 2] + items[-limit // 2 :]
