"""A batch's best trees, and what each other label or split of a span would lose against them."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy
from numpy import ndarray

from sapar_allen.chart.cyk import decode_with_subtrees
from sapar_allen.chart.scores import IMPOSSIBLE, SpanScores, all_spans

_MOST_KEPT = 2**23  # label scores of a batch. Any others are worked out again when they are needed


class Choices(NamedTuple):
    """What can be chosen at one point of a tree, the best first."""

    choices: list[int]
    losses: list[float]  # against the best


class Alternatives:
    """A batch's best trees, with the other labels and splits that each span could take.

    It runs CYK, and keeps what a search near the best trees needs, so that the search can start at
    once. In each method, `row` is a sentence's number in the batch.

    Attributes:
        best: The trees that CYK found.
    """

    def __init__(self, scores: SpanScores) -> None:
        self._scores = scores
        self._chunks: list[ndarray] = []
        self._scores_seen = 0
        self.best, self._subtrees = decode_with_subtrees(scores._replace(of=self._score_and_keep))

    def best_score(self, row: int) -> float:
        """Return the score of one sentence's best tree."""
        return self._subtrees.by_start.item(row, 0, self._scores.lengths[row])

    def splits(self, row: int, start: int, end: int) -> Choices:
        """Return the places at which a span's two halves can meet."""
        width = end - start
        if width == 2:
            return Choices([start + 1], [0.0])
        lefts = self._subtrees.by_start[row, start, 1:width]
        rights = self._subtrees.by_end[row, end, width - 1 : 0 : -1]
        places, losses = _ranked(lefts + rights)
        return Choices([start + 1 + place for place in places], losses)

    def labels(self, row: int, start: int, end: int) -> Choices:
        """Return the labels that a span can take."""
        return _ranked(self.scores(row, start, end))

    def scores(self, row: int, start: int, end: int) -> ndarray:
        """Return the score of each label on a span."""
        chunk, column = divmod(self._places.item(start, end), self._chunk_width)
        if chunk < len(self._chunks):
            return self._chunks[chunk][row, column]
        shape = (len(self._scores.lengths), 1)
        return self._scores.of(numpy.full(shape, start), numpy.full(shape, end))[row, 0]

    def _score_and_keep(self, starts: ndarray, ends: ndarray) -> ndarray:
        """Score a chunk of spans for CYK, and keep the scores while there is room for them."""
        scores = self._scores.of(starts, ends)
        self._scores_seen += scores.size
        if self._scores_seen <= _MOST_KEPT or not self._chunks:
            self._chunks.append(scores)
        return scores

    @cached_property
    def _chunk_width(self) -> int:
        """How many spans of each sentence a chunk of kept scores has."""
        return self._chunks[0].shape[1]

    @cached_property
    def _places(self) -> ndarray:
        """Return the place of each span in the order in which they were scored."""
        fences = self._subtrees.by_start.shape[1]
        starts, ends = all_spans(fences)
        places = numpy.zeros((fences, fences), numpy.int64)
        places[starts, ends] = numpy.arange(len(starts))
        return places


def _ranked(scores: ndarray) -> Choices:
    """Return the indices of some scores, the best first, with what each loses against the best.

    One that is impossible loses without limit.
    """
    losses = scores[scores.argmax()] - scores
    order = losses.argsort(kind="stable")
    listed = losses[order].tolist()
    if listed[-1] > -IMPOSSIBLE / 2:
        listed = [loss if loss < -IMPOSSIBLE / 2 else math.inf for loss in listed]
    return Choices(order.tolist(), listed)
