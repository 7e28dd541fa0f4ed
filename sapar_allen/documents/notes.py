"""Tell the raised number of a note, which is no prose, from an exponent."""

import re

NUMBERS = r"\[?\d{1,3}(?:[,–-] ?\d{1,3})*\]?"
_BEFORE_A_NOTE = re.compile(r"""(?:[.,;:!?"”’]|[^\W\d]\)|[^\W\d]{3})$""")


def is_note_mark(before: str, raised: str) -> bool:
    """Say if raised text is the number of a note, by the text `before` it.

    It is one after punctuation or a word of three letters or more, and so not in x² or 10³.
    """
    return bool(re.fullmatch(NUMBERS, raised.strip()) and _BEFORE_A_NOTE.search(before[-3:]))
