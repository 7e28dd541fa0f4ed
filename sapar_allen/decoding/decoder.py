"""From a chart parser's span scores to its parses, for any back end."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import compress, islice, repeat

from sapar_allen.chart.alternatives import Alternatives
from sapar_allen.chart.cyk import BestTrees
from sapar_allen.chart.k_best import RankedTree, ranked_trees
from sapar_allen.chart.marginals import log_totals
from sapar_allen.chart.masks import Mask, masked
from sapar_allen.chart.runners_up import RunnersUp
from sapar_allen.chart.scores import SpanScores
from sapar_allen.decoding.confidence import probabilities
from sapar_allen.decoding.decisions import Judge
from sapar_allen.decoding.grammar import Costs, Grammar
from sapar_allen.decoding.parse import Parse
from sapar_allen.decoding.phrases import Phrase, tree_of
from sapar_allen.decoding.readings import LEAST_SHARE, Reading, readings_among, trees_to_try
from sapar_allen.decoding.request import Request
from sapar_allen.decoding.stored_grammar import borrowed_grammar
from sapar_allen.decoding.tags import TagScores, WordTags
from sapar_allen.decoding.well_formed import WellFormedTrees
from sapar_allen.errors import InputError
from sapar_allen.trees.constraints import Chain
from sapar_allen.trees.tree import UNKNOWN_TAG, Tree

# How heavily a tree pays for what is odd in it, where it departs from the sentence's plain parse.
_CORRECTING_WEIGHT = 0.5  # in choosing a correction's brackets
_TAGGING_WEIGHT = 2.0  # in choosing the tags of a correction or a runner-up, and the readings
_STEERING_WEIGHT = 8.0  # in all of those, so that a tree gives way to a fixed tag


def decode_requests(
    requests: Sequence[Request],
    scores: SpanScores,
    chains: Sequence[Chain],
    temperatures: Sequence[float | None],
    tag_scores: Sequence[TagScores | None],
    grammar: Grammar | None = None,
) -> list[Parse]:
    """Return a parse for each request: its best tree, and what else it asks of the chart.

    Args:
        scores: The span scores of the batch, with a row for each request.
        chains: The model's labels, by id.
        temperatures: One for each member of an ensemble, or None for one that is not calibrated.
        tag_scores: What the model's tagger says of each sentence, or None if it has no tagger.
        grammar: The model's own. Without one, each span takes its best label, as in the paper.
    """
    temperature = _mean_temperature(temperatures)
    chart = _Chart(requests, scores, chains, temperature, tag_scores, grammar)
    parses = list(map(Parse, chart.best_trees))

    asked = [request.options.get("confidence") for request in requests]
    if any(asked):
        best = BestTrees.of_phrases(chart.best_phrases)
        found = probabilities(chart.scores.tempered(temperature), best, chains)
        for parse, column in compress(zip(parses, found, strict=True), asked):
            parse.probabilities = column

    counts = [request.options.get("k_best") or 0 for request in requests]
    for row, ranked in chart.k_best(counts):
        parses[row].k_best = ranked

    wanted = [request.options.get("readings") or 0 for request in requests]
    for row, readings in chart.readings(wanted):
        parses[row].readings = readings
    return parses


class _Chart:
    """A batch's scores, kept to its requests' constraints, and the best tree for each request.

    A row is a request's number in the batch. Its plain tree is the one that it would have without
    its corrections.

    Attributes:
        best_phrases: The phrases of each row's best tree.
        best_trees: Those trees, with their tags.
    """

    def __init__(
        self,
        requests: Sequence[Request],
        scores: SpanScores,
        chains: Sequence[Chain],
        temperature: float,
        tag_scores: Sequence[TagScores | None],
        grammar: Grammar | None,
    ) -> None:
        self._requests = requests
        self._chains = chains
        self._temperature = temperature
        self._tag_scores = tag_scores
        self._own_grammar = grammar
        self._tags = list(map(_plain_tags, requests, tag_scores))
        self._searches: dict[int, WellFormedTrees] = {}  # by row, where a grammar bears on the tree
        self._chart = self._plain_chart = Alternatives(scores)
        self._masks: list[Mask] = []  # of the rows' corrections, if there are any
        self.best_phrases: list[list[Phrase]] = []
        self._parse_plainly()
        self._plain_trees = list(map(self._best_tree, range(len(requests))))
        self._known_costs: dict[tuple[int, float], Costs] = {}  # by row and weight
        self.best_trees = list(map(_with_given_tags, self._plain_trees, requests))
        if corrected := [row for row, request in enumerate(requests) if request.is_corrected]:
            self._correct(corrected)

    @property
    def scores(self) -> SpanScores:
        """The span scores, under which a tree that breaks a constraint is impossible."""
        plain = self._plain_chart.span_scores
        return masked(plain, self._masks) if self._masks else plain

    def k_best(self, counts: Sequence[int]) -> Iterator[tuple[int, list[tuple[Tree, float]]]]:
        """Yield each row whose count is above 0, with so many best trees and their scores."""
        for row, count in enumerate(counts):
            if not count:
                continue
            in_chart = ranked_trees(self._runners_up, row)
            search = self._searches.get(row)
            ranked = search.ranked(in_chart) if search else self._after_the_best(row, in_chart)
            (_, best_score), *others = islice(ranked, count)
            runners_up = [(self._tagged(row, tree)[0], score) for tree, score in others]
            yield row, [(self.best_trees[row], best_score), *runners_up]

    def readings(self, counts: Sequence[int]) -> Iterator[tuple[int, list[Reading]]]:
        """Yield each row whose count is above 0, with up to so many readings."""
        if not any(counts):
            return
        totals = log_totals(self.scores.tempered(self._temperature)).tolist()
        for row, count in enumerate(counts):
            if not count:
                continue
            best_score = self._chart.score_of(row, self.best_phrases[row])
            least_score = best_score + self._temperature * math.log(LEAST_SHARE)
            most_loss = self._chart.best_score(row) - least_score
            in_chart = ranked_trees(self._runners_up, row, most_loss)
            tried = islice(in_chart, trees_to_try(self._chart.length(row)))
            usual = self._without_new_rare_chains(row, tried)
            trees = self._after_the_best(row, usual)
            ranked = ((tree, score / self._temperature - totals[row]) for tree, score in trees)
            yield row, readings_among(ranked, count, partial(self._tagged, row))

    def _parse_plainly(self) -> None:
        """Find each sentence's best tree, as if it had no corrections."""
        grammar, chart = self._own_grammar, self._chart
        if grammar is None:
            self.best_phrases = chart.best.phrases()
            return
        judge = Judge(grammar, grammar.faults, self._chains, self._temperature)
        for row, phrases in enumerate(chart.best.phrases()):
            words, tags = self._requests[row].words, self._tags[row]
            self._searches[row] = WellFormedTrees(chart, row, phrases, words, tags, judge)
            self.best_phrases.append(self._searches[row].best_phrases)

    def _correct(self, rows: Sequence[int]) -> None:
        """Find the best trees that obey these rows' constraints and fixed tags."""
        masks = [Mask.of(request.constraints, self._chains) for request in self._requests]
        self._masks = masks.copy()
        if self._own_grammar:
            for row in rows:
                masks[row] = self._without_rare_chains(masks[row], row)
        chart = self._chart = Alternatives(masked(self._plain_chart.span_scores, masks))
        first_phrases = chart.best.phrases()
        for row in rows:
            request = self._requests[row]
            grammar = self._grammar(row)
            self.best_phrases[row] = first_phrases[row]
            if request.has_fixed_tags:
                self._tags[row] = _fixed_tags(request, self._tag_scores[row])
            # A borrowed grammar moves brackets only for a fixed tag.
            if grammar and (self._own_grammar or request.has_fixed_tags):
                costs = self._departures(row, grammar, _CORRECTING_WEIGHT)
                judge = Judge(grammar, costs, self._chains, self._temperature)
                phrases, tags = first_phrases[row], self._tags[row]
                search = WellFormedTrees(
                    chart, row, phrases, request.words, tags, judge, is_thorough=True
                )
                self._searches[row] = search
                self.best_phrases[row] = search.best_phrases
            self.best_trees[row], _ = self._tagged(row, self._best_tree(row))

    def _grammar(self, row: int) -> Grammar | None:
        """Return the model's own grammar, or else one that it can borrow for its tags."""
        tag_scores = self._tag_scores[row]
        if self._own_grammar or tag_scores is None:
            return self._own_grammar
        return borrowed_grammar(tag_scores.names)

    def _without_rare_chains(self, mask: Mask, row: int) -> Mask:
        """Narrow a mask, so that it has only those rare chains that the row's tree has so far."""
        grammar = self._grammar(row)
        if grammar is None:
            return mask
        usual = tuple(map(grammar.is_usual, self._chains))
        return mask.narrowed(usual, self.best_phrases[row], self._chains)

    @cached_property
    def _runners_up(self) -> RunnersUp:
        return RunnersUp(self._chart)

    def _after_the_best(
        self, row: int, ranked: Iterable[RankedTree]
    ) -> Iterator[tuple[Tree, float]]:
        """Yield a row's best tree, and then the other ranked ones, each with its spans' score."""
        best = self.best_phrases[row]
        yield self.best_trees[row], self._chart.score_of(row, best)
        for score, phrases in ranked:
            if phrases != best:
                yield self._tree(row, phrases), score

    def _without_new_rare_chains(
        self, row: int, ranked: Iterator[RankedTree]
    ) -> Iterator[RankedTree]:
        """Keep those of the ranked trees whose rare chains the row's best tree has too."""
        grammar = self._grammar(row)
        if grammar is None:
            return ranked
        own = set(self.best_phrases[row])
        return (one for one in ranked if grammar.allows(set(one.phrases) - own, self._chains))

    def _tree(self, row: int, phrases: Sequence[Phrase]) -> Tree:
        """Build a row's tree from its phrases, with each word's best tag."""
        words, tags = self._requests[row].words, self._tags[row].best
        return tree_of(words, tags, phrases, self._chains)

    def _best_tree(self, row: int) -> Tree:
        """Return the tree that the row's search found or, with no search, the chart's best."""
        search = self._searches.get(row)
        return search.best_tree if search else self._tree(row, self.best_phrases[row])

    def _tagged(self, row: int, tree: Tree, limit: float = math.inf) -> tuple[Tree, float]:
        """Give a corrected tree or a runner-up the tags that agree with it. Return its cost too.

        A cost that is over `limit` is given as infinite.
        """
        grammar = self._grammar(row)
        cost = 0.0
        if grammar:
            costs = self._departures(row, grammar, _TAGGING_WEIGHT)
            tree, cost = self._tags[row].fitted_to(tree, costs, limit)
        return _with_given_tags(tree, self._requests[row]), cost

    def _departures(self, row: int, grammar: Grammar, weight: float) -> Costs:
        """Return what a row's other trees pay for departing from its plain tree."""
        if self._requests[row].has_fixed_tags:
            weight = _STEERING_WEIGHT
        if (row, weight) not in self._known_costs:
            self._known_costs[row, weight] = grammar.departures_from(self._plain_trees[row], weight)
        return self._known_costs[row, weight]


