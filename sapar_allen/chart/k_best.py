"""The k best distinct trees, exactly and in order.

A tree is a series of decisions from the root down: each span's label, and then where it splits.
One `inside` pass tells what each option loses against the best. The search finishes the most
promising draft with the best options, and at each decision queues a draft that takes the next one.
"""

import heapq
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import count
from typing import NamedTuple

import numpy
from numpy import ndarray

from sapar_allen.chart.inside import best, inside, one_binarisation
from sapar_allen.chart.scores import EMPTY, IMPOSSIBLE, SpanScores


class RankedTree(NamedTuple):
    """One of a sentence's best trees, with the sum of its spans' scores."""

    score: float
    phrases: list[tuple[int, int, int]]  # start, end and label, parents first


class _Decision(NamedTuple):
    """A question about one span: which label it takes, or where it splits."""

    start: int
    end: int
    is_split: bool = False  # or else it is about the label
    is_left: bool = False  # the span is a left child


class _Options(NamedTuple):
    """The possible answers to a decision."""

    choices: list[int]  # labels or middles, the best first
    losses: list[float]  # against the best


# Linked lists, so that drafts share what they have in common.
@dataclass
class _Agenda:
    """The decisions that a draft has yet to make, the next one first."""

    decision: _Decision
    rest: "_Agenda | None"


@dataclass
class _Phrases:
    """The phrases that a draft has made so far, the latest first."""

    last: tuple[int, int, int]
    earlier: "_Phrases | None"


@dataclass(order=True)
class _Draft:
    """An unfinished tree, which will take the option `rank` at its next decision."""

    loss: float  # of its best completion, against the best tree
    arrival: int  # breaks ties
    agenda: _Agenda | None = field(compare=False)
    rank: int = field(compare=False)
    phrases: _Phrases | None = field(compare=False)


def ranked_trees(scores: SpanScores, counts: Sequence[int]) -> list[Iterator[RankedTree]]:
    """Return an iterator over each sentence's best trees, the best first.

    A tree is found only when it is asked for, and takes O(n) decisions.

    Args:
        counts: How many trees to give for each sentence. One that has fewer gives all that it has.
    """
    phrase, empty = scores.charts(
        lambda scores: (best(scores[..., EMPTY + 1 :]), scores[..., EMPTY])
    )
    charts = one_binarisation(phrase.astype(float), empty.astype(float), numpy.maximum)
    totals = inside(*charts, best)

    @cache
    def label_scores(start: int, end: int) -> ndarray:
        """Return one span's scores in every sentence, of shape (batch, labels)."""
        shape = (len(counts), 1)
        return scores.of(numpy.full(shape, start), numpy.full(shape, end))[:, 0].astype(float)

    def options(row: int, decision: _Decision) -> _Options:
        """Return the labels or middles that are possible at one of a sentence's decisions."""
        start, end = decision.start, decision.end
        if decision.is_split:
            first = start + 1
            values = totals.left[row, start, first:end] + totals.right[row, first:end, end]
        else:
            must_be_phrase = decision.is_left and end - start > 1  # see `one_binarisation`
            first = EMPTY + 1 if must_be_phrase else EMPTY
            values = label_scores(start, end)[row, first:]
        possible_count = (values > IMPOSSIBLE / 2).sum()
        order = numpy.argsort(-values, kind="stable")[:possible_count]
        return _Options((first + order).tolist(), (values.max() - values[order]).tolist())

    lengths = scores.lengths.tolist()
    top_scores = totals.roots(scores.lengths).tolist()
    return [
        _in_order(cache(partial(options, row)), lengths[row], top_scores[row], wanted)
        for row, wanted in enumerate(counts)
    ]


def _in_order(
    options: Callable[[_Decision], _Options], length: int, top_score: float, wanted: int
) -> Iterator[RankedTree]:
    """Yield up to `wanted` trees of one sentence, the first of which scores `top_score`."""
    arrivals = count()
    queue = [_Draft(0.0, next(arrivals), _Agenda(_Decision(0, length), None), 0, None)]
    while queue and wanted:
        draft = heapq.heappop(queue)
        agenda, rank, phrases = draft.agenda, draft.rank, draft.phrases
        while agenda:
            decision = agenda.decision
            choices, losses = options(decision)
            if rank + 1 < len(choices):
                loss = draft.loss + losses[rank + 1] - losses[rank]
                heapq.heappush(queue, _Draft(loss, next(arrivals), agenda, rank + 1, phrases))
            if not decision.is_split and choices[rank] != EMPTY:
                phrases = _Phrases((decision.start, decision.end, choices[rank]), phrases)
            agenda = _after(agenda, choices[rank])
            rank = 0
        yield RankedTree(top_score - draft.loss, _listed(phrases))
        wanted -= 1
        if len(queue) > 2 * wanted:
            queue = heapq.nsmallest(wanted, queue)


def _after(agenda: _Agenda, choice: int) -> _Agenda | None:
    """Return what is left to decide, once the first decision is made."""
    start, end = agenda.decision.start, agenda.decision.end
    if agenda.decision.is_split:
        right = _Agenda(_Decision(choice, end), agenda.rest)
        return _Agenda(_Decision(start, choice, is_left=True), right)
    if end - start > 1:
        return _Agenda(_Decision(start, end, is_split=True), agenda.rest)
    return agenda.rest


def _listed(phrases: _Phrases | None) -> list[tuple[int, int, int]]:
    """Return a linked list's phrases in the order in which they were made."""
    found = []
    while phrases:
        found.append(phrases.last)
        phrases = phrases.earlier
    return found[::-1]
