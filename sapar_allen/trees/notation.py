"""The bracket notation itself: from a text to the words, tags and phrases of each of its trees."""

import re
from collections.abc import Callable
from typing import NamedTuple

from sapar_allen.errors import InputError
from sapar_allen.files.lines import is_undecodable
from sapar_allen.patterns import lazy_re
from sapar_allen.process import option_name

# A leaf, an opening bracket with its label, a closing bracket, or a stray word. Only ASCII white
# space separates, and a backslash escapes nothing: both occur in real words.
_TOKEN = lazy_re(r"\(\s*([^\s()]+)\s+([^\s()]+)\s*\)|(\()\s*([^\s()]*)|(\))|([^\s()]+)", re.ASCII)


class TreeParts(NamedTuple):
    """What the brackets of one tree say."""

    words: list[str]
    tags: list[str]
    phrases: list[tuple[str, int, int]]  # each one's label, start and end, in order of opening


def read_brackets(
    text: str, *, holds_bare_words: Callable[[str], bool], allow_surplus: bool = False
) -> list[TreeParts]:
    """Return the parts of each tree in a text, or raise an `InputError` that says what is wrong.

    Args:
        text: Any number of trees in round brackets.
        holds_bare_words: Says if a phrase with this label may hold words that have no tags.
        allow_surplus: Lets closing brackets trail the last tree.
    """
    if is_undecodable(text):
        raise InputError(f"bytes that do not fit the encoding. Check {option_name('encoding')}")
    trees = []
    words, tags, phrases = tree = TreeParts([], [], [])
    still_open: list[int] = []  # the numbers of the phrases
    has_surplus = False
    for tag, word, opening, label, closing, stray in _TOKEN.findall(text):
        if closing and not still_open and allow_surplus:
            has_surplus = True
            continue
        if has_surplus or (closing and not still_open):
            raise InputError("a ')' too many")
        if tag:
            words.append(word)
            tags.append(tag)
        elif opening:
            still_open.append(len(phrases))
            phrases.append((label, len(words), len(words)))
        elif closing:
            number = still_open.pop()
            phrases[number] = (*phrases[number][:2], len(words))
        elif still_open and "\0" not in stray and holds_bare_words(phrases[still_open[-1]][0]):
            words.append(stray)
            tags.append("")
        else:
            raise InputError(_why_stray(stray, text, is_inside=bool(still_open)))
        if not still_open:
            trees.append(tree)
            words, tags, phrases = tree = TreeParts([], [], [])
    if still_open:
        raise InputError(f"the tree that begins here lacks {len(still_open)} ')'")
    return trees


def _why_stray(stray: str, text: str, *, is_inside: bool) -> str:
    """Return the message for a word that stands where none may."""
    if "\0" in stray:
        return f"a NUL character between the words. Check {option_name('encoding')}"
    if not is_inside:
        return f"{stray[:40]!r} stands outside any tree"
    message = f"{stray[:40]!r} is not alone in a leaf, as in (TAG word)"
    if "##" in text:
        message += f". If these are SPMRL's ##features##, set {option_name('clean')}"
    return message
