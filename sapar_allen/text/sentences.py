"""Split running text into sentences, each with its words and its place in the document."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from sapar_allen.errors import InputError
from sapar_allen.files.lines import TOO_LONG
from sapar_allen.patterns import lazy_regex
from sapar_allen.text.blocks import Block, split_blocks
from sapar_allen.text.chinese import COMMON_HAN, atoms, chinese_sentence_ends
from sapar_allen.text.sentence_ends import STOP, sentence_ends
from sapar_allen.text.words import Segmenter, SentenceFinder, Words, find_words

_INNER_STOP = lazy_regex(r"\p{Sentence_Terminal}\W*\w")
_BETWEEN_CHINESE_SENTENCES = lazy_regex(r"\p{Han}{2}\s?。\s?\p{Han}{2}")


class Cut(NamedTuple):
    """A sentence as it was cut from running text.

    Attributes:
        text: The sentence as it was saved, from its first word to its last.
        found: Its words, with their offsets in `text`.
        start: Its offset in the document.
        line: The number of the line on which it starts.
    """

    text: str
    found: Words
    start: int
    line: int


class Unread(NamedTuple):
    """A stretch of a document that could not be split: why not, and the line on which it starts."""

    problem: str
    line: int


def split_sentences(
    lines: Iterable[str], segmenter: Segmenter | None = None
) -> Iterator[Cut | Unread]:
    """Yield a document's sentences, and an `Unread` for each stretch that cannot be split.

    Args:
        lines: The document's lines as they were saved, with their ends.
        segmenter: What finds the words. With none, the English rules do.
    """
    return chain.from_iterable(sentences_by_block(lines, segmenter))


def sentences_by_block(
    lines: Iterable[str], segmenter: Segmenter | None
) -> Iterator[list[Cut | Unread]]:
    """Yield what `split_sentences` does, in a list for each paragraph, heading or list's item."""
    for block in split_blocks(lines, _own_finder(segmenter)):
        if block.is_too_long:
            yield [Unread(TOO_LONG, block.line)]
            continue
        try:
            found = find_words(block.text, segmenter)
            if isinstance(segmenter, SentenceFinder):
                ends = segmenter.sentence_ends(block.text, found)
            elif segmenter is atoms:
                ends = chinese_sentence_ends(block.text, found.words, found.offsets)
            else:
                ends = sentence_ends(block.text, found)
            yield list(_sentences_of(block, found, ends))
        except InputError as error:
            yield [Unread(str(error), block.line)]


def _own_finder(segmenter: Segmenter | None) -> SentenceFinder | None:
    return segmenter if isinstance(segmenter, SentenceFinder) else None


def is_plainly_several(text: str, found: Words, segmenter: Segmenter | None = None) -> bool:
    """Say if a full stop, or the like, stands between two sentences of some length."""
    words = found.words
    if finder := _own_finder(segmenter):
        ends = finder.sentence_ends(text, found) if _INNER_STOP.search(text) else []
        return any(2 < end < len(words) - 2 and STOP.fullmatch(words[end - 1]) for end in ends)
    if not text.isascii() and _BETWEEN_CHINESE_SENTENCES.search(text):
        return True
    if not any(word in (".", "?", "!") for word in words[2:-2]):
        return False
    has_chinese = COMMON_HAN.search(text)  # there, a stop with no space is within a Latin term
    return any(
        words[end].istitle() and words[end - 1] in (".", "?", "!")
        for end in sentence_ends(text, found)
        if 2 < end < len(words) - 2 and (not has_chinese or text[found.offsets[end] - 1].isspace())
    )


def _sentences_of(block: Block, found: Words, ends: list[int]) -> Iterator[Cut]:
    """Cut a block into sentences, at the places that `ends` gives among its words."""
    first = 0
    line = block.line
    counted = 0  # the offset up to which lines have been counted
    for end in ends:
        words, offsets = found.words[first:end], found.offsets[first:end]
        start = offsets[0]
        line += len(re.findall(r"\r*\n|\r", block.text[counted:start]))
        text = block.text[start : offsets[-1] + len(words[-1])]
        yield Cut(
            text, Words(words, [offset - start for offset in offsets]), block.start + start, line
        )
        first = end
        counted = start
