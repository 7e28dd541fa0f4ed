"""A sentence's text with some phrases removed or replaced, and all else as it was typed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Protocol

from sapar_allen.editing.spacing import gap_before, leanings
from sapar_allen.errors import InputError
from sapar_allen.patterns import lazy_regex
from sapar_allen.text.sentence import Sentence
from sapar_allen.trees.nested import subject_starts
from sapar_allen.trees.tree import Tree

_SEPARATOR = lazy_regex(r"[,;:，、；：،؛]|--+|[–—]")
_PAIRS = {"(": ")", "[": "]", "（": "）", "“": "”", '"': '"', "«": "»", "「": "」", "``": "''"}
_STOP = lazy_regex(r"[\p{Sentence_Terminal}\p{Pe}…;:]+")
_DASH = lazy_regex(r"--+|[–—]")
_ABBREVIATION = lazy_regex(r"\p{L}[\p{L}.]*\.")
# Two letters or digits, of scripts that have spaces between words.
_TWO_WORDS = lazy_regex(r"(?V1)[\w--[\p{Han}\p{Hira}\p{Kana}\p{Line_Break=Complex_Context}]]{2}")
_SPACED_CHINESE = lazy_regex(r"[\p{Han}，、；：]\s+\p{Han}")
_CURRENCIES = ("$", "£")
_COMMAS = (",", "，", "،")


class Stretch(Protocol):
    """Some words of a sentence, such as a constituent, a search's match or a clause."""

    @property
    def text(self) -> str: ...
    @property
    def start_char(self) -> int: ...
    @property
    def end_char(self) -> int: ...


@dataclass
class _Piece:
    """A word that stays, or the words that replace a phrase.

    Attributes:
        gap: What stood before it in the typed text.
        leaning: -1 if it belongs to the word before it, 1 if to the next, and otherwise 0.
        lost_gap: If something was removed just before it, what stood before that.
        is_before_a_subject: Whether a subject follows, which a comma parts from a fronted phrase.
    """

    text: str
    gap: str
    leaning: int = 0
    lost_gap: str | None = None
    is_before_a_subject: bool = False


def edited(tree: Tree, sentence: Sentence, changes: Iterable[tuple[Stretch, str]]) -> str:
    """Return a sentence's text with other words, or none, in the place of some phrases.

    A change within another is lost with it. Spaces, marks that are left with nothing to enclose or
    to part, and the first capital are put right.
    """
    pieces = _pieces(sentence, _outermost(sentence, changes), subject_starts(tree))
    _drop_idle_marks(pieces)
    *kept, _ = pieces
    if not any(any(map(str.isalnum, piece.text)) for piece in kept):
        return ""
    _restore_capital(kept, sentence.words)
    text, places = sentence.full_text, sentence.places
    gaps = ["", *(_gap_between(before, after, text) for before, after in pairwise(kept))]
    body = "".join(gap + piece.text for gap, piece in zip(gaps, kept, strict=True))
    return text[: places[0][0]] + body + text[places[-1][1] :]


def _outermost(
    sentence: Sentence, changes: Iterable[tuple[Stretch, str]]
) -> dict[int, tuple[int, str]]:
    """Return the end and the new words of each change, by its start, less those within others."""
    placed = [(*_bounds(sentence, phrase), words) for phrase, words in changes]
    outermost = {}
    reached = 0
    for start, end, words in sorted(placed, key=lambda change: (change[0], -change[1])):
        if start >= reached and start < end:
            outermost[start] = end, words
            reached = end
        elif end > reached and start < end:
            raise InputError(f"{sentence.text_of(start, end)!r} overlaps another of the phrases")
    return outermost


def _bounds(sentence: Sentence, phrase: Stretch) -> tuple[int, int]:
    """Return the positions of a phrase's words, or raise an error if it is another sentence's."""
    if not hasattr(phrase, "start_char"):
        raise TypeError(f"give a phrase of the result, or a search's match, and not {phrase!r}")
    places = enumerate(sentence.offsets)
    inside = [
        k for k, (start, end) in places if phrase.start_char <= start and end <= phrase.end_char
    ]
    if not phrase.text:
        return 0, 0
    if not inside or sentence.text_of(inside[0], inside[-1] + 1) != phrase.text:
        raise InputError(f"{phrase.text!r} is not a phrase of this sentence")
    return inside[0], inside[-1] + 1


