"""Find the cheapest ways through a series of decisions, looking only where a cheaper one may lie.

Each decision has choices, whose losses are known beforehand. Taking a choice may turn out to cost
more, and leads to further decisions. So the known losses are lower bounds, and the search is branch
and bound, with each decision solved once. If the first choices cost nothing, it tries no others.
"""

import heapq
import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Generic, NamedTuple, Protocol, TypeVar

from sapar_allen.chart.alternatives import Choices
from sapar_allen.decoding.phrases import Phrase

Decision = TypeVar("Decision", bound=Hashable)

_NOT_YET_LISTED = Choices([], [])
ROUNDING = 1e-9  # by which two sums of the same costs may differ
_STRIDE = 1.5  # how far past its nearest rival an option is followed, before that has its turn


class Problem(Protocol[Decision]):
    """A series of decisions, as a `Search` asks about it."""

    def choices(self, decision: Decision) -> Choices:
        """Return a decision's choices, of which there is at least one."""

    def outcome(
        self, decision: Decision, choice: int
    ) -> tuple[float, Phrase | None, Sequence[Decision]]:
        """Say what follows from taking one of the values that `choices` lists.

        Returns:
            What it costs beyond the loss that is listed, which is infinite if it is forbidden; the
            phrase that it makes, if it makes one; and the decisions that it leads to.
        """

    def free_phrases(self, decision: Decision) -> Sequence[Phrase] | None:
        """Return the phrases of a decision's first choices, if those are known to cost nothing."""


class Solution(NamedTuple):
    """One way through all the decisions: what it loses in all, and its phrases in any order."""

    loss: float
    phrases: list[Phrase]


class _Node(Generic[Decision]):
    """A decision, with what the search has found out about it."""

    def __init__(self, decision: Decision, free: Sequence[Phrase] | None) -> None:
        self.decision = decision
        self.free = free  # its phrases, if its first choices are known to cost nothing
        self.bound = 0.0  # no way through it costs less. Once it is solved, the best costs this
        self.is_solved = free is not None
        self.choices = _NOT_YET_LISTED
        self.tried = 0  # so many of the choices have become options
        self.untried_loss = 0.0  # that of the next choice
        self.pending: list[tuple[float, int, _Option]] = []  # a heap, by their bounds
        self.ranked: list[tuple[float, _Option]] = []  # the best options, with their whole costs

    def next_bound(self) -> float:
        """Return the least that an option can cost which is not yet ranked."""
        if self.pending and self.pending[0][0] < self.untried_loss:
            return self.pending[0][0]
        return self.untried_loss


@dataclass(slots=True)
class _Option:
    """A choice that has been tried.

    Attributes:
        cost: Its known loss and its further cost, without those of its parts.
        phrase: The phrase that it makes, if any.
        parts: The decisions that it leaves to be made.
    """

    cost: float
    phrase: Phrase | None
    parts: list[_Node]

    def assess(self) -> tuple[float, bool]:
        """Return the least that it can cost with its parts, and whether it does cost that."""
        bound, is_solved = self.cost, True
        for part in self.parts:
            bound += part.bound
            is_solved = is_solved and part.is_solved
        return bound, is_solved


# Linked lists, so that drafts share what they have in common.
_Agenda = tuple[_Node, "_Agenda"] | None
_Phrases = tuple[Phrase, "_Phrases"] | None


class _Draft(NamedTuple):
    """An unfinished solution, which will take the option `rank` at the agenda's first decision."""

    bound: float
    arrival: int  # breaks ties
    base: float  # its loss, if it took the best option there
    rank: int
    agenda: _Agenda
    phrases: _Phrases


