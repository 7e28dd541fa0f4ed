"""Between a word as people write it and a word as it can stand in a tree."""

import re
from functools import lru_cache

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
    "’": "'",
    **dict.fromkeys("\u00ad\u200b\u2060\ufeff", ""),  # soft hyphen, and spaces of no width
}
_ESCAPE = re.compile("|".join(map(re.escape, _ESCAPES)))
_WHOLE_WORDS = {
    **dict.fromkeys(("``", "''", "“", "”", "„", "«", "»"), '"'),
    **dict.fromkeys(("`", "‘", "‹", "›"), "'"),
    **dict.fromkeys(("–", "—"), "--"),
    "…": "...",
}
# NLTK reads `\)` as an escape, and EVALB cannot read a space before `)`: hence the last backslash.
_UNWRITABLE = re.compile(r"[()\s]|\\\Z")
_WRITTEN = {"(": "-LRB-", ")": "-RRB-", "\\": "-BSL-"}


@lru_cache(maxsize=2**15)
def plain_text(word: str) -> str:
    """Return what a model sees: no treebank escapes, and one spelling of quotes and dashes."""
    return _WHOLE_WORDS.get(word) or _ESCAPE.sub(lambda match: _ESCAPES[match[0]], word)


def unescaped(word: str) -> str:
    """Undo a treebank's escapes, and leave quotes and dashes as they are written."""
    return _ESCAPE.sub(lambda match: _ESCAPES[match[0]] if match[0].isascii() else match[0], word)


@lru_cache(maxsize=2**15)
def leaf_text(word: str) -> str:
    """Return the word in a form that every tree reader takes for one leaf."""
    return _UNWRITABLE.sub(lambda match: _WRITTEN.get(match[0], "_"), word)
