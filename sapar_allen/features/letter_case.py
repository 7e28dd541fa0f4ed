"""A word's letter case, as an input for encoders that read only lower case."""

from functools import lru_cache

EDGE, NO_LETTERS, LOWER, TITLE, UPPER, MIXED = range(6)  # a sentence's edge is also the padding


@lru_cache(maxsize=2**15)
def case_of(word: str) -> int:
    """Return the number of a word's letter case. A lone capital, such as `I`, is `TITLE`."""
    if word.lower() == word.upper():
        return NO_LETTERS
    if word.islower():
        return LOWER
    if word.isupper() and len(word) > 1:
        return UPPER
    return TITLE if word[0].isupper() else MIXED
