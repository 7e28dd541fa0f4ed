"""A batch's best trees, and what each other label or split of a span would lose against them."""

import math
from collections.abc import Iterable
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
        subtrees: The tables in which it found them.
    """

    def __init__(self, scores: SpanScores) -> None:
        self._scores = scores
        self._chunks: list[ndarray] = []
        self._scores_seen = 0
        self.best, self.subtrees = decode_with_subtrees(scores._replace(of=self._score_and_keep))

    @cached_property
    def span_scores(self) -> SpanScores:
        """The same scores, which are looked up if there was room to keep them all."""
        if self._scores_seen > _MOST_KEPT:
            return self._scores
        kept = numpy.concatenate(self._chunks, axis=1)
        rows = numpy.arange(len(kept))[:, None]
        return self._scores._replace(of=lambda starts, ends: kept[rows, self._places[starts, ends]])

    def length(self, row: int) -> int:
        """Return the number of one sentence's words."""
        return self._scores.lengths.item(row)

    def best_score(self, row: int) -> float:
        """Return the score of one sentence's best tree."""
        return self.subtrees.by_start.item(row, 0, self._scores.lengths[row])

    def score_of(self, row: int, phrases: Iterable[tuple[int, int, int]]) -> float:
        """Return the score of the tree with these phrases, each a start, an end and a label."""
        return sum(self.scores(row, start, end).item(label) for start, end, label in phrases)

    def splits(self, row: int, start: int, end: int) -> Choices:
        """Return the places at which a span's two halves can meet."""
        width = end - start
        if width == 2:
            return Choices([start + 1], [0.0])
        lefts = self.subtrees.by_start[row, start, 1:width]
        rights = self.subtrees.by_end[row, end, width - 1 : 0 : -1]
        return ranked(lefts + rights, start + 1)

    def labels(self, row: int, start: int, end: int) -> Choices:
        """Return the labels that a span can take."""
        return ranked(self.scores(row, start, end))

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
        fences = self.subtrees.by_start.shape[1]
        starts, ends = all_spans(fences)
        places = numpy.zeros((fences, fences), numpy.int64)
        places[starts, ends] = numpy.arange(len(starts))
        return places


def ranked(scores: ndarray, first: int = 0) -> Choices:
    """Return the numbers of some scores, the best first, with what each loses against the best.

    They are numbered from `first`. One that is impossible loses without limit.
    """
    losses = scores[scores.argmax()] - scores
    order = losses.argsort(kind="stable")
    listed = losses[order].tolist()
    if listed[-1] > -IMPOSSIBLE / 2:
        listed = [loss if loss < -IMPOSSIBLE / 2 else math.inf for loss in listed]
    return Choices((order + first if first else order).tolist(), listed)
