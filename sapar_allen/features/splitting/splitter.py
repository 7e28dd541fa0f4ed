"""Find words and sentences, by adding up the weights of each gap's clues."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy
from numpy import ndarray

from sapar_allen.features.pieces import WordPieces
from sapar_allen.features.sentence_pieces import load_pieces
from sapar_allen.features.splitting.clues import clues_of
from sapar_allen.features.splitting.letters import SPACE, Letters, letters_of
from sapar_allen.patterns import lazy_regex
from sapar_allen.text.chinese import ADDRESS
from sapar_allen.text.words import SentenceFinder, Words

FILE = "splitter.npy"  # in an archive, it lies beside the tokenizer whose pieces are its clues
WORDS, SENTENCES = range(2)  # the rows of the weights
_GAPS_AT_ONCE = 2000  # bounds the memory, and the reach of the signs of a language
_CONTEXT = 200  # characters on each side of those gaps
_AFTER_A_WORD = lazy_regex(r"(?![\u200c\u200d])[\s\p{Cf}\p{Cc}]+$")
_TITLE_OR_INITIAL = lazy_regex(r"\p{Lu}\p{Ll}{0,3}\.")  # a word such as `Dr.` ends no sentence
# A sentence can end after a stop and any closing marks, or at a space in a script like Thai.
_MAY_END = lazy_regex(
    r"""[\p{Sentence_Terminal}…;]++(?: ?[\p{Pe}\p{Pf}]|["'“‘«])*+ ?"""
    r"|\p{Line_Break=Complex_Context} (?=\p{Line_Break=Complex_Context})"
)


class Splitter(SentenceFinder):
    """A segmenter that has learned a treebank's words and sentences.

    Args:
        weights: Each clue's weight for the start of a word, and of a sentence, (2, clues).
        pieces: The tokenizer whose pieces were among the clues.
    """

    def __init__(self, weights: ndarray, pieces: WordPieces) -> None:
        self._weights = weights
        self._pieces = pieces

    def __call__(self, text: str) -> list[str]:
        """Return a text's words, each as it was typed."""
        letters = letters_of(text)
        if not letters.text:
            return []
        gaps = letters.gaps()
        is_start = self._decided(letters, gaps, WORDS)
        for address in ADDRESS.finditer(letters.text):
            is_start[(address.start() < gaps) & (gaps < address.end())] = False
            is_start[gaps == address.end()] = True
        starts = [0, *gaps[is_start].tolist(), len(letters.text)]
        places = [*letters.places.tolist(), len(text)]
        # A word ends at the next one or at its space, and so keeps its last vowel sign.
        ends = [end - (letters.kinds[end - 1] == SPACE) for end in starts[1:]]
        words = (
            text[places[start] : places[end]] for start, end in zip(starts, ends, strict=False)
        )
        return [_AFTER_A_WORD.sub("", word) for word in words]

    def sentence_ends(self, text: str, found: Words) -> list[int]:
        """Return, for each sentence, the place of the word after its last."""
        letters = letters_of(text)
        gaps = sentence_gaps(letters)
        starts = set(letters.places[gaps[self._decided(letters, gaps, SENTENCES)]].tolist())
        ends = [place for place, offset in enumerate(found.offsets) if place and offset in starts]
        ends = [end for end in ends if not _TITLE_OR_INITIAL.fullmatch(found.words[end - 1])]
        return [*ends, len(found.words)] if found.words else []

    def _decided(self, letters: Letters, gaps: ndarray, row: int) -> ndarray:
        """Say of each gap if its clues' weights add up to more than 0."""
        found = [self._weights[row][clues].sum(1) > 0 for clues in self._clues(letters, gaps)]
        return numpy.concatenate([numpy.zeros(0, bool), *found])

    def _clues(self, letters: Letters, gaps: ndarray) -> Iterator[ndarray]:
        """Yield the clues of the gaps, a stretch of the text at a time."""
        cuts = gaps.searchsorted(range(0, len(letters.text) + _GAPS_AT_ONCE, _GAPS_AT_ONCE))
        for first, last in pairwise(cuts):
            if first < last:
                start = max(0, gaps[first] - _CONTEXT)
                near = slice(start, gaps[last - 1] + _CONTEXT)
                stretch = Letters(*(part[near] for part in letters))  # type: ignore[arg-type]
                yield clues_of(stretch, gaps[first:last] - start, self._pieces)


def sentence_gaps(letters: Letters) -> ndarray:
    """Return the positions of the characters at which a later sentence could start."""
    ends = [match.end() for match in _MAY_END.finditer(letters.text)]
    return numpy.array([end for end in ends if end < len(letters.text)], int)


def kept_splitter(folder: Path) -> Splitter | None:
    """Return the splitter in the folder of a run or an unpacked archive, or None if it has none."""
    file = next(folder.glob(f"sapar/encoders/*/{FILE}"), None)
    if file is None:
        return None
    pieces = load_pieces(file.with_name("pieces.json").read_text("utf-8"))
    return Splitter(numpy.load(file, allow_pickle=False), pieces)
