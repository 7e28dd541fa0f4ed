"""Each span's best label and split, and what the second best would lose, for `k_best.py`."""

import math

import numpy
from numpy import ndarray

from sapar_allen.chart.alternatives import Alternatives, Choices, ranked
from sapar_allen.chart.cyk import highest
from sapar_allen.chart.scores import EMPTY, IMPOSSIBLE


class RunnersUp:
    """The choices at each span of a batch, where a left child must be a word or a phrase.

    Most decisions are never changed, so the first two choices are found for all spans at once, and
    a span's others only on demand. In each method, `row` is a sentence's number in the batch.
    """

    def __init__(self, alternatives: Alternatives) -> None:
        self.alternatives = alternatives
        empty, first, label, second = alternatives.span_scores.charts(_best_two_phrases)
        is_empty = empty >= first
        of_any = numpy.where(is_empty, empty - first, first - numpy.maximum(empty, second))
        # By whether the span must be a phrase.
        self._labels = numpy.where(is_empty, EMPTY, label), label
        self._label_losses = _or_infinite(of_any), _or_infinite(first - second)

        _, by_start, self._by_end = alternatives.subtrees
        self._as_left = by_start.copy()  # like it, by start and width
        self._left_widths = numpy.ones(by_start.shape, numpy.int64)
        losses = numpy.full(by_start.shape, numpy.inf, numpy.float32)
        as_a_phrase = (empty - first).clip(min=0)  # what a span loses by that
        fences = by_start.shape[1]
        for width in range(2, fences):
            count = fences - width
            self._as_left[:, :count, width] -= as_a_phrase.diagonal(width, 1, 2)
            if width > 2:
                # Shape: (batch, spans, splits), as in CYK.
                rights = self._by_end[:, width:, width - 1 : 0 : -1]
                best, place, next_best = _best_two(self._as_left[:, :count, 1:width] + rights)
                self._left_widths[:, :count, width] = 1 + place
                losses[:, :count, width] = best - next_best
        self._split_losses = _or_infinite(losses)

    def label(self, row: int, start: int, end: int, *, is_left: bool) -> tuple[int, float]:
        """Return a span's best label, and what the next one loses."""
        is_phrase = is_left and end - start > 1
        labels, losses = self._labels[is_phrase], self._label_losses[is_phrase]
        return labels.item(row, start, end), losses.item(row, start, end)

    def split(self, row: int, start: int, end: int) -> tuple[int, float]:
        """Return the best place at which a span's halves meet, and what the next one loses."""
        place = row, start, end - start
        return start + self._left_widths.item(place), self._split_losses.item(place)

    def labels(self, row: int, start: int, end: int, *, is_left: bool) -> Choices:
        """Return all the labels that a span can take."""
        first = EMPTY + 1 if is_left and end - start > 1 else EMPTY
        return ranked(self.alternatives.scores(row, start, end)[first:], first)

    def splits(self, row: int, start: int, end: int) -> Choices:
        """Return all the places at which a span's halves can meet."""
        width = end - start
        totals = self._as_left[row, start, 1:width] + self._by_end[row, end, width - 1 : 0 : -1]
        return ranked(totals, start + 1)


def _best_two_phrases(scores: ndarray) -> tuple[ndarray, ...]:
    """Return each span's score as no phrase, its best other score and label, and the next score."""
    phrases = scores.copy()
    phrases[..., EMPTY] = -numpy.inf
    return scores[..., EMPTY], *_best_two(phrases)


def _best_two(scores: ndarray) -> tuple[ndarray, ndarray, ndarray]:
    """Return the highest along the last axis, its place, and the next. It spoils `scores`."""
    best, places = highest(scores)
    numpy.put_along_axis(scores, places[..., None], -numpy.inf, axis=-1)
    return best, places, highest(scores)[0]


def _or_infinite(losses: ndarray) -> ndarray:
    """Return some losses, with no limit to those of choices that are impossible."""
    return numpy.where(losses > -IMPOSSIBLE / 2, math.inf, losses)
