"""Word pieces to their states, for input of any length."""

from collections.abc import Sequence
from typing import Any

import numpy
from numpy import ndarray

from sapar_allen.features.pieces import WordPieces, overlapping_windows
from sapar_allen.runtime.session import Session


def padded(rows: Sequence[Sequence[Any]]) -> ndarray:
    """Each row has one item or more, which are all numbers or all tuples of them."""
    table = numpy.zeros((len(rows), max(map(len, rows)), *numpy.shape(rows[0][0])), numpy.int64)
    for target, row in zip(table, rows, strict=True):
        target[: len(row)] = row
    return table


def mask_of(rows: Sequence[Sequence[int]]) -> ndarray:
    lengths = numpy.array(list(map(len, rows)))
    return numpy.arange(lengths.max()) < lengths[:, None]


class Encoder:
    """Runs an encoder's graph, in the same windows as `modules/words/piece_encoder.py` takes."""

    def __init__(self, session: Session, pieces: WordPieces, window: int) -> None:
        self.session, self._pieces, self._window = session, pieces, window

    def __call__(self, sentences: Sequence[list[int]]) -> ndarray:
        """Return the shape (batch, pieces, width)."""
        longest = max(map(len, sentences))
        if longest <= self._window:
            return self._encode(sentences)
        rows = map(self._in_windows, sentences)
        return numpy.stack(
            [numpy.pad(states, ((0, longest - len(states)), (0, 0))) for states in rows]
        )

    def _encode(self, sentences: Sequence[list[int]]) -> ndarray:
        mask = mask_of(sentences).astype(numpy.int64)
        return self.session({"pieces": padded(sentences), "mask": mask})["states"]

    def _in_windows(self, pieces: list[int]) -> ndarray:
        prefix, suffix = self._pieces.prefix, self._pieces.suffix
        body = pieces[len(prefix) : len(pieces) - len(suffix)]
        kept: list[ndarray] = []
        for window in overlapping_windows(len(body), self._window - len(prefix) - len(suffix)):
            (states,) = self._encode([prefix + body[window.read] + suffix])
            kept = kept or [states[: len(prefix)]]
            kept.append(states[len(prefix) :][window.kept])
        return numpy.concatenate([*kept, states[len(states) - len(suffix) :]])
