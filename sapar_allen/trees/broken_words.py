"""A word that a line's end, or a stray space, has cut in two."""

import re

_BREAK = re.compile(r"([^\W_]+)([-‐\u00ad])[^\S\r\n]*[\r\n]\s*(?=([^\W_]+))")
_SPACE_IN_CHINESE = re.compile(r"(?<=[\u3400-\u9fff])\s+|(?<!\s)\s+(?=[\u3400-\u9fff])")


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# A hyphen is the writer's own if it follows or precedes such a part of a compound.
_FIRST_PARTS = _set("""
well self ill half long short high low full old new much non quasi cross best better worst far
large small big hard open free real so middle upper lower left right first second third
one two three four five six seven eight nine twenty thirty forty fifty sixty seventy eighty ninety
brother sister mother father son daughter state user world e x
""")
_LAST_PARTS = _set("""
based known free old term year years day week month hour minute related scale level made driven
oriented specific dependent friendly looking making owned class quality range called minded
century risk cost income aged born style type rich induced mediated off
""")
# With these, even such a first part is the start of one word, as in `long-ing` and `high-way`.
_ENDINGS = _set("""
ing ings ly er ers est ness ed en ish less ful dom ity ize ized ise ist istic ism ment ments ty teen
teenth th way ways fare light lights lighted land lands ware wide hood self selves eous ary tude
cial cially ciety lution lutions lar viet lo da fa phisticated sense age ages cut cuts
ample amples road roads word words ship ships line lines come ther ple ter ble ber cal cation
""")


def rejoined(word: str) -> str:
    """Return the word as it would stand within a line."""
    if word.isalnum():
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
    if after in _ENDINGS or (before, after) in (("to", "day"), ("yester", "day")):
        return False
    if has_other_hyphens and {before, after} & _set("of the in to and a by on"):
        return True
    return before in _FIRST_PARTS or (after in _LAST_PARTS and len(before) > 3)
