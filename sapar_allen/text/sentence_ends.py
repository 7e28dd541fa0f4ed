"""Find where English sentences end, by rules over their words."""

from sapar_allen.patterns import lazy_re, lazy_regex
from sapar_allen.text.english import (
    AUXILIARIES,
    DANGLING,
    DAYS_AND_ZONES,
    LEADING,
    OPENERS,
    PREPOSITIONS,
    SPEECH_VERBS,
)
from sapar_allen.text.lists import list_marks
from sapar_allen.text.mail import unmarked_ends
from sapar_allen.text.words import Words

STOP = lazy_re(r"[.?!…。？！؟। ]+")
_RULE = lazy_re(r"([-=_*~])\1{4,}")
_CLOSERS = {*")]}”’»」』）》", "''"}
_STRAIGHT = ('"', "'")
_FACE = lazy_regex(r"[:;=]-?[()DPp]+|<3|\p{Extended_Pictographic}.*|[¹²³⁰-⁹†‡]+")
_FOOTNOTE = lazy_re(
    r"\[(?:\d[\d,–\- ]{0,15}|\^\w{1,30}|[a-z]|(?:note|nb) \d+|[a-z ]{1,30}(?: needed|\?))\]"
    r"(?::\d[\d–-]*)?"  # a page
)
_EMPHASIS = lazy_re(r"[*_]{1,3}|`")  # Markdown's
_MARK = lazy_re(r"\d{1,3}(?:\.\d+)*|[A-Za-z]|[ivxIVX]{2,4}")
# Of those that no list of ours has: no vowel, one letter, or short with a capital.
_LIKE_AN_ABBREVIATION = lazy_re(r"[b-df-hj-np-tv-xz]{2,5}|[A-Za-z]|[A-Z][a-z]{0,2}[^aeiouy]")
_SHORT_FORMS = {
    "min",
    "mins",
    "max",
    "sec",
    "secs",
    "co",
    "est",
    "avg",
    "fig",
    "vol",
    "temp",
    "ref",
}
_TIME_OF_DAY = ("a.m.", "p.m.")
_INITIALS = lazy_re(r"(?:[A-Z]\.){2,}")
_PLURAL = lazy_re(r"[A-Z][a-z]+[a-rt-z]s")
_TO_A_PLACE = ("in", "to", "from", "across", "throughout", "outside", "within")
_NO_VERBS = (DANGLING | OPENERS | PREPOSITIONS) - AUXILIARIES - SPEECH_VERBS
_LONGEST_ASIDE = 60  # words
_WHEN = lazy_re(
    r"(?i)[\d:,]+|\w*day|tomorrow|tonight|last|next|this|that|every|morning|evening|night|then|but|and"
    r"|at|by|on|about|around|before|after|until|since|just|exactly|shortly"
)
_PRONOUNS = ("i", "it", "he", "she", "we", "they", "you", "my", "this", "there")
_NAME_WORDS = 4
_POSSESSIVES = ("'s", "’s", "The", "His", "Her", "My")
_AFTER_SPEECH = PREPOSITIONS | {"him", "her", "me"}


def sentence_ends(text: str, found: Words) -> list[int]:
    """Return, for each sentence, the place of the word after its last."""
    words = found.words
    marks = list_marks(text)
    items = {start for start, _ in marks} | {end + 1 for end in unmarked_ends(text)}
    in_marks = {offset for mark in marks for offset in range(*mark)}
    ends = [0]
    end = 0  # the place after the latest stop and its closers
    for place, (word, offset) in enumerate(zip(*found, strict=True)):
        if offset in items and place > ends[-1]:
            ends.append(place)
        if place < ends[-1] or end == len(words) or word.isalnum() or offset in in_marks:
            continue
        if _is_in_footnote(text, offset):
            continue
        if word[-1] in ".?!…。？！" or _FACE.fullmatch(word):
            end = _after_closers(text, found, ends[-1], place + 1)
            if end < len(words) and _ends_here(words, ends[-1], place, end):
                ends.append(end)
        elif _RULE.fullmatch(word):
            ends += [place, place + 1]
    return sorted({*ends, len(words)} - {0})


def _is_in_footnote(text: str, offset: int) -> bool:
    """Say if the character at `offset` is the question mark of a note such as `[when?]`."""
    if not text.startswith("?]", offset):
        return False
    return bool(_FOOTNOTE.match(text, text.rfind("[", max(0, offset - 32), offset)))


def _after_closers(text: str, found: Words, first: int, place: int) -> int:
    """Return the place after the quotes, brackets, footnotes and smileys that follow a stop.

    The sentence began at the word `first`, and `place` is the word after the stop.
    """
    words, offsets = found
    while place < len(words):
        word, start = words[place], offsets[place]
        if note := _FOOTNOTE.match(text, start):
            if text[start - 1].isspace() and text[note.end() :][:2].strip().islower():
                break  # a citation that is the next sentence's subject
            while place < len(words) and offsets[place] < note.end():
                place += 1
            continue
        if word in _STRAIGHT:
            touches_stop = not text[start - 1].isspace()
            touches_next = text[start + 1 : start + 2].isalnum()
            is_open = words[max(first, place - 200) : place].count(word) % 2
            # A quote goes with the one side that it touches. Failing that, quotes come in pairs.
            closes = is_open if touches_stop == touches_next else touches_stop
            if not closes:
                break
        elif _EMPHASIS.fullmatch(word):
            if text[start - 1].isspace():
                break
        elif not (word in _CLOSERS or STOP.fullmatch(word) or _FACE.fullmatch(word)):
            break
        place += 1
    return place


