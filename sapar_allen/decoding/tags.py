"""The tags that a word may take, and the ones that agree best with a tree."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from numpy import ndarray

from sapar_allen.decoding.counts import CLOSING
from sapar_allen.decoding.families import Family, cost_of, families_of
from sapar_allen.decoding.grammar import Costs
from sapar_allen.decoding.search import ROUNDING
from sapar_allen.trees.tree import UNKNOWN_TAG, Tree

_MOST_TAGS = 8  # of a word's, that are tried

_Path = tuple[float, list[str]]  # a cost, and the labels and tags of a phrase's first children
_Fit = tuple[float, list[tuple[int, str]]]  # a phrase's cost, and its words' positions and tags


class TagScores(NamedTuple):
    """What a tagger says of one sentence."""

    names: tuple[str, ...]
    logits: ndarray  # (words, names)

    def best(self) -> list[str]:
        """Return each word's likeliest tag."""
        return [self.names[index] for index in self.logits.argmax(-1).tolist()]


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
        # By the costs' identity, and the limit.
        self._fitted: dict[tuple[int, float], tuple[Costs, dict[Family, _Fit]]] = {}
        if scores is None:
            self.best = tuple(tag or UNKNOWN_TAG for tag in fixed)
        else:
            pairs = zip(fixed, scores.best(), strict=True)
            self.best = tuple([tag or likeliest for tag, likeliest in pairs])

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

    def fitted_to(self, tree: Tree, costs: Costs, limit: float = math.inf) -> tuple[Tree, float]:
        """Give a tree the tags with which it costs least, and return that cost too.

        Once the cost is known to be over `limit`, the tree comes back as it is, and costs infinity.
        """
        _, known = self._fitted.setdefault((id(costs), limit), (costs, {}))
        tags, total = list(self.best), 0.0
        for family in families_of(tree):
            if family not in known:
                known[family] = self._cheapest_tags(family, costs, limit)
            cost, changes = known[family]
            if cost:
                total += cost
                if total > limit:
                    return tree, math.inf
                for position, tag in changes:
                    tags[position] = tag
        return Tree(tree.words, tuple(tags), tree.brackets), total

    def _cheapest_tags(self, family: Family, costs: Costs, limit: float) -> _Fit:
        """Return the cheapest way to tag the words among one phrase's children, by Viterbi."""
        most = cost_of(family, self.best, costs)
        if not most:
            return 0.0, []
        most = min(most, limit) + ROUNDING  # no path that costs more can be of use
        phrase, opening, *children = family
        paths = [(0.0, [opening])]
        for child in children:
            names, losses = self.options(child) if isinstance(child, int) else ([child], [0.0])
            paths = [
                path
                for name, loss in zip(names, losses, strict=True)
                if loss < most and (path := _extended(paths, phrase, name, loss, costs))[0] < most
            ]
            if not paths:
                return math.inf, []
        cost, names = _extended(paths, phrase, CLOSING, 0.0, costs)
        return cost, [pair for pair in zip(children, names[1:], strict=False) if pair[0] != pair[1]]


def _extended(paths: Sequence[_Path], phrase: str, name: str, loss: float, costs: Costs) -> _Path:
    """Return the cheapest way to go on from one of `paths` to the child `name`."""
    least, cheapest = math.inf, paths[0][1]
    for cost, names in paths:
        if (total := cost + costs[phrase, names[-1], name]) < least:
            least, cheapest = total, names
    return least + loss, [*cheapest, name]
