"""Mend a word that a line's end, or a stray space, has cut in two."""

import re

from sapar_allen.patterns import lazy_re

_SOFT_HYPHEN = "\u00ad"
_BREAK = lazy_re(r"(?<![^\W_])([^\W_]+)([-‐\u00ad])[^\S\r\n]*[\r\n]\s*(?=([^\W_]+))")
_SPACE_IN_CHINESE = lazy_re(r"(?<=[\u3400-\u9fff])\s+|(?<!\s)\s+(?=[\u3400-\u9fff])")


def _set(words: str) -> frozenset[str]:
    """Return the words of a text that has white space between them."""
    return frozenset(words.split())


# A hyphen is the writer's own if it follows or precedes such a part of a compound.
_NUMBERS = _set("""
one two three four five six seven eight nine ten
twenty thirty forty fifty sixty seventy eighty ninety
""")
_FIRST_PARTS = _NUMBERS | _set("""
well self ill half long short high low full old new much non quasi cross best better worst far
large small big hard open free real middle upper lower left right first second third cost time peer
brother sister mother father son daughter state user world part sea face ever year e x
""")
_LAST_PARTS = _set("""
based known free old term year years week month hour minute related scale level made driven called
oriented specific dependent friendly looking making owned class quality range minded century risk
cost income aged rich induced mediated effective consuming reviewed standing intensive sized shaped
""")
# With these, even such a first part is the start of one word, as in `long-ing` and `high-way`.
_ENDING = lazy_re(
    r"(?:ing|er|ed|est|ish|ist|istic|ism|ity|ities|i[sz](?:e|ed|ing|ation)|ness|less|ful|ly|dom|ment"
    r"|ous|eous|ary|een|ieth|teen|teenth|ty|hood|ship|way|fare|light|land|ware|wide|word|road|line|come"
    r"|table|frame|side|food|son|shore|ner|ially|ies|lite|ation|ent|ance|eri\w+|iance|iant|th)+s?"
)


def rejoined(word: str) -> str:
    """Return a word as it would stand within a line, with no break or stray space inside.

    A hyphen at the break is dropped, unless the word is a compound such as `well-known`.
    """
    if len(word.split(maxsplit=1)) < 2:
        return word
    if word == ". . .":
        return "..."
    return _SPACE_IN_CHINESE.sub("", _BREAK.sub(_mended, word))


def _mended(match: re.Match[str]) -> str:
    """Return the part of a word before a line's end, with its hyphen if that is the writer's."""
    before, hyphen, after = match.groups()
    has_other_hyphens = match.string.count("-") > 1
    if hyphen != _SOFT_HYPHEN and _is_a_compound(before, after, has_other_hyphens):
        return before + hyphen
    return before


def _is_a_compound(before: str, after: str, has_other_hyphens: bool) -> bool:
    """Guess if the hyphen between two parts of a word would stand there within a line too."""
    if not (before + after).isalpha() or before.isupper() != after.isupper() or after.istitle():
        return True
    before, after = before.lower(), after.lower()
    if has_other_hyphens and {before, after} & _set("of the in to and a by on"):
        return True
    if after in _LAST_PARTS and (len(before) > 3 or before in _FIRST_PARTS or before == "so"):
        return True
    is_a_word = len(after) > 3 or before in _NUMBERS
    return before in _FIRST_PARTS and is_a_word and not _ENDING.fullmatch(after)
