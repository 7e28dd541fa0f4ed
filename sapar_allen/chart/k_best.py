"""The k best distinct trees, exactly and in order."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import count
from typing import Any, NamedTuple

import numpy
import torch
from torch import Tensor

from sapar_allen.chart.inside import inside, one_binarisation
from sapar_allen.chart.labelled import EMPTY, SpanScores, fill_charts
from sapar_allen.chart.masks import IMPOSSIBLE


class ScoredTree(NamedTuple):
    score: float
    phrases: list[tuple[int, int, int]]  # start, end and label, parents first


class _Decision(NamedTuple):
    """The choice of a span's label, or of where it splits."""

    start: int
    end: int
    is_split: bool = False
    is_left: bool = False


# The options for a decision, best first, and what each loses against the best.
_Options = tuple[Sequence[int], Sequence[float]]


@torch.no_grad()
def k_best(
    score: SpanScores, lengths: Tensor, chunk: int, counts: Sequence[int]
) -> list[list[ScoredTree]]:
    """Return so many trees for each sentence, or all that it has.

    After one `inside` pass, each further tree takes O(n) decisions.
    """
    phrase, empty = fill_charts(
        score, lengths, chunk, lambda x: (x[..., EMPTY + 1 :].amax(-1), x[..., EMPTY])
    )
    totals = inside(*one_binarisation(phrase.double(), empty.double(), torch.maximum), torch.amax)
    left, right = (table.cpu().numpy() for table in totals)

    @cache
    def label_scores(start: int, end: int) -> numpy.ndarray:
        span = (torch.full_like(lengths, fence).unsqueeze(1) for fence in (start, end))
        return score(*span)[:, 0].double().cpu().numpy()

    def options(row: int, decision: _Decision) -> _Options:
        start, end, is_split, is_left = decision
        if is_split:
            first = start + 1
            scores = left[row, start, 1 : end - start] + right[row, end, start - end : -1]
        else:
            first = EMPTY + 1 if is_left and end - start > 1 else EMPTY
            scores = label_scores(start, end)[row, first:]
        order = numpy.argsort(-scores, kind="stable")[: (scores > IMPOSSIBLE / 2).sum()]
        return (first + order).tolist(), (scores.max() - scores[order]).tolist()

    rows = enumerate(zip(lengths.tolist(), totals.roots(lengths).tolist(), counts, strict=True))
    return [
        list(_in_order(cache(lambda x, row=row: options(row, x)), length, best, wanted))
        for row, (length, best, wanted) in rows
    ]


def _in_order(
    options: Callable[[_Decision], _Options], length: int, best: float, wanted: int
) -> Iterator[ScoredTree]:
    """Finish the most promising tree greedily, queueing the next option at each of its decisions.

    The decisions to come and the phrases so far are linked lists, which queued trees share.
    """
    arrival = count()
    queue: list[Any] = [(0.0, next(arrival), (_Decision(0, length), None), 0, None)]
    while queue and wanted:
        regret, _, agenda, rank, phrases = heapq.heappop(queue)
        while agenda:
            choices, losses = options(agenda[0])
            if rank + 1 < len(choices):
                further = regret + losses[rank + 1] - losses[rank]
                heapq.heappush(queue, (further, next(arrival), agenda, rank + 1, phrases))
            ((start, end, is_split, _), agenda), choice, rank = agenda, choices[rank], 0
            if is_split:
                agenda = (_Decision(start, choice, is_left=True), (_Decision(choice, end), agenda))
                continue
            if choice != EMPTY:
                phrases = ((start, end, choice), phrases)
            if end - start > 1:
                agenda = (_Decision(start, end, is_split=True), agenda)
        found = []
        while phrases:
            phrase, phrases = phrases
            found.append(phrase)
        yield ScoredTree(best - regret, found[::-1])
        wanted -= 1
        queue = heapq.nsmallest(wanted, queue)
