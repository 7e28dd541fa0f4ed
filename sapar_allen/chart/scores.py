"""Span scores that are worked out on demand, and the charts that summarise them.

A chart has the shape (batch, fences, fences): `chart[b, start, end]` is about words[start:end].
Entries with start >= end, or past a sentence's length, may hold any finite value. No array here
has both a chart's size and a label axis, so memory is O(n^2).
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy
from numpy import ndarray

EMPTY = 0  # the label of a span that is no phrase; a model scores it 0
IMPOSSIBLE = -1e20  # finite, so that gradients stay defined, with room to be added up in fp32
TILE = 128  # fenceposts along each side of a square of the chart


class SpanScores(NamedTuple):
    """The score of each label on each span of a batch, as a function to call for some spans."""

    # Takes starts and ends, each (batch, spans), and gives (batch, spans, labels). It must give
    # finite scores to spans that are empty or lie past a sentence's end.
    of: Callable[[ndarray, ndarray], ndarray]
    lengths: ndarray  # (batch,), in words
    chunk: int  # about how many spans to ask for at a time

    def charts(self, summarise: Callable[[ndarray], Sequence[ndarray]]) -> list[ndarray]:
        """Score every span, a chunk at a time, and return a chart for each summary of the scores.

        Args:
            summarise: Takes scores of shape (batch, spans, labels), and gives one array of shape
                (batch, spans) for each chart, such as the best score and the best label.
        """
        batch = len(self.lengths)
        fences = int(self.lengths.max()) + 1
        all_starts, all_ends = all_spans(fences)
        step = max(1, self.chunk // batch)
        charts: list[ndarray] = []
        for first in range(0, len(all_starts), step):
            starts, ends = all_starts[first : first + step], all_ends[first : first + step]
            scores = self.of(starts[None].repeat(batch, 0), ends[None].repeat(batch, 0))
            summaries = summarise(scores)
            if not charts:
                shape = (batch, fences, fences)
                charts = [numpy.zeros(shape, summary.dtype) for summary in summaries]
            for chart, summary in zip(charts, summaries, strict=True):
                chart[:, starts, ends] = summary
        return charts

    def tempered(self, temperature: float) -> "SpanScores":
        """Return the scores divided by a temperature, which calibrates their probabilities."""
        return self._replace(of=lambda starts, ends: self.of(starts, ends) / temperature)


@lru_cache(maxsize=1)  # a batch asks again, and the next is often as long
def all_spans(fences: int) -> tuple[ndarray, ndarray]:
    """Return the starts and ends of all the spans in a chart with so many fenceposts.

    They come tile by tile, so that the spans of one chunk have much in common.
    """
    starts, ends = numpy.nonzero(~numpy.tri(fences, dtype=bool))
    if fences <= TILE:
        return starts, ends
    order = numpy.lexsort((ends // TILE, starts // TILE))
    return starts[order], ends[order]


def averaged(members: Sequence[SpanScores]) -> SpanScores:
    """Return an ensemble's scores, which are the mean of its members'."""
    if len(members) == 1:
        return members[0]

    def mean(starts: ndarray, ends: ndarray) -> ndarray:
        return numpy.mean([member.of(starts, ends) for member in members], axis=0)

    return SpanScores(mean, members[0].lengths, min(member.chunk for member in members))


def look_up(chart: ndarray, starts: ndarray, ends: ndarray) -> ndarray:
    """Return a chart's entries for some spans. Starts, ends and entries are (batch, spans)."""
    return chart[numpy.arange(len(chart))[:, None], starts, ends]
