"""What a chart parser can say of each constituent: how sure it is, and what it attended to."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy
from torch import Tensor

from sapar_allen.chart.labelled import LabelledSpans, SpanScores, tempered
from sapar_allen.chart.marginals import label_marginals
from sapar_allen.data.ngrams import NAMESPACE
from sapar_allen.models.tree_model import Encoded
from sapar_allen.trees.constraints import Chain


def probabilities(
    score: SpanScores,
    lengths: Tensor,
    chunk: int,
    trees: LabelledSpans,
    chains: Sequence[Chain],
    temperature: float,
) -> list[list[float]]:
    """Return the probability of each bracket of each tree, in order of opening.

    A bracket is there in every chain that has its label. X over X needs the label twice.
    """

    @cache
    def having(label: str, times: int) -> numpy.ndarray:
        return numpy.array([chain.count(label) >= times for chain in chains])

    marginals = label_marginals(tempered(score, temperature), lengths, chunk, *trees[:2])
    return [
        [
            min(1.0, float(by_label @ having(label, chains[chain][: depth + 1].count(label))))
            for chain, by_label in zip(labels, by_span, strict=True)
            for depth, label in enumerate(chains[chain])
        ]
        for labels, by_span in zip(trees.labels.tolist(), marginals.cpu().numpy(), strict=True)
    ]


def attended_ngrams(encoded: Encoded, trees: LabelledSpans) -> list[list[list[dict[str, Any]]]]:
    """Return the n-grams of each bracket of each tree, the heaviest first."""
    model = encoded.model
    entries = model.vocab.get_index_to_token_vocabulary(NAMESPACE)
    ngrams, weights = model.span_scorer.attention(*encoded[1:], *trees[:2])

    def listed(matches: list[list[int]], weights: Tensor) -> list[dict[str, Any]]:
        ordered, order = weights.sort(descending=True, stable=True)
        kept = zip(order[ordered > 0].tolist(), ordered.tolist(), strict=False)
        return [
            {"ngram": entries[entry], "start": start, "end": end, "weight": weight}
            for (entry, start, end), weight in ((matches[k], weight) for k, weight in kept)
        ]

    return [
        [
            listed(matches, row)
            for chain, row in zip(labels, by_span, strict=True)
            for _ in model.chains[chain]
        ]
        for labels, matches, by_span in zip(
            trees.labels.tolist(), ngrams.tolist(), weights.cpu(), strict=True
        )
    ]