def _plain_tags(request: Request, scores: TagScores | None) -> WordTags:
    """Return the tags that the words may take. A request's own count only if there is no tagger."""
    if scores is None and request.tags:
        return WordTags(None, request.tags)
    return WordTags(scores, [None] * len(request.words))


def _fixed_tags(request: Request, scores: TagScores | None) -> WordTags:
    """Return the tags that the words may take, given those that the request has fixed.

    Raises an `InputError` for a tag that the model's tagger does not know.
    """
    tags = request.tags or ()
    if scores and (unknown := set(tags) - {None, *scores.names}):
        known = " ".join(sorted(scores.names))
        raise InputError(f"the model has no tag {unknown.pop()[:40]!r}. It has: {known}")
    return WordTags(scores, tags)


def _with_given_tags(tree: Tree, request: Request) -> Tree:
    """Return the tree with the request's own tags, if it has one for every word."""
    if request.tags and request.has_all_tags:
        return replace(tree, tags=tuple(request.tags))
    return tree


def with_tags(request: Request, predicted: Sequence[str] | None) -> Request:
    """Return a copy of a request in which every word has a POS tag.

    A request's own tags win. The other words take the `predicted` ones, or else the unknown tag.
    """
    own = request.tags or repeat(None)
    others = predicted or [UNKNOWN_TAG] * len(request.words)
    return replace(request, tags=[tag or other for tag, other in zip(own, others, strict=False)])


def _mean_temperature(temperatures: Sequence[float | None]) -> float:
    """Return the mean of an ensemble's temperatures.

    A model that was trained on probabilities may have none, which counts as 1.
    """
    return sum(temperature or 1.0 for temperature in temperatures) / len(temperatures)
