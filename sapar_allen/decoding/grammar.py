"""A model's grammar: which children are out of place in a phrase, and which chains are rare."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from sapar_allen.decoding.counts import Counts, Pair, pairs_in
from sapar_allen.decoding.phrases import Phrase
from sapar_allen.trees.constraints import Chain
from sapar_allen.trees.tree import Tree

# How many times rarer than by chance a child must be in a phrase, or after its neighbour there.
_FAULTY_CHILD, _FAULTY_NEIGHBOUR = 60, 400
# Those limits are for a treebank of so many pairs, or about 40,000 trees. A smaller one cannot show
# such rarity, so its limits fall with the square root of its size, to no less than this share.
_LARGE_TREEBANK, _LEAST_SHARE = 1_800_000, 0.25
# The probabilities under which a child is odd after its neighbour, and a phrase is odd above it.
_ODD_CHILD, _ODD_PHRASE = 0.02, 0.03
_SMOOTHING = 2  # so many children are added after each neighbour, in the phrase's usual shares
# A chain is rare if it was seen under so many times, and makes up under this share of all chains.
_RARE_COUNT, _RARE_SHARE = 10, 0.001


class Costs(dict[Pair, float]):
    """What a tree pays for each pair of neighbouring children. Each is worked out once."""

    def __init__(self, cost: Callable[[Pair], float]) -> None:
        self._cost = cost

    def __missing__(self, pair: Pair) -> float:
        self[pair] = self._cost(pair)
        return self[pair]


class Grammar:
    """Says what a tree pays for a child that the training trees seldom have where it stands.

    Every parse pays for its faults, which are few. A tree that departs from a sentence's parse,
    such as a correction, is held to more, since a model's scores say little about what it never
    saw. Costs are in the units of log probabilities.

    Attributes:
        counts: What it was learned from.
        faults: What every parse pays for each pair of neighbouring children. Most pairs are free.
    """

    def __init__(self, counts: Counts) -> None:
        self.counts = counts
        self._children: Counter[str] = Counter()
        self._in_phrase: Counter[str] = Counter()
        self._child_in_phrase: dict[tuple[str, str], int] = defaultdict(int)
        self._after_neighbour: dict[tuple[str, str], int] = defaultdict(int)
        for (phrase, neighbour, child), count in counts.pairs.items():
            self._child_in_phrase[phrase, child] += count
            self._after_neighbour[phrase, neighbour] += count
        for (phrase, child), count in self._child_in_phrase.items():
            self._children[child] += count
            self._in_phrase[phrase] += count
        self._total = counts.pairs.total()
        self._limit_share = min(1.0, max(_LEAST_SHARE, math.sqrt(self._total / _LARGE_TREEBANK)))
        self._least_usual = min(_RARE_COUNT, _RARE_SHARE * counts.chains.total())
        self.faults = Costs(self._fault)
        self._oddities = Costs(self._oddness)

    def is_usual(self, chain: Chain) -> bool:
        """Say if training saw a span's labels often enough to have learned their score."""
        return not chain or self.counts.chains[chain] >= self._least_usual

    def allows(self, phrases: Iterable[Phrase], chains: Sequence[Chain]) -> bool:
        """Say if all these phrases have usual chains. `chains` has the model's labels, by id."""
        return all(self.is_usual(chains[label]) for _, _, label in phrases)

    def departures_from(self, parse: Tree, weight: float) -> Costs:
        """Return costs under which the pairs of a parse are free, and other odd ones pay."""
        costs = Costs(lambda pair: weight * self._oddities[pair])
        costs.update(dict.fromkeys(pairs_in(parse), 0.0))
        return costs

    def _fault(self, pair: Pair) -> float:
        """Return the logarithm of how much rarer a pair is than by chance, if that is far rarer.

        So a tag that is merely rare is no fault, nor is what a small treebank says little about.
        """
        phrase, neighbour, child = pair
        if phrase not in self._in_phrase:
            return 0.0
        here = self._child_in_phrase[phrase, child]
        by_chance = self._in_phrase[phrase] * self._children[child] / self._total
        child_rarity = _rarity(here, by_chance)
        by_chance = self._after_neighbour[phrase, neighbour] * here / self._in_phrase[phrase]
        neighbour_rarity = _rarity(self.counts.pairs[pair], by_chance)
        reached = max(child_rarity / _FAULTY_CHILD, neighbour_rarity / _FAULTY_NEIGHBOUR)
        if reached < self._limit_share:
            return 0.0
        return math.log(max(child_rarity, neighbour_rarity))

    def _oddness(self, pair: Pair) -> float:
        """Return how improbable a child is after its neighbour, and its phrase above it."""
        phrase, neighbour, child = pair
        if phrase not in self._in_phrase or child not in self._children:
            return 0.0
        here = self._child_in_phrase[phrase, child] + 1
        seen = self.counts.pairs[pair] + _SMOOTHING * here / self._in_phrase[phrase]
        of_child = seen / (self._after_neighbour[phrase, neighbour] + _SMOOTHING)
        of_phrase = here / (self._children[child] + 1)
        odd_child = max(0.0, math.log(_ODD_CHILD / of_child))
        odd_phrase = max(0.0, math.log(_ODD_PHRASE / of_phrase))
        return max(odd_child + odd_phrase, self.faults[pair])


def _rarity(seen: float, by_chance: float) -> float:
    """Return how many times rarer something is than by chance. Small counts say little."""
    return (by_chance + 1) / (seen + 1)
