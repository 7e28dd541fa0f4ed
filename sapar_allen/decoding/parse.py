"""A model's answer to one request, and that answer as plain data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypedDict

from sapar_allen.decoding.readings import Reading
from sapar_allen.trees.functions import Functions, with_functions
from sapar_allen.trees.tree import Bracket, Tree


class Ngram(TypedDict):
    """An n-gram that a phrase attends to, with its `weight`. It is `tokens[start:end]`."""

    ngram: str
    start: int
    end: int
    weight: float


class ScoredTree(TypedDict):
    """One of the k best trees, in brackets, with the model's score for it."""

    tree: str
    score: float


class ReadingRecord(TypedDict):
    """One reading of a sentence. `difference` says in words how it departs from the first."""

    tree: str
    probability: float
    difference: str | None
    constituents: list[dict[str, Any]]


@dataclass
class Parse:
    """A model's answer to one request. What was not asked for is None.

    The methods take `has_leaves`, which says that the words are a treebank's leaves. Those are
    escaped already, and are written as they are.
    """

    tree: Tree  # over the request's own words, with plain labels
    probabilities: Sequence[float] | None = None  # one for each bracket below the root
    ngrams: Sequence[list[Ngram]] | None = None  # likewise
    functions: Mapping[Bracket, Functions] | None = None  # for the k best trees' brackets too
    k_best: Sequence[tuple[Tree, float]] | None = None
    readings: Sequence[Reading] | None = None
    extras: dict[str, Any] = field(default_factory=dict)  # further keys of the record

    def all_phrases(self) -> list[Bracket]:
        """Return the brackets below the root, of all its trees, each once."""
        trees = [self.tree, *(tree for tree, _ in self.k_best or ())]
        trees += [reading.tree for reading in self.readings or ()]
        return list(dict.fromkeys(bracket for tree in trees for bracket in tree.brackets[1:]))

    def finished(self, tree: Tree, *, has_leaves: bool) -> Tree:
        """Return one of its trees as it is written: with any function tags, and with escapes."""
        if self.functions is not None:
            tree = with_functions(tree, [self.functions[bracket] for bracket in tree.brackets[1:]])
        return tree if has_leaves else tree.escaped()

    def constituents(self) -> list[dict[str, Any]]:
        """Return each phrase below the root, with all that was asked about it."""
        phrases = []
        for number, bracket in enumerate(self.tree.brackets[1:]):
            phrase = bracket._asdict()
            if self.probabilities is not None:
                phrase["probability"] = self.probabilities[number]
            if self.ngrams is not None:
                phrase["ngrams"] = self.ngrams[number]
            if self.functions is not None:
                phrase["functions"] = list(self.functions[bracket])
            phrases.append(phrase)
        return phrases

    def scored_trees(self, *, has_leaves: bool) -> list[ScoredTree] | None:
        """Return the k best trees as plain data."""
        if self.k_best is None:
            return None
        return [
            {"tree": str(self.finished(tree, has_leaves=has_leaves)), "score": score}
            for tree, score in self.k_best
        ]

    def reading_records(self, *, has_leaves: bool) -> list[ReadingRecord] | None:
        """Return the readings as plain data."""
        if self.readings is None:
            return None
        return [
            {
                "tree": str(self.finished(tree, has_leaves=has_leaves)),
                "probability": probability,
                "difference": difference,
                "constituents": [bracket._asdict() for bracket in tree.brackets[1:]],
            }
            for tree, probability, difference in self.readings
        ]

    def record(self, *, has_leaves: bool) -> dict[str, Any]:
        """Return the parse as plain data: the part of a JSON record that comes from the model."""
        record: dict[str, Any] = {
            "trees": str(self.finished(self.tree, has_leaves=has_leaves)),
            "tokens": list(self.tree.words),
            "pos_tags": list(self.tree.tags),
            "constituents": self.constituents(),
        }
        if self.k_best is not None:
            record["k_best"] = self.scored_trees(has_leaves=has_leaves)
        if self.readings is not None:
            record["readings"] = self.reading_records(has_leaves=has_leaves)
        return record | self.extras
