"""The tags that a word may take, and the ones that agree best with a tree."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from numpy import ndarray

from sapar_allen.decoding.counts import CLOSING, pairs_in
from sapar_allen.decoding.families import Family, families_of
from sapar_allen.decoding.grammar import Costs
from sapar_allen.trees.tree import UNKNOWN_TAG, Tree

_MOST_TAGS = 8  # of a word's, that are tried

_Path = tuple[float, list[str]]  # a cost, and the labels and tags of a phrase's first children


class TagScores(NamedTuple):
    """What a tagger says of one sentence."""

    names: tuple[str, ...]
    logits: ndarray  # (words, names)


class WordTags:
    """The POS tags that each word of one sentence may take.

    Args:
        scores: What the tagger says, or None if there is no tagger.
        fixed: For each word, the only tag that it may take, or None if it may take any.

    Attributes:
        best: Each word's fixed tag, or else the tagger's first, or else the unknown tag.
    """

    def __init__(self, scores: TagScores | None, fixed: Sequence[str | None]) -> None:
        self._scores = scores
        self._fixed = fixed
        self._options: dict[int, tuple[list[str], list[float]]] = {}
        if scores is None:
            self.best = tuple(tag or UNKNOWN_TAG for tag in fixed)
        else:
            names = scores.names
            indices = scores.logits.argmax(-1).tolist()
            pairs = zip(fixed, indices, strict=True)
            self.best = tuple([tag or names[index] for tag, index in pairs])

    def options(self, position: int) -> tuple[list[str], list[float]]:
        """Return a word's tags, the best first, and the log probability that each loses."""
        if self._scores is None or self._fixed[position]:
            return [self.best[position]], [0.0]
        if position not in self._options:
            names = self._scores.names
            costs = -self._scores.logits[position]
            order = costs.argsort(kind="stable")[:_MOST_TAGS]
            losses = costs[order] - costs[order[0]]
            self._options[position] = [names[index] for index in order.tolist()], losses.tolist()
        return self._options[position]

    def fitted_to(self, tree: Tree, costs: Costs) -> tuple[Tree, float]:
        """Give a tree the tags with which it costs least, and return that cost too.

        Each phrase's children are tagged by Viterbi's algorithm.
        """
        tree = Tree(tree.words, self.best, tree.brackets)
        if not any(map(costs.__getitem__, pairs_in(tree))):
            return tree, 0.0
        tags = list(tree.tags)
        total = 0.0
        for family in families_of(tree):
            if family.has_cost(costs):
                cost, names = self._cheapest_names(family, costs)
                total += cost
                for child, name in zip(family.children, names[1:], strict=False):
                    if isinstance(child, int):
                        tags[child] = name
        return replace(tree, tags=tuple(tags)), total

    def _cheapest_names(self, family: Family, costs: Costs) -> _Path:
        """Return the cheapest way to tag the words among one phrase's children."""
        phrase = family.bracket.label
        paths = [(0.0, family.names[:1])]
        for child in family.children:
            if isinstance(child, int):
                names, losses = self.options(child)
            else:
                names, losses = [child.label], [0.0]
            paths = [
                _cheapest_path(paths, phrase, name, loss, costs)
                for name, loss in zip(names, losses, strict=True)
            ]
        return _cheapest_path(paths, phrase, CLOSING, 0.0, costs)


def _cheapest_path(
    paths: Sequence[_Path], phrase: str, name: str, loss: float, costs: Costs
) -> _Path:
    """Return the cheapest way to go on from one of `paths` to the child `name`."""
    totals = [cost + costs[phrase, names[-1], name] for cost, names in paths]
    cheapest = min(totals)
    return cheapest + loss, [*paths[totals.index(cheapest)][1], name]
