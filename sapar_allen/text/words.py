"""Split text into words: English as the Penn Treebank does, and other languages by a segmenter.

Every word is a substring of the text, and comes with its offset.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import NamedTuple

from sapar_allen.errors import InputError
from sapar_allen.patterns import lazy_re
from sapar_allen.text.chunks import has_words, split_chunk
from sapar_allen.text.english import ABBREVIATIONS, BEFORE_A_NUMBER, LEADING, OPENERS, UNITS

Segmenter = Callable[[str], Iterable[str]]  # gives a text's words in order, as `jieba.lcut` does

_CHUNK = lazy_re(r"\S+")
# From a hyphen to the rest of its word, unless as in `pre- and post-war`. Or two of three dots.
_WITHIN_A_WORD = lazy_re(
    r"[-‐\u00ad](?<=[^\W_].)[^\S\r\n]*(?:\r*\n|\r)[^\S\r\n]*(?=[^\W_])(?!(?:and|or|to)\s+\w+-)"
    r"| (?<=\. )\. (?=\.(?! ?\.))"
)
_SINGLE_QUOTES = ("'", "‘", "’", "`")
_DROPPED_G = lazy_re(r"(?i)[a-z-]{2,}(?<!a)in['’]")  # drivin'
_NUMBER = lazy_re(r"[A-Z]?\d|[IVX]{2,}$")
# After such a word, a single letter is a label, and no initial.
_LABELLED = lazy_re(
    "(?i)plan|vitamin|type|option|appendix|exhibit|section|part|class|grade|group|table|figure|"
    "hepatitis|point|annex|schedule|category|war|an?|am|was|did|do|than"
)


class Words(NamedTuple):
    """A text's words, each exactly as it was typed, and their places."""

    words: list[str]
    offsets: list[int]  # where each starts in the text


class SentenceFinder(ABC):
    """A segmenter that finds sentences too, so that no English rule is needed for them."""

    @abstractmethod
    def __call__(self, text: str) -> Iterable[str]:
        """Return a text's words in order."""

    @abstractmethod
    def sentence_ends(self, text: str, found: Words) -> list[int]:
        """Return, for each sentence, the place of the word after its last."""


def find_words(text: str, segmenter: Segmenter | None = None) -> Words:
    """Return a text's words, as a segmenter finds them or, with none, by the English rules."""
    if segmenter is not None:
        return _segmented(text, segmenter)
    parts = [
        (part, chunk.start() + k)
        for chunk in _CHUNK.finditer(text)
        for part, k in split_chunk(chunk[0])
    ]
    words: list[str] = []
    offsets: list[int] = []
    in_single_quotes = False
    for place, (part, offset) in enumerate(parts):
        if part in _SINGLE_QUOTES:
            is_attached = bool(words) and offsets[-1] + len(words[-1]) == offset
            if is_attached and not in_single_quotes and _DROPPED_G.fullmatch(words[-1] + part):
                words[-1] += part
                continue
            is_possessive = is_attached and words[-1].endswith("s")  # as in the boys' cabin
            if not is_possessive:
                after = text[offset + 1 : offset + 2]
                in_single_quotes = after.isalnum() or (bool(after.strip()) and not is_attached)
        if part == "." and words and offsets[-1] + len(words[-1]) == offset:
            before = words[-2] if len(words) > 1 else ""
            after = parts[place + 1][0] if place + 1 < len(parts) else ""
            if _is_abbreviation(before, words[-1], after):
                words[-1] += part
                continue
        words.append(part)
        offsets.append(offset)
    return _with_gaps_closed(text, Words(words, offsets))


def _with_gaps_closed(text: str, found: Words) -> Words:
    """Make one word of a word that is broken at a line's end, and of a spaced ellipsis."""
    gaps = [match.span() for match in _WITHIN_A_WORD.finditer(text)]
    if not gaps:
        return found
    is_inside = {place for start, end in gaps for place in range(start, end + 1)}
    words: list[str] = []
    offsets: list[int] = []
    for word, offset in zip(*found, strict=True):
        if words and offset in is_inside:
            words[-1] = text[offsets[-1] : offset + len(word)]
        else:
            words.append(word)
            offsets.append(offset)
    return Words(words, offsets)


def _is_abbreviation(before: str, word: str, after: str) -> bool:
    """Say if the full stop that follows `word` belongs to it."""
    last = word.rpartition("-")[2]  # as in ex-Gov.
    if last in LEADING or last in ABBREVIATIONS:
        return True
    if word.lower() in BEFORE_A_NUMBER and _NUMBER.match(after):
        return True
    if word in UNITS and before[-1:].isdigit() and after[:1].islower():
        return True
    if len(last) == 1 and last.isupper():  # an initial, unless the sentence ends here
        goes_on = after[:1].isalpha() and (after.islower() or after.lower() not in OPENERS)
        return (goes_on or after in ("A", ",")) and not _LABELLED.fullmatch(before)
    return len(last) > 2 and last[-2] == "." and last[-1].isalpha()  # as in non-U.S.


def _segmented(text: str, segmenter: Segmenter) -> Words:
    """Return a segmenter's words with their offsets. It must not change or drop any text."""
    found = Words([], [])
    position = 0
    for word in filter(None, map(str.strip, segmenter(text))):
        start = text.find(word, position)
        if start < 0 or has_words(text[position:start]):
            raise InputError(f"the segmenter changed or dropped text at {text[position:][:20]!r}")
        found.words.append(word)
        found.offsets.append(start)
        position = start + len(word)
    if has_words(text[position:]):
        raise InputError(f"the segmenter dropped text at {text[position:][:20]!r}")
    return found
