"""The forms in which a model can read words. A reader's option `spelling` names one."""

import unicodedata
from collections.abc import Callable
from functools import lru_cache

from sapar_allen.patterns import lazy_re
from sapar_allen.text.chinese import plain_chinese
from sapar_allen.trees.escapes import plain_text, unescaped, with_straight_quotes

# Most text goes without these: the vowel signs of Arabic and Hebrew, and Arabic's long stroke.
OPTIONAL_SIGNS = lazy_re("[\u064b-\u0652\u0670\u0640\u0591-\u05bd\u05bf\u05c1\u05c2]")
_JOINT = lazy_re(r"(?<=[^_])_(?=[^_])")  # a tree writes a space within a word so


@lru_cache(maxsize=2**16)
def universal_text(word: str) -> str:
    """Return a word in its plain form, composed, and without optional vowel signs."""
    text = unicodedata.normalize("NFC", plain_text(word))
    return " ".join(_JOINT.sub(" ", OPTIONAL_SIGNS.sub("", text)).split()) or word


SPELLINGS: dict[str, Callable[[str], str]] = {
    "plain": plain_text,
    "chinese": plain_chinese,
    "straight_quotes": with_straight_quotes,
    "typed": unescaped,
    "universal": universal_text,
}