class Search(Generic[Decision]):
    """The solutions of a problem. The best is found at once, and the others on demand.

    Args:
        root: The first decision.
        limit: The most that the best solution is known to lose.
        steps: How many steps each solution may take. After that the search settles for the best
            that it has seen, so that no input can hold it up.
    """

    def __init__(
        self, problem: Problem[Decision], root: Decision, limit: float, steps: int
    ) -> None:
        self._problem = problem
        self._steps = steps
        self._steps_left = steps
        self._nodes: dict[Decision, _Node[Decision]] = {}
        self._arrivals = count()
        self._root = self._node(root)
        self._rank_next(self._root, limit + ROUNDING)
        if not self._root.is_solved:  # the limit was too low
            self._rank_next(self._root, math.inf)

    def best(self) -> Solution:
        """Return the cheapest solution that was found."""
        phrases: list[Phrase] = []
        waiting = [self._root]
        while waiting:
            node = waiting.pop()
            if node.free is not None:
                phrases += node.free
                continue
            _, option = node.ranked[0]
            if option.phrase:
                phrases.append(option.phrase)
            waiting += option.parts
        return Solution(self._root.bound, phrases)

    def in_order(self) -> Iterator[Solution]:
        """Yield every solution, the best first.

        The most promising draft is finished with the best options. A draft waits under a lower
        bound until the cost of its option is known.
        """
        loss = self._root.bound
        queue = [_Draft(loss, next(self._arrivals), loss, 0, (self._root, None), None)]
        while queue:
            draft = heapq.heappop(queue)
            assert draft.agenda is not None
            node = draft.agenda[0]
            is_unknown = draft.rank == len(node.ranked)
            if is_unknown:
                self._rank_next(node, node.next_bound() + _STRIDE)
            if is_unknown or self._loss(draft.base, node, draft.rank) > draft.bound + ROUNDING:
                self._queue(queue, draft.base, draft.rank, draft.agenda, draft.phrases, draft.bound)
            else:
                yield self._finished(draft, queue)

    def allow_more_steps(self) -> None:
        """Restore the whole allowance of steps, for the next solution."""
        self._steps_left = self._steps

    def _finished(self, draft: _Draft, queue: list[_Draft]) -> Solution:
        """Finish a draft with the best option at each later decision, and return its solution.

        At each decision, a draft that takes the next option is queued.
        """
        _, _, base, rank, agenda, phrases = draft
        while agenda:
            node, rest = agenda
            if not node.ranked:
                self._rank_next(node, math.inf)
            self._queue(queue, base, rank + 1, agenda, phrases, draft.bound)
            _, option = node.ranked[rank]
            if option.phrase:
                phrases = (option.phrase, phrases)
            for part in option.parts:
                rest = (part, rest)
            base = draft.bound
            rank = 0
            agenda = rest
        listed = []
        while phrases:
            phrase, phrases = phrases
            listed.append(phrase)
        return Solution(draft.bound, listed)

    def _queue(
        self,
        queue: list[_Draft],
        base: float,
        rank: int,
        agenda: tuple[_Node, _Agenda],
        phrases: _Phrases,
        least: float,
    ) -> None:
        """Queue a draft under a bound of `least` or more, unless it has no option `rank`."""
        bound = max(least, self._loss(base, agenda[0], rank))
        if bound < math.inf:
            heapq.heappush(queue, _Draft(bound, next(self._arrivals), base, rank, agenda, phrases))

    @staticmethod
    def _loss(base: float, node: _Node, rank: int) -> float:
        """Return the least that a draft can lose, if it takes the option `rank`."""
        is_ranked = rank < len(node.ranked)
        cost = node.ranked[rank][0] if is_ranked else node.next_bound()
        return base + cost - node.bound

    def _node(self, decision: Decision) -> _Node[Decision]:
        """Return a decision's node, which is made when the decision is first met."""
        node = self._nodes.get(decision)
        if node is None:
            node = self._nodes[decision] = _Node(decision, self._problem.free_phrases(decision))
        return node

    def _rank_next(self, node: _Node[Decision], limit: float) -> None:
        """Find a node's next best option, unless that costs over `limit`.

        Trees can be deeper than Python's stack, so the calls for the parts are kept in a list.
        """
        calls = [self._ranking(node, limit)]
        while calls:
            needed = next(calls[-1], None)
            if needed:
                calls.append(self._ranking(*needed))
            else:
                calls.pop()

    def _ranking(self, node: _Node[Decision], limit: float) -> Iterator[tuple[_Node, float]]:
        """Do the work of `_rank_next`. Yield each part to solve first, with its limit."""
        pending = node.pending
        while (least := node.next_bound()) < math.inf:
            self._steps_left -= 1
            is_hurried = self._steps_left < 0
            if least > limit and not is_hurried:
                break
            if pending and is_hurried:
                option = _most_nearly_solved(pending)
            elif pending and least == pending[0][0]:
                _, _, option = heapq.heappop(pending)
            else:
                option = self._next_option(node)
            bound, is_solved = option.assess()
            rival = node.next_bound()
            reach = math.inf if is_hurried else min(limit, rival + _STRIDE)
            for part in option.parts:
                if not part.is_solved and bound <= reach and bound < math.inf:
                    yield part, part.bound + reach - bound + ROUNDING
                    bound, is_solved = option.assess()
            if bound == math.inf:
                continue
            if is_solved and (is_hurried or bound <= rival):
                node.ranked.append((bound, option))
                if not node.is_solved:
                    node.bound = bound
                    node.is_solved = True
                return
            if is_solved:
                limit = min(limit, bound)
            heapq.heappush(pending, (bound, next(self._arrivals), option))
        if not node.is_solved:
            node.bound = least

    def _next_option(self, node: _Node[Decision]) -> _Option:
        """Try the best of a node's choices that has not yet been tried."""
        if not node.tried:
            node.choices = self._problem.choices(node.decision)
        choices, losses = node.choices
        cost, phrase, decisions = self._problem.outcome(node.decision, choices[node.tried])
        option = _Option(node.untried_loss + cost, phrase, list(map(self._node, decisions)))
        node.tried += 1
        node.untried_loss = losses[node.tried] if node.tried < len(losses) else math.inf
        return option


def _most_nearly_solved(pending: list[tuple[float, int, _Option]]) -> _Option:
    """Take from a heap its cheapest option that is solved, or else its first."""
    solved = [entry for entry in pending if entry[2].assess()[1]]
    entry = min(solved or pending)
    pending.remove(entry)
    heapq.heapify(pending)
    return entry[2]
