"""Tell the raised number of a note, which is no prose, from an exponent."""

import re

from sapar_allen.documents.sieve import NOTE_MARKS, Sieve
from sapar_allen.patterns import lazy_re

NUMBERS = r"\[?\d{1,3}(?:[,–-] ?\d{1,3})*\]?"
_BEFORE_A_NOTE = lazy_re(r"""(?:[.,;:!?"”’%。，]|[^\W\d]\)|[^\W\d]{3}|\d{4}\)?|,\d{3})$""")
_BEFORE_A_POWER = lazy_re(
    r"(?:\b(?:sin|cos|tan|log|\w*met(?:re|er)s?|feet|inch(?:es)?|miles?|sec)|[+−*/^][^()]*\))$"
)
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def is_note_mark(before: str, raised: str) -> bool:
    """Say if raised text is the number of a note, by the text `before` it.

    It is one after punctuation, a long number, or a word of three letters or more, and so not in
    x² or 10³. Nor is it one in sin², metres³ or (a+b)².
    """
    if raised in ("2", "3") and _BEFORE_A_POWER.search(before[-12:]):
        return False
    return bool(re.fullmatch(NUMBERS, raised.strip()) and _BEFORE_A_NOTE.search(before[-5:]))


def as_raised(raised: str) -> str:
    """Return raised text with its digits in their raised form, so that 10³ is never 103."""
    return raised.translate(_SUPERSCRIPTS)


def read_raised(before: str, raised: str, sieve: Sieve) -> str:
    """Return raised text as it is read after `before`. A note's number is left out."""
    if is_note_mark(before, raised):
        sieve.leave_out(NOTE_MARKS, raised)
        return ""
    return as_raised(raised)
