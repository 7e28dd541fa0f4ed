"""A tree as a series of decisions, each of which costs what the chart and the grammar charge."""

import math
from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from sapar_allen.chart.alternatives import Alternatives, Choices
from sapar_allen.chart.scores import EMPTY
from sapar_allen.decoding.counts import CLOSING, OPENING
from sapar_allen.decoding.grammar import Costs, Grammar
from sapar_allen.decoding.phrases import Phrase
from sapar_allen.decoding.tags import WordTags
from sapar_allen.trees.constraints import Bounds, Chain

_WEIGHT = 0.5  # of the grammar, beside the model
_SPLIT, _LABEL, _TAG = range(3)
_DEAD_END = (math.inf, None, ())  # the outcome of a choice that is not allowed


class Judge(NamedTuple):
    """A grammar, with what it takes to weigh its costs against one model's scores."""

    grammar: Grammar
    costs: Costs
    chains: Sequence[Chain]  # by label id
    temperature: float  # the model's

    @property
    def scale(self) -> float:
        """The factor that turns the grammar's costs, which are log probabilities, into scores."""
        return _WEIGHT * self.temperature


class Place(NamedTuple):
    """Where a run of children stands: it ends at `end`, in a phrase with the label `phrase`."""

    phrase: str
    end: int
    before: str = OPENING  # the label or tag of the child before the run
    after: str = CLOSING  # and that of the child after it
    # The best tag of the child before, if it took another though the best fitted so far. The best
    # must then fail with the next child, or the same tree would be found again, with worse tags.
    passed_over: str | None = None


# Its kind, which is a span's split, its label or a word's tag; the span's start and end; its place.
Decision = tuple[int, int, int, Place]


def filling(start: int, place: Place) -> Decision:
    """Return the first decision for the run of children that begins at `start`."""
    return _LABEL, start, place.end, place


class Decisions:
    """The decisions that make up one sentence's trees, as a `Problem` for `search.py`.

    A phrase's children branch to the right.

    Args:
        row: The sentence's number in the chart's batch.
        first_phrases: The phrases of the chart's best tree. Only they may be rare chains.
        faulty: The spans at which that tree pays the grammar anything.
    """

    def __init__(
        self,
        chart: Alternatives,
        row: int,
        tags: WordTags,
        judge: Judge,
        first_phrases: Sequence[Phrase],
        faulty: Sequence[Bounds],
    ) -> None:
        self._chart = chart
        self._row = row
        self._tags = tags
        self._first_phrases = first_phrases
        self._grammar, self._costs, self._chains, _ = judge
        self._scale = judge.scale
        # The number of each first phrase that holds no fault, by its lowest label and its span.
        self._sound = {
            (self._chains[label][-1], start, end): number
            for number, (start, end, label) in enumerate(first_phrases)
            if not any(start <= left and right <= end for left, right in faulty)
        }
        self._known_choices: dict[tuple[int, int, int], Choices] = {}

    def free_phrases(self, decision: Decision) -> list[Phrase] | None:
        """Return the phrases inside a faultless phrase of the first tree, which need no search.

        Return None unless the decision is about all the children of such a phrase.
        """
        kind, start, end, place = decision
        is_whole_phrase = kind != _LABEL and end == place.end and place.before.startswith(OPENING)
        if not is_whole_phrase:
            return None
        number = self._sound.get((place.phrase, start, end))
        if number is None:
            return None
        inside = list(takewhile(lambda phrase: phrase[0] < end, self._first_phrases[number + 1 :]))
        first_child = self._tags.best[start]
        if inside and inside[0][0] == start:
            first_child = self._chains[inside[0][2]][0]
        if self._costs[place.phrase, place.before, first_child]:  # below another phrase than before
            return None
        return inside

    def choices(self, decision: Decision) -> Choices:
        """Return a decision's middles, label ids or ranks of tags, with what each loses."""
        key = decision[:3]  # the choices do not depend on the place
        if key not in self._known_choices:
            kind, start, end = key
            if kind == _SPLIT:
                found = self._chart.splits(self._row, start, end)
            elif kind == _LABEL:
                found = self._chart.labels(self._row, start, end)
            else:
                _, losses = self._tags.options(start)
                found = Choices(list(range(len(losses))), [self._scale * loss for loss in losses])
            self._known_choices[key] = found
        return self._known_choices[key]

    def outcome(
        self, decision: Decision, choice: int
    ) -> tuple[float, Phrase | None, Sequence[Decision]]:
        """Return what the grammar charges for a choice, its phrase, and the decisions that follow.

        A choice that is not allowed costs infinity.
        """
        kind, start, end, place = decision
        if kind == _SPLIT:
            return 0.0, None, [(_LABEL, start, choice, place)]
        if kind == _TAG:
            names, _ = self._tags.options(start)
            passes_over = choice > 0 and not self._costs[place.phrase, place.before, names[0]]
            passed_over = names[0] if passes_over else None
            cost, rest = self._add_child(place, names[choice], end, passed_over)
            return self._scale * cost, None, rest
        if choice == EMPTY:
            if end - start == 1:
                return 0.0, None, [(_TAG, start, end, place)]
            if end < place.end:  # a left child must be a word or a phrase
                return _DEAD_END
            return 0.0, None, [(_SPLIT, start, end, place)]
        chain = self._chains[choice]
        phrase = (start, end, choice)
        if not (self._grammar.is_usual(chain) or phrase in self._first_phrases):
            return _DEAD_END
        cost, rest = self._add_child(place, chain[0], end)
        opening = OPENING + place.phrase
        for above, below in pairwise(chain):
            cost += self._costs[above, opening, below] + self._costs[above, below, CLOSING]
            opening = OPENING + above
        inner_kind = _TAG if end - start == 1 else _SPLIT
        inside = (inner_kind, start, end, Place(chain[-1], end, opening))
        return self._scale * cost, phrase, [inside, *rest]

    def _add_child(
        self, place: Place, name: str, end: int, passed_over: str | None = None
    ) -> tuple[float, list[Decision]]:
        """Return what a child costs beside its neighbours, and the decision for the next child."""
        costs, phrase = self._costs, place.phrase
        if place.passed_over and not costs[phrase, place.passed_over, name]:
            return math.inf, []
        cost = costs[phrase, place.before, name]
        if end < place.end:
            return cost, [filling(end, Place(phrase, place.end, name, place.after, passed_over))]
        if passed_over and not costs[phrase, passed_over, place.after]:
            return math.inf, []
        return cost + costs[phrase, name, place.after], []
