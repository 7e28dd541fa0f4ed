"""The forms in which a model can read words. A reader's option `spelling` names one."""

from collections.abc import Callable

from sapar_allen.text.chinese import plain_chinese
from sapar_allen.trees.escapes import plain_text, unescaped, with_straight_quotes

SPELLINGS: dict[str, Callable[[str], str]] = {
    "plain": plain_text,
    "chinese": plain_chinese,
    "straight_quotes": with_straight_quotes,
    "typed": unescaped,
}