def _pieces(
    sentence: Sentence, changes: dict[int, tuple[int, str]], subjects: set[int]
) -> list[_Piece]:
    """Return what stays and what is new, in order, and then an empty piece for the end."""
    leans = leanings(sentence)
    pieces = []
    lost_gap = None
    position = 0
    while position < len(leans):
        gap = gap_before(sentence, position) if position else ""
        if position not in changes:
            word = sentence.text_of(position, position + 1)
            pieces.append(_Piece(word, gap, leans[position], lost_gap, position + 1 in subjects))
            position, lost_gap = position + 1, None
            continue
        position, words = changes[position]
        if words.strip():
            pieces.append(_Piece(words.strip(), gap, 0, lost_gap))
            lost_gap = None
        elif lost_gap is None:
            lost_gap = gap
    is_last_changed = any(end == len(leans) for end, _ in changes.values())
    ends_in_abbreviation = _ABBREVIATION.fullmatch(sentence.words[-1])  # its stop is the sentence's
    if is_last_changed and ends_in_abbreviation and pieces and not pieces[-1].text.endswith("."):
        pieces, lost_gap = [*pieces, _Piece(".", "", -1, lost_gap)], None
    return [*pieces, _Piece("", "", -1, lost_gap)]


def _drop_idle_marks(pieces: list[_Piece]) -> None:
    """Remove the marks that a removal has left with nothing to enclose, or nothing to part."""
    place = 0
    while place < len(pieces):
        idle = _idle_marks(pieces, place) if pieces[place].lost_gap is not None else None
        if idle is None:
            place += 1
            continue
        first = pieces[idle.start]
        gap = first.gap if first.lost_gap is None else first.lost_gap
        del pieces[idle]
        place = idle.start
        pieces[place].lost_gap = gap


def _idle_marks(pieces: Sequence[_Piece], place: int) -> slice | None:
    """Return the marks around the hole before `pieces[place]` that have lost their purpose."""
    before = pieces[place - 1] if place else _Piece("", "", 1)
    after = pieces[place]
    is_separator_before = bool(_SEPARATOR.fullmatch(before.text))
    is_pair = _PAIRS.get(before.text) == after.text and before.leaning > 0
    if before.text == after.text and after.text in _COMMAS and after.is_before_a_subject:
        return slice(place - 1, place)
    if is_pair or (is_separator_before and before.text == after.text != ";"):
        return slice(place - 1, place + 1)
    if is_separator_before and (not after.text or _STOP.fullmatch(after.text)):
        return slice(place - 1, place)
    if _SEPARATOR.fullmatch(after.text) and before.leaning > 0:
        return slice(place, place + 1)
    if after.text in _COMMAS and is_separator_before:
        return slice(place, place + 1)
    return None


def _gap_between(before: _Piece, after: _Piece, typed: str) -> str:
    """Return the space between two pieces. Across a hole, it is one of the two that were there.

    Chinese often has spaces around a Latin word alone, and those go with that word.
    """
    is_in_chinese = _SPACED_CHINESE.fullmatch(f"{before.text[-1]} {after.text[0]}")
    if is_in_chinese and not _SPACED_CHINESE.search(typed):
        return ""
    if after.lost_gap is None:
        return after.gap
    if (before.leaning > 0 and before.text not in _CURRENCIES) or _DASH.fullmatch(before.text):
        return after.lost_gap
    if after.leaning < 0 and not any(map(str.isalpha, after.text)):
        return after.gap
    would_join = _TWO_WORDS.fullmatch(before.text[-1] + after.text[0]) and not after.leaning
    return after.lost_gap or after.gap or " " * bool(would_join)


def _restore_capital(pieces: Sequence[_Piece], words: Sequence[str]) -> None:
    """Give the first word a capital, if the sentence began with one. `iPhone` stays as it is."""
    was_first = next((word for word in words if any(map(str.isalnum, word))), "")
    first = next(piece for piece in pieces if any(map(str.isalnum, piece.text)))
    opening = first.text.split()[0]
    if was_first[:1].isupper() and opening.islower():
        first.text = first.text[0].title() + first.text[1:]
