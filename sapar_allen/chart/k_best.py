"""The k best distinct trees, exactly and in order.

A tree is a set of decisions: each span's label, and where it splits. Any other tree is the best one
with some changes, each of which takes a decision's next choice, and loses a known amount by it. So
each tree that is found lists the changes that are still open to it, and the cheapest comes next.

No tree is met twice, since a change closes the cheaper changes on its list, and the splits above
it. A phrase's children branch to the right, as `inside.one_binarisation` explains.
"""

import heapq
import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from sapar_allen.chart.alternatives import Choices
from sapar_allen.chart.runners_up import RunnersUp
from sapar_allen.chart.scores import EMPTY

_Phrase = tuple[int, int, int]  # start, end and label
_LABEL, _LEFT_LABEL, _SPLIT = range(3)  # the kinds of decision. A left child must be a phrase
# What it loses; the start and end of its span; the decision's kind; and the rank of its new choice.
_Change = tuple[float, int, int, int, int]
_Part = tuple[list[_Phrase], list[_Change]]  # some phrases, and the changes that are open to them


class RankedTree(NamedTuple):
    """One of a sentence's best trees, with the sum of its spans' scores."""

    score: float
    phrases: list[_Phrase]  # in order of opening


def ranked_trees(chart: RunnersUp, row: int, most_loss: float = math.inf) -> Iterator[RankedTree]:
    """Yield one sentence's trees, the best first. Each is found only when it is asked for.

    Args:
        row: The sentence's number in the chart's batch.
        most_loss: Trees that lose this much against the best, or more, are left out.
    """
    sentence = _Sentence(chart, row, most_loss)
    best_score = chart.alternatives.best_score(row)
    phrases, changes = sentence.best_over(0, chart.alternatives.length(row), _LABEL)
    changes, loss = sorted(changes), 0.0
    arrivals = count()  # they break ties
    # Each entry stands for a tree with the change at `place` on its list. It starts with that loss.
    queue: list[tuple[float, int, float, list[_Phrase], list[_Change], int]] = []

    def offer(place: int) -> None:
        if place < len(changes) and (total := loss + changes[place][0]) < most_loss:
            heapq.heappush(queue, (total, next(arrivals), loss, phrases, changes, place))

    while True:
        yield RankedTree(best_score - loss, phrases)
        offer(0)
        if not queue:
            return
        total, _, loss, phrases, changes, place = heapq.heappop(queue)
        offer(place + 1)
        phrases, changes = sentence.changed(phrases, changes[place], changes[place + 1 :])
        loss = total


class _Sentence:
    """One sentence's best subtrees, and what a change makes of a tree."""

    def __init__(self, chart: RunnersUp, row: int, most_loss: float) -> None:
        self._chart, self._row, self._most_loss = chart, row, most_loss
        self._known: dict[tuple[int, int, int], _Part] = {}
        self._choices: dict[tuple[int, int, int], Choices] = {}

    def changed(self, phrases: list[_Phrase], change: _Change, later: list[_Change]) -> _Part:
        """Return a tree's phrases after a change, and which changes are then open, in order."""
        _, start, end, kind, rank = change
        choices, losses = self._choices_at(start, end, kind)
        still_open = [
            other
            for other in later
            if other[3] != _SPLIT or other[1] > start or other[2] < end or other[1:3] == change[1:3]
        ]
        after_own = bisect_right(phrases, (start, -end), key=_opening)
        if kind == _SPLIT:
            left, left_changes = self.best_over(start, choices[rank], _LEFT_LABEL)
            right, right_changes = self.best_over(choices[rank], end, _LABEL)
            phrases = phrases[:after_own] + left + right + phrases[bisect_left(phrases, (end,)) :]
            still_open = [
                other
                for other in still_open
                if other[1] < start or other[2] > end or other[1:3] == change[1:3]
            ]
            still_open += left_changes + right_changes
        else:
            own = [] if choices[rank] == EMPTY else [(start, end, choices[rank])]
            before = bisect_left(phrases, (start, -end), key=_opening)
            phrases = phrases[:before] + own + phrases[after_own:]
        if rank + 1 < len(choices):
            still_open.append((losses[rank + 1] - losses[rank], start, end, kind, rank + 1))
        return phrases, sorted(still_open)

    def best_over(self, start: int, end: int, kind: int) -> _Part:
        """Return the best subtree over a span, whose own label is a decision of this kind.

        Trees can be deeper than Python's stack, so the spans that wait are kept in a list.
        """
        known, whole = self._known, (start, end, kind)
        waiting = [] if whole in known else [whole]
        while waiting:
            start, end, kind = span = waiting[-1]
            label, loss = self._chart.label(self._row, start, end, is_left=kind == _LEFT_LABEL)
            phrases = [] if label == EMPTY else [(start, end, label)]
            changes = [(loss, start, end, kind, 1)] if loss < self._most_loss else []
            if end - start > 1:
                middle, loss = self._chart.split(self._row, start, end)
                halves = (start, middle, _LEFT_LABEL), (middle, end, _LABEL)
                if unknown := [half for half in halves if half not in known]:
                    waiting += unknown
                    continue
                if loss < self._most_loss:
                    changes.append((loss, start, end, _SPLIT, 1))
                for half in halves:
                    phrases += known[half][0]
                    changes += known[half][1]
            known[span] = phrases, changes
            waiting.pop()
        return known[whole]

    def _choices_at(self, start: int, end: int, kind: int) -> Choices:
        """Return all the choices of a decision, the best first."""
        key = start, end, kind
        if key not in self._choices:
            if kind == _SPLIT:
                self._choices[key] = self._chart.splits(self._row, start, end)
            else:
                is_left = kind == _LEFT_LABEL
                self._choices[key] = self._chart.labels(self._row, start, end, is_left=is_left)
        return self._choices[key]


def _opening(phrase: _Phrase) -> tuple[int, int]:
    return phrase[0], -phrase[1]
