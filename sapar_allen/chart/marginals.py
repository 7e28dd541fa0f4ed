"""The distribution over trees in which probability is proportional to exp(score)."""

import numpy
from numpy import ndarray

from sapar_allen.chart.inside import (
    InsideTotals,
    inside,
    left_children,
    log_sum_exp,
    one_binarisation,
    right_children,
    single_words,
)
from sapar_allen.chart.scores import EMPTY, SpanScores, all_spans, look_up


def label_marginals(scores: SpanScores, starts: ndarray, ends: ndarray) -> ndarray:
    """Return the probability that each given span has each label, (batch, spans, labels)."""
    # Shape: (batch, spans, 1)
    is_phrase = look_up(phrase_marginals(scores), starts, ends)[..., None]
    shares = _softmax(scores.of(starts, ends)[..., EMPTY + 1 :].astype(float))
    return numpy.concatenate([1 - is_phrase, is_phrase * shares], axis=-1).clip(0, 1)


def phrase_marginals(scores: SpanScores) -> ndarray:
    """Return a chart of the probability that each span is a phrase."""
    phrase, empty = scores.charts(_phrase_and_empty)
    as_left, as_right = one_binarisation(phrase, empty)
    is_left, is_right = _outside(inside(as_left, as_right), scores.lengths)
    # A left child of several words is always a phrase. Any other span may be empty.
    share = numpy.exp(phrase - as_right)
    return is_left * numpy.where(single_words(phrase), share, 1) + is_right * share


def log_totals(scores: SpanScores) -> ndarray:
    """Return the logarithm of the sum of exp(score) over each sentence's trees."""
    phrase, empty = scores.charts(_phrase_and_empty)
    charts = one_binarisation(phrase, empty)
    return inside(*charts).roots(scores.lengths)


def _outside(totals: InsideTotals, lengths: ndarray) -> ndarray:
    """Return two charts: the probability that a span is a left child, and a right child or root."""
    fences, _, batch = totals.left.shape
    is_left, is_right = numpy.zeros((2, fences, fences, batch))  # laid out as the totals are
    is_right[lengths, lengths, numpy.arange(batch)] = 1
    for width in range(fences - 1, 1, -1):
        # Shape: (splits, spans, batch). A span hands its probability down to its children.
        by_split = numpy.exp(totals.by_split(width) - totals.below[width, :-width])
        by_split *= is_left[width, :-width] + is_right[width, width:]
        is_left[left_children(width)] += by_split
        is_right[right_children(width)] += by_split
    starts, ends = all_spans(fences)
    charts = numpy.zeros((2, batch, fences, fences))
    charts[..., starts, ends] = is_left[ends - starts, starts].T, is_right[ends - starts, ends].T
    return charts


def _phrase_and_empty(scores: ndarray) -> tuple[ndarray, ndarray]:
    """Return each span's log total over the labels of phrases, and its score as no phrase.

    Both are in double precision, since a long sentence's totals run into thousands.
    """
    phrase = log_sum_exp(scores[..., EMPTY + 1 :], axis=-1)
    return phrase.astype(float), scores[..., EMPTY].astype(float)


def _softmax(scores: ndarray) -> ndarray:
    weights = numpy.exp(scores - scores.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)
