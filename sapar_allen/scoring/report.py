"""Score a file of predicted trees against a file of gold trees."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sapar_allen.scoring.alignment import compare_group, groups
from sapar_allen.scoring.evalb import Comparison, as_missed, compare, error_sentence
from sapar_allen.scoring.rules import Rules
from sapar_allen.scoring.totals import Totals
from sapar_allen.trees.syntax import Entry
from sapar_allen.trees.tree import Tree

_NO_TREE = Tree((), (), ())


class LabelScore(NamedTuple):
    gold: int
    predicted: int
    recall: float
    precision: float
    f1: float


@dataclass
class Report:
    rules: Rules
    everything: Totals = Totals()
    short: Totals = Totals()  # of the sentences within the rules' cut-off length
    problems: list[str] = field(default_factory=list)  # one for each error or skipped sentence
    sentences: list[Totals] = field(default_factory=list)
    lengths: list[int] = field(default_factory=list)  # in words, with punctuation
    _labels: Counter[tuple[str, str]] = field(default_factory=Counter)

    @property
    def f1(self) -> float:
        """In percent, as are `precision` and `recall`."""
        return self.everything.scores()["f1"]

    @property
    def precision(self) -> float:
        return self.everything.scores()["precision"]

    @property
    def recall(self) -> float:
        return self.everything.scores()["recall"]

    def add(self, gold: Entry, predicted: Entry | None) -> None:
        where = gold.where if gold.malformed or not predicted else predicted.where
        self._count(self._compare(gold, predicted), [gold.tree or _NO_TREE], where)

    def add_aligned(self, gold: list[Entry], predicted: list[Entry]) -> None:
        """Add whole files, whose words and sentences may be split in different ways."""
        for entry in (*gold, *predicted):
            if entry.malformed:
                self.problems.append(f"{entry.where}: left out: {entry.problem}")
        ours = [(entry.tree, entry.where) for entry in gold if entry.tree and entry.tree.words]
        theirs = [
            (entry.tree, entry.where) for entry in predicted if entry.tree and entry.tree.words
        ]
        for first, second in groups([tree for tree, _ in ours], [tree for tree, _ in theirs]):
            trees = [ours[k][0] for k in first]
            if trees:
                result = compare_group(trees, [theirs[k][0] for k in second], self.rules)
                self._count(result, trees, ours[first[0]][1])
            else:
                self.problems.append(f"{theirs[second[0]][1]}: left out: no gold tree has its text")

    def _count(self, result: Comparison, gold: Sequence[Tree], where: str) -> None:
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
            what += ". It counts against recall" if result.totals.missed else ""
            self.problems.append(f"{where}: sentence {self.everything.sentences}, {what}")
        self._labels.update(("gold", bracket.label) for bracket in result.gold)
        self._labels.update(("predicted", bracket.label) for bracket in result.predicted)
        self._labels.update(("found", first.label) for first, _ in result.matched)
        self._labels.update(("right", second.label) for _, second in result.matched)

    def by_label(self) -> dict[str, LabelScore]:
        """Recall goes by the gold label and precision by the predicted one. Commonest first."""
        counts, scores = self._labels, {}
        for label in sorted(
            {label for _, label in counts}, key=lambda name: (-counts["gold", name], name)
        ):
            recall = 100 * counts["found", label] / max(1, counts["gold", label])
            precision = 100 * counts["right", label] / max(1, counts["predicted", label])
            f1 = 2 * recall * precision / (recall + precision or 1)
            scores[label] = LabelScore(
                counts["gold", label], counts["predicted", label], recall, precision, f1
            )
        return scores

    def _compare(self, gold: Entry, predicted: Entry | None) -> Comparison:
        for entry in (gold, predicted):
            if entry is not None and entry.malformed:
                return error_sentence(entry.problem)
        return compare(
            gold.tree or _NO_TREE, (predicted and predicted.tree) or _NO_TREE, self.rules
        )
