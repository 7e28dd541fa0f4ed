"""One sentence's best trees under a grammar.

A tree's score is that of its spans, less what it pays for its faults, and for each tag that is not
the tagger's first. So if the chart's best tree has no fault, it is the best, and nothing is
searched. Otherwise the words of each faulty phrase are parsed again, within the rest of the tree. A
search of the whole sentence would take several times as long, for much the same trees.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property

from sapar_allen.chart.alternatives import Alternatives
from sapar_allen.decoding.counts import pairs_in
from sapar_allen.decoding.decisions import Decision, Decisions, Judge, Place, filling
from sapar_allen.decoding.families import Family, families_of
from sapar_allen.decoding.phrases import Phrase, in_order_of_opening, tree_of
from sapar_allen.decoding.search import Search
from sapar_allen.decoding.tags import WordTags
from sapar_allen.trees.tree import ROOT, Tree

_STEPS, _STEPS_A_WORD = 3000, 100  # that a search of the whole sentence may take for one tree
_MENDING_STEPS, _MENDING_STEPS_A_WORD = 40, 3  # and that of one phrase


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

    def ranked(self) -> Iterator[tuple[Tree, float]]:
        """Yield every tree with its score, the best first.

        Only the best has its tags fitted to it. The others come from a search of the whole
        sentence. If that finds a tree which beats the mended one, it comes second, with the same
        score.
        """
        chart, row = self._chart, self._row
        of_spans = (chart.scores(row, start, end)[label] for start, end, label in self.best_phrases)
        best_score = sum(map(float, of_spans)) - self._judge.scale * self._best_cost
        yield self.best_tree, best_score
        search = self._whole_search
        seen = {frozenset(self.best_phrases)}
        search.allow_more_steps()
        for loss, phrases in search.in_order():
            if frozenset(phrases) not in seen:  # as it may have been, with other tags
                seen.add(frozenset(phrases))
                score = min(best_score, chart.best_score(row) - loss)
                yield self._tree(in_order_of_opening(phrases)), score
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
        families = families_of(self._first)
        faulty = (family for family in families if family.has_cost(self._judge.costs))
        return [(family.bracket.start, _place_of(family)) for family in faulty]


def _place_of(family: Family) -> Place:
    """Return where a phrase's words stand, among the children of the next wider phrase."""
    while family.parent and len(family.parent.children) == 1:
        family = family.parent
    bracket, parent = family.bracket, family.parent
    if parent is None:
        return Place(ROOT, bracket.end)
    number = parent.children.index(bracket)
    before, _, after = parent.names[number : number + 3]
    return Place(parent.bracket.label, bracket.end, before, after)
