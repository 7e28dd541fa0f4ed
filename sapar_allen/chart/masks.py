"""Keep a chart to the trees that obey constraints."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import compress
from typing import NamedTuple

import numpy
from numpy import ndarray

from sapar_allen.chart.scores import EMPTY, IMPOSSIBLE, SpanScores, look_up
from sapar_allen.trees.constraints import Bounds, Chain, Constraints

Allowed = tuple[bool, ...]  # by label

_ROOT_PENALTY = 1e4  # far more than any label scores


class Mask(NamedTuple):
    """The labels that one sentence's spans may take. A span that may not be EMPTY is required.

    Attributes:
        usual: What is allowed to any span that `special` does not name.
        special: What is allowed to particular spans, by their start and end.
    """

    usual: Allowed
    special: Mapping[Bounds, Allowed]

    @classmethod
    def of(cls, constraints: Constraints | None, chains: Sequence[Chain]) -> "Mask":
        """Return the mask that holds a sentence to its constraints, if it has any.

        Where a partial tree has labels that training never saw, any phrase will do.

        Args:
            chains: The model's labels, by id.
        """
        rules = constraints or Constraints()

        def allowed(bounds: Bounds | None) -> Allowed:
            labels = tuple(rules.allows(bounds, chain) for chain in chains)
            if any(labels):
                return labels
            return tuple(map(bool, chains))  # all but EMPTY, whose chain has no labels

        return cls(
            allowed(None),
            {bounds: allowed(bounds) for bounds in (*rules.required, *rules.forbidden)},
        )

    def narrowed(
        self, common: Allowed, kept: Iterable[tuple[int, int, int]], chains: Sequence[Chain]
    ) -> "Mask":
        """Return a mask that allows only the `common` labels, except at the phrases `kept`.

        A span that would be left with no label keeps the shortest chains that it had.

        Args:
            common: Whether each label may stay.
            kept: The start, end and label of each phrase that may stay even if its label is not
                common.
            chains: The model's labels, by id.
        """
        own = {(start, end): label for start, end, label in kept if not common[label]}

        def allowed(bounds: Bounds | None) -> Allowed:
            before = self.special.get(bounds, self.usual) if bounds else self.usual
            labels = set(compress(range(len(chains)), before))
            left = {label for label in labels if common[label] or (bounds, label) in own.items()}
            if not left:
                shortest = min(len(chains[label]) for label in labels)
                left = {label for label in labels if len(chains[label]) == shortest}
            return tuple(label in left for label in range(len(chains)))

        return Mask(allowed(None), {bounds: allowed(bounds) for bounds in (*self.special, *own)})


def masked(scores: SpanScores, masks: Sequence[Mask]) -> SpanScores:
    """Return scores under which any tree that breaks a mask is IMPOSSIBLE."""
    kinds, barred = barred_labels(masks, int(scores.lengths.max()) + 1)

    def of(starts: ndarray, ends: ndarray) -> ndarray:
        is_barred = barred[look_up(kinds, starts, ends)]
        return numpy.where(is_barred, numpy.float32(IMPOSSIBLE), scores.of(starts, ends))

    return scores._replace(of=of)


def rooted(scores: SpanScores) -> SpanScores:
    """Return scores under which the whole sentence is a phrase, unless a mask forbids that."""

    def of(starts: ndarray, ends: ndarray) -> ndarray:
        found = scores.of(starts, ends)
        is_whole_sentence = (starts == 0) & (ends == scores.lengths[:, None])
        found[is_whole_sentence, EMPTY] -= _ROOT_PENALTY
        return found

    return scores._replace(of=of)


def barred_labels(masks: Sequence[Mask], fences: int) -> tuple[ndarray, ndarray]:
    """Return a chart of each span's kind, and the labels barred to each kind, (kinds, labels).

    Spans are of one kind if they allow the same labels. A binary tree in which nothing crosses a
    span must have that span. So the spans that cross a required one may take no label, not even
    EMPTY.
    """
    nothing = 0
    kinds = {(False,) * len(masks[0].usual): nothing}
    charts = numpy.empty((len(masks), fences, fences), numpy.int64)
    for chart, (usual, special) in zip(charts, masks, strict=True):
        chart.fill(kinds.setdefault(usual, len(kinds)))
        for span, allowed in special.items():
            chart[span] = kinds.setdefault(allowed, len(kinds))
        required = (span for span, allowed in special.items() if not allowed[EMPTY])
        for start, end in required:
            chart[:start, start + 1 : end] = nothing  # these cross its start
            chart[start + 1 : end, end + 1 :] = nothing  # and these its end
    return charts, ~numpy.array(list(kinds))
