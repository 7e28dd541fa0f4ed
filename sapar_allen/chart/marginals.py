"""The distribution over trees in which probability is proportional to exp(score)."""

import numpy
from numpy import ndarray

from sapar_allen.chart.inside import (
    InsideTotals,
    inside,
    log_sum_exp,
    one_binarisation,
    single_words,
    splits_of,
)
from sapar_allen.chart.scores import EMPTY, SpanScores, look_up


def label_marginals(scores: SpanScores, starts: ndarray, ends: ndarray) -> ndarray:
    """Return the probability that each given span has each label, (batch, spans, labels)."""
    # Shape: (batch, spans, 1)
    is_phrase = look_up(phrase_marginals(scores), starts, ends)[..., None]
    shares = _softmax(scores.of(starts, ends)[..., EMPTY + 1 :].astype(float))
    return numpy.concatenate([1 - is_phrase, is_phrase * shares], axis=-1).clip(0, 1)


def phrase_marginals(scores: SpanScores) -> ndarray:
    """Return a chart of the probability that each span is a phrase."""
    phrase, empty = scores.charts(_phrase_and_empty)
    as_left, as_right = one_binarisation(phrase, empty, numpy.logaddexp)
    is_left, is_right = _outside(inside(as_left, as_right, log_sum_exp), scores.lengths)
    # A left child of several words is always a phrase. Any other span may be empty.
    share = numpy.exp(phrase - as_right)
    return is_left * numpy.where(single_words(phrase), share, 1) + is_right * share


def log_totals(scores: SpanScores) -> ndarray:
    """Return the logarithm of the sum of exp(score) over each sentence's trees."""
    phrase, empty = scores.charts(_phrase_and_empty)
    charts = one_binarisation(phrase, empty, numpy.logaddexp)
    return inside(*charts, log_sum_exp).roots(scores.lengths)


def _outside(totals: InsideTotals, lengths: ndarray) -> tuple[ndarray, ndarray]:
    """Return the probability that each span is a left child, and a right child or the root."""
    is_left, is_right = numpy.zeros_like(totals.left), numpy.zeros_like(totals.right)
    is_right[numpy.arange(len(lengths)), 0, lengths] = 1
    fences = is_left.shape[1]
    for width in range(fences - 1, 1, -1):
        starts, middles, ends = splits_of(width, fences)
        # Shape: (batch, spans, splits). A span hands its probability down to its children.
        by_split = _softmax(totals.left[:, starts, middles] + totals.right[:, middles, ends])
        by_split *= is_left[:, starts, ends] + is_right[:, starts, ends]
        is_left[:, starts, middles] += by_split
        is_right[:, middles, ends] += by_split
    return is_left, is_right


def _phrase_and_empty(scores: ndarray) -> tuple[ndarray, ndarray]:
    """Return each span's log total over the labels of phrases, and its score as no phrase.

    Both are in double precision, since a long sentence's totals run into thousands.
    """
    return log_sum_exp(scores[..., EMPTY + 1 :]).astype(float), scores[..., EMPTY].astype(float)


def _softmax(scores: ndarray) -> ndarray:
    weights = numpy.exp(scores - scores.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)
