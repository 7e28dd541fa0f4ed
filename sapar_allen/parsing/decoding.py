"""From a chart parser's span scores to its parses, for any back end."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from itertools import compress

import numpy

from sapar_allen.archive.runtime import FUNCTIONS_HEAD
from sapar_allen.chart.cyk import BestTrees, decode
from sapar_allen.chart.k_best import k_best
from sapar_allen.chart.marginals import label_marginals
from sapar_allen.chart.masks import Mask, masked
from sapar_allen.chart.scores import EMPTY, SpanScores
from sapar_allen.parsing.backend import Parse
from sapar_allen.parsing.explanations import Attention, warn_if_uniform
from sapar_allen.parsing.request import Request
from sapar_allen.trees.constraints import Chain
from sapar_allen.trees.tree import UNKNOWN_TAG, Bracket, Span, Tree


def decode_requests(
    requests: Sequence[Request],
    scores: SpanScores,
    chains: Sequence[Chain],
    temperatures: Sequence[float | None],
) -> list[Parse]:
    """Give each its best tree, and what else the chart can tell. The requests must have tags.

    `chains` are the labels by id, and `temperatures` has one for each member of an ensemble.
    """
    if any(request.constraints for request in requests):
        scores = masked(scores, [Mask.of(request.constraints, chains) for request in requests])
    best = decode(scores)
    rows = numpy.stack(best, axis=-1).tolist()
    parses = [
        Parse(tree_of(request, row, chains)) for request, row in zip(requests, rows, strict=True)
    ]

    asked = [request.options.get("confidence") for request in requests]
    if any(asked):
        found = probabilities(scores.tempered(_mean_temperature(temperatures)), best, chains)
        for parse, column in compress(zip(parses, found, strict=True), asked):
            parse.probabilities = column

    counts = [request.options.get("k_best") or 0 for request in requests]
    if any(counts):
        for request, parse, ranked in zip(requests, parses, k_best(scores, counts), strict=True):
            if request.options.get("k_best"):
                parse.k_best = [
                    (tree_of(request, tree.phrases, chains), tree.score) for tree in ranked
                ]
    return parses


def with_tags(request: Request, predicted: Sequence[str] | None) -> Request:
    """A request's own tags win."""
    return replace(request, tags=request.tags or predicted or [UNKNOWN_TAG] * len(request.words))


def annotate(
    parses: Sequence[Parse],
    requests: Sequence[Request],
    attention: Callable[[int, Sequence[Bracket]], Attention],
    labels: Callable[[str, int, Sequence[Bracket]], list],
    own_heads: Sequence[str],
) -> None:
    """Add the n-grams and function tags that were asked for, and what a user's own heads give.

    Both calls take a row's phrases. `labels` first takes the key of a head.
    """
    explained = []
    for row, (parse, request) in enumerate(zip(parses, requests, strict=True)):
        if request.options.get("explain"):
            parse.ngrams = []
            if own := parse.tree.brackets[1:]:
                explained.append(attention(row, own))
                parse.ngrams = explained[-1].listed()
        if request.options.get("function_tags"):
            phrases = parse.all_phrases()
            found = map(tuple, labels(FUNCTIONS_HEAD, row, phrases))
            parse.functions = dict(zip(phrases, found, strict=True))
        parse.extras |= {key: labels(key, row, parse.tree.brackets[1:]) for key in own_heads}
    warn_if_uniform(explained)


def tree_of(request: Request, rows: Sequence[Sequence[int]], chains: Sequence[Chain]) -> Tree:
    """Take rows of start, end and label id."""
    spans = [Span(start, end, chains[label]) for start, end, label in rows if label != EMPTY]
    return Tree.from_spans(request.words, request.tags or (), spans)


def probabilities(
    scores: SpanScores, trees: BestTrees, chains: Sequence[Chain]
) -> list[list[float]]:
    """Return the probability of each bracket of each tree, in order of opening.

    A bracket is there in every chain that has its label. X over X needs the label twice.
    """

    @cache
    def having(label: str, times: int) -> numpy.ndarray:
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


def _mean_temperature(temperatures: Sequence[float | None]) -> float:
    """A model that was trained on probabilities may have no temperature."""
    return sum(temperature or 1.0 for temperature in temperatures) / len(temperatures)
