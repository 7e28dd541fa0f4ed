"""Word pieces to their states, for input of any length."""

from collections.abc import Sequence
from typing import Any

import numpy
from numpy import ndarray

from sapar_allen.features.pieces import WordPieces, overlapping_windows
from sapar_allen.runtime.session import Session


def padded(rows: Sequence[Sequence[Any]]) -> ndarray:
    """Return rows of different lengths as one array of integers, with zeros after the short ones.

    Each row has one item or more, which are all numbers or all tuples of them.
    """
    longest = max(map(len, rows))
    if longest == min(map(len, rows)):
        return numpy.array(rows, numpy.int64)
    item_shape = numpy.shape(rows[0][0])
    table = numpy.zeros((len(rows), longest, *item_shape), numpy.int64)
    for target, row in zip(table, rows, strict=True):
        target[: len(row)] = row
    return table


def mask_of(rows: Sequence[Sequence[int]]) -> ndarray:
    """Return a mask of shape (rows, longest), which is false where `padded` adds padding."""
    lengths = numpy.array(list(map(len, rows)))
    return numpy.arange(lengths.max()) < lengths[:, None]


class Encoder:
    """Runs an encoder's graph, in the same windows as `modules/words/piece_encoder.py` takes."""

    def __init__(self, session: Session, pieces: WordPieces, window: int) -> None:
        self.session = session
        self._pieces = pieces
        self._window = window

    def __call__(self, sentences: Sequence[list[int]]) -> ndarray:
        """Return the state of each piece of each sentence, of shape (batch, pieces, width)."""
        longest = max(map(len, sentences))
        if longest <= self._window:
            return self._encode(sentences)
        rows = map(self._in_windows, sentences)
        return numpy.stack(
            [numpy.pad(states, ((0, longest - len(states)), (0, 0))) for states in rows]
        )

    def _encode(self, sentences: Sequence[list[int]]) -> ndarray:
        """Run the graph on sentences that each fit into one window."""
        mask = mask_of(sentences).astype(numpy.int64)
        return self.session({"pieces": padded(sentences), "mask": mask})["states"]

    def _in_windows(self, pieces: list[int]) -> ndarray:
        """Encode one sentence in overlapping windows, and join their states, (pieces, width)."""
        prefix, suffix = self._pieces.prefix, self._pieces.suffix
        body = pieces[len(prefix) : len(pieces) - len(suffix)]
        kept: list[ndarray] = []
        for window in overlapping_windows(len(body), self._window - len(prefix) - len(suffix)):
            (states,) = self._encode([prefix + body[window.read] + suffix])
            if not kept:  # the first window gives the prefix's states, and the last the suffix's
                kept.append(states[: len(prefix)])
            kept.append(states[len(prefix) :][window.kept])
        return numpy.concatenate([*kept, states[len(states) - len(suffix) :]])
