"""How sure a chart parser is of each bracket of its trees."""

from collections.abc import Sequence
from functools import cache

import numpy

from sapar_allen.chart.cyk import BestTrees
from sapar_allen.chart.marginals import label_marginals
from sapar_allen.chart.scores import SpanScores
from sapar_allen.trees.constraints import Chain


def probabilities(
    scores: SpanScores, trees: BestTrees, chains: Sequence[Chain]
) -> list[list[float]]:
    """Return the probability of each bracket of each tree, in order of opening.

    A bracket is there in every chain that has its label. X over X needs the label twice.
    """

    @cache
    def having(label: str, times: int) -> numpy.ndarray:
        """Return a mask of the chains that have a label at least so many times."""
        return numpy.array([chain.count(label) >= times for chain in chains])

    found = []
    marginals = label_marginals(scores, trees.starts, trees.ends)
    for labels, by_span in zip(trees.labels.tolist(), marginals, strict=True):
        column = []
        for label_id, by_label in zip(labels, by_span, strict=True):
            chain = chains[label_id]
            for depth, label in enumerate(chain):
                times = chain[: depth + 1].count(label)
                column.append(min(1.0, float(by_label @ having(label, times))))
        found.append(column)
    return found
