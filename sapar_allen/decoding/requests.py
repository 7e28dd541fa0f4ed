"""From a chart parser's span scores to its parses, for any back end."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import compress, repeat

import numpy

from sapar_allen.archive.runtime import FUNCTIONS_HEAD
from sapar_allen.chart.cyk import BestTrees, decode
from sapar_allen.chart.k_best import ranked_trees
from sapar_allen.chart.marginals import label_marginals, log_totals
from sapar_allen.chart.masks import Mask, masked
from sapar_allen.chart.scores import EMPTY, SpanScores
from sapar_allen.errors import InputError
from sapar_allen.decoding.backend import Parse
from sapar_allen.decoding.explanations import Attention, warn_if_uniform
from sapar_allen.parsing.readings import MOST_TRIED, readings_among
from sapar_allen.decoding.request import Request
from sapar_allen.parsing.steering import has_fixed_tags, steered
from sapar_allen.parsing.tagging import TagScores, tagged
from sapar_allen.trees.constraints import Chain
from sapar_allen.trees.grammar import Grammar, grammar_for
from sapar_allen.trees.tree import UNKNOWN_TAG, Bracket, Span, Tree

Ranked = Iterator[tuple[int, Iterator[tuple[Tree, float]]]]


def decode_requests(
    requests: Sequence[Request],
    scores: SpanScores,
    chains: Sequence[Chain],
    temperatures: Sequence[float | None],
    tag_scores: Sequence[TagScores | None],
) -> list[Parse]:
    """Give each its best tree, and what else the chart can tell.

    `chains` are the labels by id, and `temperatures` has one for each member of an ensemble.
    """
    chart = _Chart(requests, scores, chains, tag_scores)
    if any(map(has_fixed_tags, requests)):
        chart = _Chart(chart.steered_requests(), scores, chains, tag_scores)
    parses = [Parse(chart.tree(row, spans)) for row, spans in enumerate(chart.best_spans)]
    temperature = _mean_temperature(temperatures)

    asked = [request.options.get("confidence") for request in requests]
    if any(asked):
        found = probabilities(chart.scores.tempered(temperature), chart.best, chains)
        for parse, column in compress(zip(parses, found, strict=True), asked):
            parse.probabilities = column

    for row, ranked in chart.ranked([request.options.get("k_best") or 0 for request in requests]):
        parses[row].k_best = list(ranked)

    wanted = [request.options.get("readings") or 0 for request in requests]
    totals = log_totals(chart.scores.tempered(temperature)).tolist() if any(wanted) else []
    for row, ranked in chart.usual_trees(wanted):
        likely = ((tree, score / temperature - totals[row]) for tree, score in ranked)
        parses[row].readings = readings_among(likely, wanted[row], tag_scores[row])
    return parses


class _Chart:
    """A batch's scores, kept to its requests' constraints."""

    def __init__(
        self,
        requests: Sequence[Request],
        scores: SpanScores,
        chains: Sequence[Chain],
        tag_scores: Sequence[TagScores | None],
    ) -> None:
        if any(request.constraints for request in requests):
            scores = masked(scores, [Mask.of(request.constraints, chains) for request in requests])
        self.scores = scores
        self._requests, self._chains, self._tag_scores = requests, chains, tag_scores

    def tree(self, row: int, spans: Sequence[Sequence[int]], rank: int = 0) -> Tree:
        request = self._requests[row]
        tree = tree_of(request, spans, self._chains)
        is_plain = not (rank or request.constraints)
        return tagged(tree, request.tags, self._tag_scores[row], is_plain=is_plain)

    def grammar(self, row: int) -> Grammar:
        own = self._tag_scores[row]
        return own.grammar if own else grammar_for(())

    def ranked(self, counts: Sequence[int], scores: SpanScores | None = None) -> Ranked:
        """Yield each row that wants any, with its best trees and their scores, made on demand."""
        by_row = ranked_trees(scores or self.scores, counts) if any(counts) else []
        for row, found in enumerate(by_row):
            if counts[row]:
                yield (
                    row,
                    ((self.tree(row, one.phrases, k), one.score) for k, one in enumerate(found)),
                )

    @cached_property
    def best(self) -> BestTrees:
        return decode(self.scores)

    @cached_property
    def best_spans(self) -> list[list[list[int]]]:
        return numpy.stack(self.best, axis=-1).tolist()

    def usual_trees(self, wanted: Sequence[int]) -> Ranked:
        """Leave out rare labels and odd chains, but where the best tree has them."""
        if not any(wanted):
            return iter(())
        masks = []
        for row, spans in enumerate(self.best_spans):
            usual = tuple(map(self.grammar(row).is_usual, self._chains))
            rare = (span for span in spans if not usual[span[2]])
            own = {(start, end): (*usual[:k], True, *usual[k + 1 :]) for start, end, k in rare}
            masks.append(Mask(usual, own))
        counts = [MOST_TRIED * bool(count) for count in wanted]
        return self.ranked(counts, masked(self.scores, masks))

    def steered_requests(self) -> list[Request]:
        requests = list(self._requests)
        for row, ranked in self.usual_trees(list(map(has_fixed_tags, requests))):
            own, fixed = self._tag_scores[row], set(requests[row].tags or ()) - {None}
            if own and (unknown := fixed - set(own.names)):
                known = " ".join(sorted(own.names))
                raise InputError(f"the model has no tag {unknown.pop()[:40]!r}. It has: {known}")
            trees = (tree for tree, _ in ranked)
            constraints = steered(requests[row], trees, self.grammar(row), self._chains)
            requests[row] = replace(requests[row], constraints=constraints)
        return requests


def with_tags(request: Request, predicted: Sequence[str] | None) -> Request:
    """A request's own tags win."""
    own, others = request.tags or repeat(None), predicted or [UNKNOWN_TAG] * len(request.words)
    return replace(request, tags=[tag or other for tag, other in zip(own, others, strict=False)])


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
