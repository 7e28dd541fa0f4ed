"""A word that a line's end, or a stray space, has cut in two."""

import re

_BREAK = re.compile(r"(?<![^\W_])([^\W_]+)([-‐\u00ad])[^\S\r\n]*[\r\n]\s*(?=([^\W_]+))")
_SPACE_IN_CHINESE = re.compile(r"(?<=[\u3400-\u9fff])\s+|(?<!\s)\s+(?=[\u3400-\u9fff])")


def _set(words: str) -> frozenset[str]:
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
_ENDING = re.compile(
    r"(?:ing|er|ed|est|ish|ist|istic|ism|ity|ities|i[sz](?:e|ed|ing|ation)|ness|less|ful|ly|dom|ment"
    r"|ous|eous|ary|een|ieth|teen|teenth|ty|hood|ship|way|fare|light|land|ware|wide|word|road|line|come"
    r"|table|frame|side|food|son|shore|ner|ially|ies|lite|ation|ent|ance|eri\w+|iance|iant|th)+s?"
)


def rejoined(word: str) -> str:
    """Return the word as it would stand within a line."""
    if len(word.split(maxsplit=1)) < 2:
        return word
    if word == ". . .":
        return "..."
    return _SPACE_IN_CHINESE.sub("", _BREAK.sub(_mended, word))


def _mended(match: re.Match[str]) -> str:
    before, hyphen, after = match.groups()
    is_own = hyphen != "\u00ad" and _is_a_compound(before, after, match.string.count("-") > 1)
    return before + hyphen if is_own else before


def _is_a_compound(before: str, after: str, has_other_hyphens: bool) -> bool:
    if not (before + after).isalpha() or before.isupper() != after.isupper() or after.istitle():
        return True
    before, after = before.lower(), after.lower()
    if has_other_hyphens and {before, after} & _set("of the in to and a by on"):
        return True
    if after in _LAST_PARTS and (len(before) > 3 or before in _FIRST_PARTS or before == "so"):
        return True
    is_a_word = len(after) > 3 or before in _NUMBERS
    return before in _FIRST_PARTS and is_a_word and not _ENDING.fullmatch(after)
