"""A tokenizer applied to a whole sentence, which is how benepar's models were trained."""

import json
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise
from weakref import WeakValueDictionary

from sapar_allen.features.pieces import Framed, WordPieces, shortened

_CLITICS = ("'", "'s", "'ll", "'re", "'d", "'m", "'ve", "n't")
_in_use: WeakValueDictionary[int, WordPieces] = WeakValueDictionary()


def load_pieces(description: str) -> WordPieces:
    """Build a tokenizer from its saved JSON. One that has a `spacing` reads whole sentences.

    A model and its splitter get the same one, since a large tokenizer takes much memory.
    """
    key = hash(description)
    pieces = _in_use.get(key)
    if pieces is None:
        saved = json.loads(description)
        pieces = _in_use[key] = SentencePieces(saved) if "spacing" in saved else WordPieces(saved)
    return pieces


class SentencePieces(WordPieces):
    """Splits a whole sentence into pieces at once, and gives each word one piece to stand for it.

    The saved `spacing` says what stands between words: `spaces`, `nothing`, or `guessed` spaces.
    """

    def __init__(self, saved: dict) -> None:
        super().__init__(saved)
        self._spacing = saved["spacing"]

    def framed(self, words: Iterable[str], spaces: Sequence[bool] | None = None) -> Framed:
        """Return a sentence's pieces. Each word's one piece counts as its first and its last.

        `spaces` says if a space follows each word. Without it, the saved `spacing` decides.
        """
        words = list(map(shortened, words))
        body, lasts = self._pieces_of(words, spaces)
        if not self._special.isdisjoint(body):  # a user's "[SEP]" is text
            body, lasts = self._pieces_of(list(map(self._as_text, words)), spaces)
        places = [0, *(len(self.prefix) + last for last in lasts), len(self.prefix) + len(body)]
        return Framed([*self.prefix, *body, *self.suffix], places, places)

    def _pieces_of(
        self, words: list[str], spaces: Sequence[bool] | None
    ) -> tuple[list[int], list[int]]:
        """Return the pieces of the joined words, and the place of the piece for each word.

        A word takes the last piece that ends within it, or else the one that reaches past it.
        """
        if spaces is None:
            spaces = [self._has_space(before, word) for before, word in pairwise(words)]
        text, bounds = "", []
        for word, follows_space in zip(words, [False, *spaces], strict=False):
            if follows_space:
                text += " "
            bounds.append((len(text), len(text) + len(word)))
            text += word
        encoded = self._tokenizer.encode(text, add_special_tokens=False)
        body = encoded.ids or [self._unknown]
        ends = [end for _, end in encoded.offsets]
        lasts = [
            max(bisect_right(ends, end) - 1, bisect_right(ends, start)) for start, end in bounds
        ]
        return body, [min(last, len(body) - 1) for last in lasts]

    def _has_space(self, before: str, word: str) -> bool:
        """Say if a space goes between two words when they are joined into a text."""
        if self._spacing != "guessed":
            return self._spacing == "spaces"
        leans_back = word[0] in "%.,!?:;" or word.lower() in _CLITICS
        leans_back = leans_back or (word.startswith("-") and not word.startswith("--"))
        leans_on = before[-1] in "$#" or (before.endswith("-") and not before.endswith("--"))
        return not (leans_back or leans_on or (before.lower(), word.lower()) == ("can", "not"))

    def _as_text(self, word: str) -> str:
        """Return a word, spelt out with spaces if it would otherwise give a special piece."""
        return word if self._special.isdisjoint(self._encode(word)) else " ".join(word)
