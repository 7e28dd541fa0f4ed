"""What the splitter knows of each gap between two characters, as hashed features."""

import numpy
from numpy import ndarray

from sapar_allen.features.pieces import WordPieces
from sapar_allen.features.splitting.letters import DIGIT, SPACE, Letters
from sapar_allen.patterns import lazy_regex

BITS = 21  # of a feature's number
_BASE = 0x9E3779B97F4A7C15  # odd, so that it has an inverse among 64-bit numbers
_MARGIN = 4  # spaces around the text, as far as any window reaches
# The stretches around a gap that are features, as the offsets of their start and end.
_LETTER_WINDOWS = [
    (start, start + size) for size in (1, 2, 3, 4) for start in range(-3, 4 - size)
] + [(-4, 0), (0, 4)]
_KIND_WINDOWS = [(-1, 1), (-2, 1), (-1, 2), (-2, 2), (-3, 1), (-1, 3), (-3, 3)]
# Languages that share a script cut it differently, and these letters tell them apart: Japanese from
# Chinese, Persian and Urdu from Arabic, and Vietnamese and Turkish from others in Latin letters.
# German, whose treebanks cut compounds at their hyphens, is told by its commonest words.
_GERMAN = r"ß|\b(?:der|das|und|ist|nicht|mit|von|eine?|für|zu|im|auf|dem|sich)\b"
_TELLTALES = list(map(lazy_regex, (r"\p{Hiragana}", "[یکپچگ]", "[đơưạ-ỹ]", "[ığİ]", _GERMAN)))


class _Hashes:
    """Gives the hash of any stretches of a row of numbers, each in constant time."""

    def __init__(self, numbers: ndarray) -> None:
        steps = numpy.full(len(numbers) + 1, _BASE, numpy.uint64)
        self._sums = numpy.zeros(len(steps), numpy.uint64)
        self._sums[1:] = ((numbers + 1).astype(numpy.uint64) * steps.cumprod()[1:]).cumsum()
        self._inverses = numpy.full_like(steps, pow(_BASE, -1, 2**64)).cumprod()

    def __call__(self, starts: ndarray, ends: ndarray) -> ndarray:
        return (self._sums[ends] - self._sums[starts]) * self._inverses[starts]


def clues_of(letters: Letters, gaps: ndarray, pieces: WordPieces) -> ndarray:
    """Return the numbers of each gap's features, of shape (gaps, features).

    They are the characters around it, their kinds, the runs of letters on its two sides, and the
    encoder's word pieces there, which were learned from far more text than a treebank has.
    """
    codes = numpy.pad(letters.codes, _MARGIN, constant_values=ord(" "))
    kinds = numpy.pad(letters.kinds, _MARGIN, constant_values=SPACE)
    of_letters, of_kinds = _Hashes(codes), _Hashes(kinds)
    after = gaps + _MARGIN  # the character after each gap
    before = after - 1 - (kinds[after - 1] == SPACE)
    columns = [of_letters(after + start, after + end) for start, end in _LETTER_WINDOWS]
    columns += [of_kinds(after + start, after + end) for start, end in _KIND_WINDOWS]
    sides = of_kinds(after - 1, after + 1)

    is_in_word = (kinds != SPACE) & (kinds <= DIGIT)
    run_starts = numpy.append(True, ~(is_in_word[1:] & is_in_word[:-1]))
    chunk_starts = numpy.append(True, (kinds[1:] == SPACE) | (kinds[:-1] == SPACE))
    piece_starts = numpy.zeros(len(codes), bool)
    piece_starts[numpy.array(pieces.starts_in(letters.text), int) + _MARGIN] = True
    kind_starts = numpy.append(True, kinds[1:] != kinds[:-1])
    for starts in (run_starts, kind_starts, chunk_starts, piece_starts | chunk_starts):
        first, last = _stretches(starts)
        left, right = of_letters(first[before], after), of_letters(after, last[after])
        sizes = (after - first[before]).clip(max=7), (last[after] - after).clip(max=7)
        is_start = _joined(sides, starts[after])
        columns += [_joined(left, is_start), _joined(right, is_start), _joined(left, right)]
        columns += [is_start, _joined(is_start, *sizes)]
        columns += [_joined(left, is_start, sizes[1]), _joined(right, is_start, sizes[0])]
        columns += [_joined(is_start, of_letters(after + k, after + k + 1)) for k in (-1, 0)]

    plain = numpy.stack(columns, axis=1)
    language = sum(2**k for k, sign in enumerate(_TELLTALES) if sign.search(letters.text))
    both = numpy.concatenate([plain, plain + numpy.uint64(language + 1)], axis=1)
    mixed = _joined(both, numpy.arange(both.shape[1]))
    return (mixed >> numpy.uint64(64 - BITS)).astype(numpy.int32)


def _stretches(starts: ndarray) -> tuple[ndarray, ndarray]:
    """Return the start and the end of the stretch that holds each place, given where all start."""
    bounds = numpy.append(starts.nonzero()[0], len(starts))
    numbers = starts.cumsum() - 1
    return bounds[numbers], bounds[numbers + 1]


def _joined(first: ndarray, *others: ndarray) -> ndarray:
    """Return one hash for several."""
    for other in others:
        first = first * numpy.uint64(_BASE)
        first = (first ^ first >> numpy.uint64(29)) + other.astype(numpy.uint64)
    return first * numpy.uint64(_BASE)
