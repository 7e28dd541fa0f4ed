"""The scores of a set of predicted trees, added up sentence by sentence."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sapar_allen.scoring.alignment import compare_group, groups
from sapar_allen.scoring.evalb import Comparison, as_missed, compare, error_sentence
from sapar_allen.scoring.rules import Rules
from sapar_allen.scoring.totals import Totals
from sapar_allen.scoring.traces import TraceScore
from sapar_allen.trees.syntax import Entry
from sapar_allen.trees.tree import Tree

_NO_TREE = Tree((), (), ())


class LabelScore(NamedTuple):
    """The scores for the phrases with one label, such as `NP`.

    Attributes:
        gold: How many gold phrases have the label.
        predicted: How many predicted phrases have it.
        recall: The percentage of those gold phrases that were found.
        precision: The percentage of those predicted phrases that are right.
        f1: The harmonic mean of the two, in percent.
    """

    gold: int
    predicted: int
    recall: float
    precision: float
    f1: float


@dataclass
class Report:
    """How well predicted trees match the gold ones. `score` returns it.

    Attributes:
        rules: The rules that the trees were scored by.
        everything: The counts over all sentences, such as `sentences`, `errors` and `skipped`, and
            the numbers of `gold`, `predicted` and `matched` brackets. `everything.scores()` gives
            all of EVALB's scores in a dict, such as `complete_match` and `tagging_accuracy`.
        short: The same for the sentences within the rules' cut-off, which is 40 words by default.
        problems: A message for each sentence that could not be compared, with its place.
        sentences: The counts of each sentence, in order. With `align`, sentences that were compared
            together have one item.
        lengths: The number of gold words for each item of `sentences`, with punctuation.
        traces: If `traces` were asked for, a `TraceScore` for `all` the empty elements, and for
            each kind, such as `NP *T*`.
    """

    rules: Rules
    everything: Totals = Totals()
    short: Totals = Totals()
    problems: list[str] = field(default_factory=list)
    sentences: list[Totals] = field(default_factory=list, repr=False)
    lengths: list[int] = field(default_factory=list, repr=False)
    traces: dict[str, TraceScore] = field(default_factory=dict)
    # Brackets, by kind (gold, predicted, found or right) and label.
    _labels: Counter[tuple[str, str]] = field(default_factory=Counter)

    @property
    def f1(self) -> float:
        """The harmonic mean of `precision` and `recall`, in percent."""
        return self.everything.scores()["f1"]

    @property
    def precision(self) -> float:
        """The percentage of the predicted brackets that the gold trees have too."""
        return self.everything.scores()["precision"]

    @property
    def recall(self) -> float:
        """The percentage of the gold brackets that the predicted trees have too."""
        return self.everything.scores()["recall"]

    def add(self, gold: Entry, predicted: Entry | None) -> None:
        """Score one sentence and add it to the counts. `predicted` is None if it has no parse."""
        where = predicted.where if predicted and not gold.malformed else gold.where
        self._count(self._compare(gold, predicted), [gold.tree or _NO_TREE], where)

    def add_aligned(self, gold: list[Entry], predicted: list[Entry]) -> None:
        """Add whole files, whose words and sentences may be split in different ways."""
        for entry in (*gold, *predicted):
            if entry.malformed:
                self.problems.append(f"{entry.where}: left out: {entry.problem}")
        gold_trees, gold_places = _trees_and_places(gold)
        trees, places = _trees_and_places(predicted)
        for gold_run, run in groups(gold_trees, trees):
            if gold_run:
                gold_group = [gold_trees[number] for number in gold_run]
                result = compare_group(gold_group, [trees[number] for number in run], self.rules)
                self._count(result, gold_group, gold_places[gold_run[0]])
            else:
                self.problems.append(f"{places[run[0]]}: left out: no gold tree has its text")

    def _count(self, result: Comparison, gold: Sequence[Tree], where: str) -> None:
        """Add the outcome for these gold trees to every count, and note any problem at `where`."""
        if self.rules.is_strict and not result.totals.valid:
            result = as_missed(result, gold, self.rules)
        tags = [tag for tree in gold for tag in tree.tags]
        self.everything = self.everything.plus(result.totals)
        self.sentences.append(result.totals)
        self.lengths.append(sum(tag not in self.rules.uncounted_in_length for tag in tags))
        if self.lengths[-1] <= self.rules.cutoff:
            self.short = self.short.plus(result.totals)
        if result.totals.errors or result.totals.skipped:
            what = f"error: {result.problem}" if result.problem else "skipped: no word to score"
            if result.totals.missed:
                what += ". It counts against recall"
            self.problems.append(f"{where}: sentence {self.everything.sentences}, {what}")
        self._labels.update(("gold", bracket.label) for bracket in result.gold)
        self._labels.update(("predicted", bracket.label) for bracket in result.predicted)
        self._labels.update(("found", first.label) for first, _ in result.matched)
        self._labels.update(("right", second.label) for _, second in result.matched)

    def by_label(self) -> dict[str, LabelScore]:
        """Return a `LabelScore` for each phrase label, the commonest in the gold trees first.

        Recall goes by the gold label and precision by the predicted one. That matters where the
        rules take two labels for the same, as they do ADVP and PRT.
        """
        counts = self._labels
        labels = {label for _, label in counts}
        scores = {}
        for label in sorted(labels, key=lambda name: (-counts["gold", name], name)):
            recall = 100 * counts["found", label] / max(1, counts["gold", label])
            precision = 100 * counts["right", label] / max(1, counts["predicted", label])
            f1 = 2 * recall * precision / (recall + precision or 1)
            scores[label] = LabelScore(
                counts["gold", label], counts["predicted", label], recall, precision, f1
            )
        return scores

    def _compare(self, gold: Entry, predicted: Entry | None) -> Comparison:
        """Compare two entries. If either is malformed, it is an error sentence."""
        for entry in (gold, predicted):
            if entry is not None and entry.malformed:
                return error_sentence(entry.problem)
        tree = predicted.tree if predicted else None
        return compare(gold.tree or _NO_TREE, tree or _NO_TREE, self.rules)


def _trees_and_places(entries: list[Entry]) -> tuple[list[Tree], list[str]]:
    """Return the trees that have words, and the file and line of each."""
    trees, places = [], []
    for entry in entries:
        if entry.tree and entry.tree.words:
            trees.append(entry.tree)
            places.append(entry.where)
    return trees, places
