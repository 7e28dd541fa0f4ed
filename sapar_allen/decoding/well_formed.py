"""One sentence's best trees under a grammar.

A tree's score is that of its spans, less what it pays for its faults, and for each tag that is not
the tagger's first. So if the chart's best tree has no fault, it is the best, and nothing is
searched. Otherwise the words of each faulty phrase are parsed again, within the rest of the tree. A
search of the whole sentence would take several times as long, for much the same trees.
"""

import heapq
from collections.abc import Iterator, Sequence
from functools import cached_property

from sapar_allen.chart.alternatives import Alternatives
from sapar_allen.chart.k_best import RankedTree
from sapar_allen.decoding.counts import pairs_in
from sapar_allen.decoding.decisions import Decision, Decisions, Judge, Place, filling
from sapar_allen.decoding.families import Family, cost_of, families_of, names_in
from sapar_allen.decoding.phrases import Phrase, in_order_of_opening, tree_of
from sapar_allen.decoding.search import Search
from sapar_allen.decoding.tags import WordTags
from sapar_allen.trees.nested import parents
from sapar_allen.trees.tree import ROOT, Tree

_STEPS, _STEPS_A_WORD = 3000, 100  # that a search of the whole sentence may take for one tree
_MENDING_STEPS, _MENDING_STEPS_A_WORD = 40, 12  # and that of one phrase
_PATIENCE, _PATIENCE_A_TREE = 100, 10  # the chart's trees that are tried before such a search


class WellFormedTrees:
    """One sentence's trees, ranked by the chart's scores less what the grammar charges.

    Args:
        row: The sentence's number in the chart's batch.
        phrases: The phrases of the chart's best tree, which is called the first tree here.
        is_thorough: Whether a fault anywhere has the whole sentence searched.

    Attributes:
        best_phrases: The phrases of the best tree that was found, in order of opening.
        best_tree: That tree, with the tags that agree with it.
    """

    def __init__(
        self,
        chart: Alternatives,
        row: int,
        phrases: list[Phrase],
        words: Sequence[str],
        tags: WordTags,
        judge: Judge,
        *,
        is_thorough: bool = False,
    ) -> None:
        self._chart = chart
        self._row = row
        self._first_phrases = phrases
        self._words = words
        self._tags = tags
        self._judge = judge
        self._first = self._tree(phrases)
        self._first_loss = judge.scale * sum(map(judge.costs.__getitem__, pairs_in(self._first)))
        self.best_phrases = phrases
        self.best_tree = self._first
        self._best_cost = 0.0
        if self._first_loss:
            found = self._whole_search.best().phrases if is_thorough else self._mended()
            self.best_phrases = in_order_of_opening(found)
            tree = self._tree(self.best_phrases)
            self.best_tree, self._best_cost = tags.fitted_to(tree, judge.costs)

    def ranked(self, in_chart: Iterator[RankedTree]) -> Iterator[tuple[Tree, float]]:
        """Yield every tree with its score, the best first.

        Only the best has its tags fitted to it. If another tree beats the mended one, it comes
        second, with the same score.

        Args:
            in_chart: The sentence's trees, ranked by their spans alone.
        """
        of_spans = self._chart.score_of(self._row, self.best_phrases)
        best_score = of_spans - self._judge.scale * self._best_cost
        yield self.best_tree, best_score
        seen = {self.best_tree.brackets}
        for tree, score in self._reranked(in_chart):
            if tree.brackets not in seen:  # as it may have been, with other tags
                seen.add(tree.brackets)
                yield tree, min(best_score, score)

    def _reranked(self, in_chart: Iterator[RankedTree]) -> Iterator[tuple[Tree, float]]:
        """Yield the trees by their scores less their costs. Some may come twice.

        Costs only lower a score, so a tree is due once no later one of the chart's could beat it.
        Where many trees share a fault, that takes long, and a search of the sentence takes over.
        """
        grammar, costs, chains, _ = self._judge
        first, patience = set(self._first_phrases), _PATIENCE
        waiting: list[tuple[float, int, Tree]] = []  # a heap, with the scores negated
        for number, (score, phrases) in enumerate(in_chart):
            while waiting and -waiting[0][0] >= score:
                negated, _, tree = heapq.heappop(waiting)
                yield tree, -negated
                patience += _PATIENCE_A_TREE
            if number > patience:
                break
            if grammar.allows(set(phrases) - first, chains):
                tree = self._tree(phrases)
                cost = self._judge.scale * self._tags.fitted_to(tree, costs)[1]
                heapq.heappush(waiting, (cost - score, number, tree))
        else:
            yield from ((tree, -negated) for negated, _, tree in sorted(waiting))
            return
        search = self._whole_search
        search.allow_more_steps()
        for loss, phrases in search.in_order():
            yield self._tree(in_order_of_opening(phrases)), self._chart.best_score(self._row) - loss
            search.allow_more_steps()

    def _tree(self, phrases: Sequence[Phrase]) -> Tree:
        """Build the tree with these phrases, and with each word's best tag."""
        return tree_of(self._words, self._tags.best, phrases, self._judge.chains)

    def _mended(self) -> list[Phrase]:
        """Return the first tree's phrases, with the best ones for the words of each faulty one."""
        phrases = self._first_phrases
        mended_to = 0
        for start, place in self._faulty_runs:
            if start < mended_to:  # it lies within the last
                continue
            steps = _MENDING_STEPS + _MENDING_STEPS_A_WORD * (place.end - start)
            loss, inside = self._search(start, place, steps).best()
            if loss < self._first_loss:  # a search that ran out of steps may have done worse
                outside = [one for one in phrases if one[0] < start or place.end < one[1]]
                phrases = outside + inside
                mended_to = place.end
        return phrases

    @cached_property
    def _whole_search(self) -> Search[Decision]:
        """The search of the whole sentence, which runs when it is first needed."""
        length = len(self._words)
        return self._search(0, Place(ROOT, length), _STEPS + _STEPS_A_WORD * length)

    def _search(self, start: int, place: Place, steps: int) -> Search[Decision]:
        """Search for the best children over the words from `start` to the end of `place`."""
        return Search(self._decisions, filling(start, place), self._first_loss, steps)

    @cached_property
    def _decisions(self) -> Decisions:
        faulty = [(start, place.end) for start, place in self._faulty_runs]
        return Decisions(
            self._chart, self._row, self._tags, self._judge, self._first_phrases, faulty
        )

    @cached_property
    def _faulty_runs(self) -> list[tuple[int, Place]]:
        """Return the start and place of each faulty span of the first tree, in order of opening."""
        tree, families = self._first, families_of(self._first)
        above = parents(tree)[0]
        return [
            (tree.brackets[number].start, _place_of(number, tree, families, above))
            for number, family in enumerate(families)
            if cost_of(family, tree.tags, self._judge.costs)
        ]


def _place_of(number: int, tree: Tree, families: list[Family], above: list[int]) -> Place:
    """Return where a bracket's words stand, among the children of the next wider phrase."""
    _, start, end = tree.brackets[number]
    while number and tree.brackets[above[number]][1:] == (start, end):
        number = above[number]
    if not number:
        return Place(ROOT, end)
    parent = families[above[number]]
    phrases = [place for place, child in enumerate(parent[2:]) if isinstance(child, str)]
    place = phrases[above[:number].count(above[number])]
    before, _, after = names_in(parent, tree.tags)[place : place + 3]
    return Place(parent[0], end, before, after)