def _ends_here(words: list[str], first: int, stop: int, end: int) -> bool:
    """Say if the sentence that began at `first` ends with the stop and closers words[stop:end]."""
    mark, after = words[stop], words[end]
    if after in (",", ";", ":") or stop == first:
        return False
    if mark[-1] in "。？！":
        return True
    if words[end - 1] == ")" and _is_an_aside(words, first, end):
        return False
    opener = next((word for word in words[end : end + 3] if word[0].isalnum()), after)
    if not STOP.fullmatch(mark):
        return _ends_with_no_stop(words, first, stop, end, opener)
    is_first = stop == first + 1 or (stop == first + 2 and not words[first][0].isalnum())
    if is_first and mark == "." and _MARK.fullmatch(words[stop - 1]):
        return False  # the number of an item
    if ".." in mark or "…" in mark or mark == ". . .":
        has_a_stop_too = words[end - 1] == "." or mark == "...."
        return opener[0].isupper() and (opener != "I" or has_a_stop_too) and words[stop + 1] != "]"
    is_quoted = words[end - 1] in (*_CLOSERS, *_STRAIGHT)
    if after[0].islower():
        if is_quoted and (mark != "." or not SPEECH_VERBS.isdisjoint(words[end : end + 2])):
            return False
        behind = words[max(first, end - _LONGEST_ASIDE) : end]
        is_in_parentheses = behind.count("(") > behind.count(")")
        if is_in_parentheses or (is_quoted and after in DANGLING - {"the", "a", "an"}):
            return after in _PRONOUNS
        return _could_start(words, stop, after)
    if is_quoted and mark != ".":
        goes_on = after[0] in "-–—" or _tells_who_spoke(words, end)
        return not goes_on
    return True


def _ends_with_no_stop(words: list[str], first: int, stop: int, end: int, opener: str) -> bool:
    """Say if a sentence ends where words[stop] is an abbreviation or a smiley.

    `opener` would be the next sentence's first word. The rest is as for `_ends_here`.
    """
    mark, after = words[stop], words[end]
    if any(map(STOP.fullmatch, words[stop + 1 : end])):
        return True
    if not mark.endswith("."):
        return opener[0].isupper()
    if mark.lower() in _TIME_OF_DAY and after.removesuffix(".") in LEADING and after.istitle():
        return not all(map(_WHEN.fullmatch, words[first:stop]))  # as in `At 5 p.m. Mr. Li left`
    if mark.lower() in _TIME_OF_DAY and _starts_after_a_time(words, first, stop, end):
        return True
    if _starts_after_a_country(words, stop, end):
        return True
    is_initial = len(mark) == 2 and mark[0].isupper()
    is_opener = opener[0].isupper() and (opener.lower() in OPENERS or opener == "I")
    return is_opener and mark[:-1] not in LEADING and not is_initial and after != "("


def _starts_after_a_time(words: list[str], first: int, stop: int, end: int) -> bool:
    """Say if the word after `6 p.m.` starts a sentence, as `Serve` does and `Monday` does not."""
    ahead = [word.lower() for word in words[end : end + 3]]
    tells_the_time = ahead[0].removesuffix(".") in DAYS_AND_ZONES or "time" in ahead
    has_only_the_time = all(map(_WHEN.fullmatch, words[first:stop]))
    return words[end].istitle() and not (tells_the_time or has_only_the_time)


def _starts_after_a_country(words: list[str], stop: int, end: int) -> bool:
    """Say if a plural subject and its verb come after a place such as `in the U.K.`."""
    if not (_INITIALS.fullmatch(words[stop]) and stop >= 2 and end + 1 < len(words)):
        return False
    is_a_place = words[stop - 2] in _TO_A_PLACE and words[stop - 1] == "the"
    verb = words[end + 1]
    could_be_a_verb = verb.isalpha() and verb.islower() and verb not in _NO_VERBS
    return is_a_place and bool(_PLURAL.fullmatch(words[end])) and could_be_a_verb


def _is_an_aside(words: list[str], first: int, end: int) -> bool:
    """Say if a sentence goes on after the parenthesis that closes before `end`."""
    opens_later = "(" in words[max(first + 1, end - _LONGEST_ASIDE) : end]
    return opens_later and words[end][0].islower() and words[first] != "("


def _could_start(words: list[str], stop: int, after: str) -> bool:
    """Say if `after`, a word in lower case, starts a sentence after the stop at `stop`.

    Many people use no capitals, so lower case alone does not show that a sentence goes on.
    """
    before = words[stop - 1]
    if after in _PRONOUNS:
        return True
    if words[stop] != ".":
        return not before.istitle()  # as Yahoo! is
    is_opener = after in OPENERS and after not in PREPOSITIONS
    is_short_form = _LIKE_AN_ABBREVIATION.fullmatch(before) or before in _SHORT_FORMS
    return not is_short_form or is_opener or not after.islower()


def _tells_who_spoke(words: list[str], place: int) -> bool:
    """Say if the words from `place` on only name the speaker of the quotation before them.

    `Ann said.` and `Li's aunt softly asked him` do, and `Ann said nothing` does not.
    """
    for verb in range(place + 1, min(place + _NAME_WORDS + 1, len(words))):
        word = words[verb - 1]
        is_owned = words[verb - 2] in _POSSESSIVES
        is_aside = word.endswith("ly") or word in ("had", "then", *_POSSESSIVES)
        if not (word[0].isupper() or is_owned or is_aside):
            return False
        if words[verb] in SPEECH_VERBS:
            after = words[verb + 1] if verb + 1 < len(words) else "."
            return not after[0].isalnum() or after.endswith("ly") or after in _AFTER_SPEECH
    return False
