"""Convert between a word as people write it and a word as it can stand in a tree."""

import re
import unicodedata
from functools import lru_cache

from sapar_allen.patterns import lazy_re
from sapar_allen.trees.broken_words import rejoined

_ESCAPES = {
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
    "-LCB-": "{",
    "-RCB-": "}",
    "-LAB-": "<",
    "-RAB-": ">",
    "-AMP-": "&",
    "-PLUS-": "+",
    "-MINUS-": "-",
    "-BSL-": "\\",
    "\\/": "/",
    "\\*": "*",
    **dict.fromkeys("’\x92", "'"),
    **dict.fromkeys("\u00ad\u200b\u2060\ufeff", ""),  # soft hyphen, and spaces of no width
}
_ESCAPE = lazy_re("|".join(map(re.escape, _ESCAPES)))
_WHOLE_WORDS = {
    **dict.fromkeys(("``", "''", "“", "”", "„", "«", "»"), '"'),
    **dict.fromkeys(("`", "‘", "‹", "›"), "'"),
    **dict.fromkeys(("–", "—"), "--"),
    "…": "...",
}
_LATIN = lazy_re("[A-Za-zﬀ-ﬆ]")
_TYPOGRAPHY = str.maketrans(
    {letter: unicodedata.normalize("NFKC", letter) for letter in "ﬀﬁﬂﬃﬄﬅﬆ"}
    | dict.fromkeys("\u200c\u200d\u200e\u200f\u202a\u202b\u202c", "")
    | dict.fromkeys("‐‑", "-")
)
FALSE_APOSTROPHES = "`´ʼ‘"  # what people type in the place of one
_FALSE = f"[{FALSE_APOSTROPHES}]"
# As in don`t, `s and O´Brien.
_FALSE_APOSTROPHE = lazy_re(
    rf"(?i)(?<=n){_FALSE}(?=t\b)|{_FALSE}(?=(?:s|m|d|re|ve|ll)$)|(?<=\bo){_FALSE}(?=[a-z]{{3}})"
)
# NLTK reads `\)` as an escape, and EVALB cannot read a space before `)`: hence the last backslash.
_UNWRITABLE = lazy_re(r"[()\s]|\\\Z")
_WRITTEN = {"(": "-LRB-", ")": "-RRB-", "\\": "-BSL-"}


@lru_cache(maxsize=2**15)
def plain_text(word: str) -> str:
    """Return what a model sees: no escapes or typography, and one spelling of quotes and dashes."""
    if word in _WHOLE_WORDS:
        return _WHOLE_WORDS[word]
    word = _ESCAPE.sub(lambda match: _ESCAPES[match[0]], rejoined(word))
    if not word.isascii() and _LATIN.search(word):  # in other scripts, these can carry meaning
        word = unicodedata.normalize("NFC", word.translate(_TYPOGRAPHY))
    return _FALSE_APOSTROPHE.sub("'", word)


def with_straight_quotes(word: str) -> str:
    """Undo a treebank's escapes, and give one spelling to a word that is a quote or a dash."""
    if word in _WHOLE_WORDS and word != "…":
        return _WHOLE_WORDS[word]
    if word == "’":
        return "'"
    return unescaped(word)


def unescaped(word: str) -> str:
    """Undo a treebank's escapes, and leave quotes and dashes as they are written."""
    return _ESCAPE.sub(lambda match: _ESCAPES[match[0]] if match[0].isascii() else match[0], word)


@lru_cache(maxsize=2**15)
def leaf_text(word: str) -> str:
    """Return the word in a form that every tree reader takes for one leaf."""
    return _UNWRITABLE.sub(lambda match: _WRITTEN.get(match[0], "_"), rejoined(word))
