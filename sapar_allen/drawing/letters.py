"""Users' words as they are shown: how wide, which way round, and with nothing that acts."""

import unicodedata
from collections import Counter
from collections.abc import Iterable

from sapar_allen.patterns import lazy_re

# Control characters, which a terminal obeys and XML forbids, and those that turn text around.
_ACTIVE = lazy_re("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def inert(text: str) -> str:
    """Return a text with U+FFFD for each character that could act on a terminal or a page."""
    return _ACTIVE.sub("\ufffd", text)


def columns(text: str) -> int:
    """Return a text's width in a monospaced font. A wide letter takes 2, and an accent none."""
    return sum(
        2 if unicodedata.east_asian_width(letter) in "WF" else 1
        for letter in text
        if unicodedata.category(letter) not in ("Mn", "Me", "Cf")
    )


def runs_leftwards(words: Iterable[str]) -> bool:
    """Say if more of the letters are written from right to left than from left to right."""
    kinds = Counter(unicodedata.bidirectional(letter) for word in words for letter in word)
    return kinds["R"] + kinds["AL"] > kinds["L"]
