"""A text as the splitter reads it: in lower case, with single spaces and each letter's kind."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy
from numpy import ndarray

from sapar_allen.features.spelling import OPTIONAL_SIGNS
from sapar_allen.patterns import lazy_regex

# A character is of the first kind that fits. So a script that was never seen still has a kind.
_KINDS = [
    lazy_regex(f"(?V1){pattern}")
    for pattern in (
        r"[\s\u200b]",
        r"[\p{M}\u200c\u200d\p{Emoji_Modifier}]",
        r"\p{Han}",
        r"\p{Hiragana}",
        r"[\p{Katakana}ー]",
        r"[\p{Line_Break=Complex_Context}&&\p{L}]",  # Thai, Lao, Khmer and Burmese have no spaces
        r"[\p{Arabic}&&\p{L}]",
        r"[\p{Hebrew}&&\p{L}]",
        r"\p{Lu}",
        r"\p{Ll}",
        r"\p{L}",
        r"\p{N}",
        r"[.]",
        r"[\p{Sentence_Terminal}…]",
        r"\p{Pd}",
        r"['’]",
        r"[\p{Ps}\p{Pi}]",
        r"[\p{Pe}\p{Pf}]",
        r"\p{P}",
        r"(?s:.)",
    )
]
SPACE, COMBINING, UNSPACED, DIGIT, FULL_STOP, STOP = 0, 1, 5, 11, 12, 13
_UNSEEN = lazy_regex(r"(?![\s\u200b-\u200d])[\p{Cf}\p{Cc}]")
_LONE_SIGN = lazy_regex(rf"(?<=(?:^|[\s\u200b])[\p{{Cf}}\p{{Cc}}]*){OPTIONAL_SIGNS.pattern}")
# Chinese and Japanese are wrapped at any character, so a line break among them is no space.
_WRAP = lazy_regex(
    r"(?<=[\p{Han}\p{Hiragana}\p{Katakana}ー])\r?\n(?=[\p{Han}\p{Hiragana}\p{Katakana}ー])"
)


class Letters(NamedTuple):
    """The characters of a text that count, with one space for each run of white space.

    Attributes:
        text: Those characters, as they were typed.
        codes: The code of each in lower case. All digits have one code.
        kinds: The number of each one's kind.
        places: Where each stands in the typed text.
    """

    text: str
    codes: ndarray
    kinds: ndarray
    places: ndarray

    def gaps(self) -> ndarray:
        """Return the positions of the characters at which a word could start, but for the first."""
        could_start = (self.kinds != SPACE) & (self.kinds != COMBINING)
        could_start[1:] &= self.codes[:-1] != ord("\u200d")  # which joins emoji
        return could_start[1:].nonzero()[0] + 1


def letters_of(text: str) -> Letters:
    """Return a text's letters. It may have none."""
    table = numpy.array(list(map(_code_and_kind, text)), numpy.int64).reshape(-1, 2)
    for wrap in _WRAP.finditer(text):
        table[wrap.start() : wrap.end()] = -1
    for sign in _LONE_SIGN.finditer(text):  # no word before it would keep it
        table[sign.start()] = ord(sign[0]), len(_KINDS) - 1
    (places,) = (table[:, 1] >= 0).nonzero()
    is_space = table[places, 1] == SPACE
    is_repeated = is_space & numpy.append(True, is_space)[:-1]
    places = places[~is_repeated]
    if len(places) and table[places[-1], 1] == SPACE:
        places = places[:-1]
    codes, kinds = table[places].T
    kept = "".join(text[place] for place in places.tolist())
    return Letters(re.sub(r"[\s\u200b]", " ", kept), codes, kinds, places)


@lru_cache(maxsize=2**16)
def _code_and_kind(character: str) -> tuple[int, int]:
    """Return a character's code and kind, or -1 for both if it does not count."""
    if _UNSEEN.match(character) or OPTIONAL_SIGNS.match(character):
        return -1, -1
    kind = next(kind for kind, pattern in enumerate(_KINDS) if pattern.match(character))
    plain = {SPACE: " ", DIGIT: "0"}.get(kind, character.lower()[0].replace("’", "'"))
    return ord(plain), kind
