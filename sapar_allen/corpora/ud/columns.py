"""From the lines of one sentence of CoNLL-U to its words, which are cuts of the typed text."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from sapar_allen.corpora.ud.words import NO_HEAD, Word, heads_first
from sapar_allen.errors import InputError
from sapar_allen.patterns import lazy_re

COLUMNS = 10
_NUMBER = lazy_re(r"\d{1,6}", re.ASCII)
_RANGE = lazy_re(r"(\d{1,6})-(\d{1,6})", re.ASCII)
_EMPTY_NODE = lazy_re(r"\d+\.\d+")
# When a contraction stays one word, it plays the part of the word that comes first here.
_LEADING_TAGS = ("VERB", "NOUN", "PROPN", "ADJ", "AUX", "ADP", "SCONJ", "PRON")


class _Contraction(NamedTuple):
    """A typed token that stands for several words, as French `du` does for `de le`."""

    form: str
    parts: range
    has_space_after: bool


def read_words(rows: Sequence[Sequence[str]]) -> list[Word]:
    """Return a sentence's words, given the columns of its lines that are no comments.

    A contraction is split where its words are a plain cut of it, and otherwise stays one word.
    A sentence that is no tree is an `InputError`.
    """
    words: list[Word] = []
    contractions = []
    for number, form, _, tag, _, features, head, relation, _, others in rows:
        has_space_after = "SpaceAfter=No" not in others.split("|")
        if bounds := _RANGE.fullmatch(number):
            parts = range(int(bounds[1]) - 1, int(bounds[2]))
            contractions.append(_Contraction(form, parts, has_space_after))
        elif _EMPTY_NODE.fullmatch(number):
            continue
        elif number != str(len(words) + 1):
            raise InputError(
                f"word {len(words) + 1} has the ID {number!r}. Is a blank line missing before it?"
            )
        elif not _NUMBER.fullmatch(head):
            raise InputError(f"word {number} has no head, so there is no tree to convert")
        elif not form or tag in ("", "_"):
            raise InputError(f"word {number} has no FORM or no UPOS")
        else:
            arc = int(head) - 1, relation.lower()
            words.append(Word(form, tag.upper(), _features(features), *arc, has_space_after))
    _check_is_tree(words, contractions)
    for contraction in reversed(contractions):
        words = _with_contraction(words, contraction)
    return words


def _features(column: str) -> frozenset[str]:
    """Return a word's features. `PronType=Int,Rel` gives two."""
    pairs = (feature.partition("=") for feature in column.split("|"))
    return frozenset(f"{name}={value}" for name, _, values in pairs for value in values.split(","))


def _check_is_tree(words: Sequence[Word], contractions: Sequence[_Contraction]) -> None:
    """Raise an `InputError` unless all the words hang from one root, and the ranges fit them."""
    if any(word.head >= len(words) for word in words):
        raise InputError(f"a word's head is beyond the sentence's {len(words)} words")
    roots = sum(word.head == NO_HEAD for word in words)
    if roots != 1:
        raise InputError(f"the sentence has {roots} words with the head 0, and must have one")
    if len(heads_first(words)) < len(words):
        raise InputError("the heads of some words run in a circle")
    end = 0
    for form, parts, _ in contractions:
        if not (form and end <= parts.start < parts.stop <= len(words)):
            raise InputError(f"the range {parts.start + 1}-{parts.stop} does not fit the words")
        end = parts.stop


def _with_contraction(words: list[Word], contraction: _Contraction) -> list[Word]:
    """Return the words with no spaces inside a contraction, or with its parts made one word."""
    form, parts, has_space_after = contraction
    before, inside, after = (
        words[: parts.start],
        words[parts.start : parts.stop],
        words[parts.stop :],
    )
    if "".join(word.form for word in inside) == form:
        joined = [replace(word, has_space_after=False) for word in inside[:-1]]
        return [*before, *joined, replace(inside[-1], has_space_after=has_space_after), *after]

    def moved(word: Word) -> Word:
        if word.head < parts.start:
            return word
        return replace(word, head=max(parts.start, word.head - len(parts) + 1))

    leader = words[_leading_part(words, parts)]
    whole = replace(leader, form=form, has_space_after=has_space_after)
    return list(map(moved, [*before, whole, *after]))


def _leading_part(words: Sequence[Word], parts: range) -> int:
    """Return the part whose tag and arc a contraction takes. No other part is above it."""

    def depth(position: int) -> int:
        steps = 0
        while (position := words[position].head) != NO_HEAD:
            steps += 1
        return steps

    def rank(position: int) -> tuple[int, int]:
        tag = words[position].tag
        return depth(position), (*_LEADING_TAGS, tag).index(tag)

    return min(parts, key=rank)
