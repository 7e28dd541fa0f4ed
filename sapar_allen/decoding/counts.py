"""What a grammar is learned from: how often each child follows another in each kind of phrase."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from sapar_allen.trees.constraints import Chain
from sapar_allen.trees.tree import Bracket, Tree

# They stand before a phrase's first child, and after its last. The first is joined to the label
# above the phrase, as in "(NP", since a VP there begins with other verbs than one below an S.
OPENING, CLOSING = "(", ")"
_NO_MORE = Bracket("", -1, -1)

Pair = tuple[str, str, str]  # a phrase's label, and the labels or tags of two children in a row


@dataclass
class Counts:
    """How often some trees have each pair of neighbouring children, and each unary chain."""

    pairs: Counter[Pair] = field(default_factory=Counter)
    chains: Counter[Chain] = field(default_factory=Counter)

    @classmethod
    def of(cls, trees: Iterable[Tree]) -> "Counts":
        """Count the pairs and chains in some trees.

        A tree that comes again is counted once, since a corpus that is repeated would repeat its
        slips.
        """
        counts = cls()
        for tree in dict.fromkeys(trees):
            counts.pairs.update(pairs_in(tree))
            counts.chains.update(span.labels for span in tree.spans())
        return counts

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(self.pairs + other.pairs, self.chains + other.chains)

    def adapted_to(self, new: "Counts") -> "Counts":
        """Return the counts for a model that learned these trees, and was fine-tuned on `new`.

        A few new trees weigh as much as all the old, so that their style is never taken for a
        fault. Each count is the larger of the two, so that trees which come again add nothing.
        """
        weight = max(1.0, self.pairs.total() / max(1, new.pairs.total()))
        weighted = Counter({pair: round(weight * count) for pair, count in new.pairs.items()})
        return Counts(self.pairs | weighted, self.chains | new.chains)


def pairs_in(tree: Tree) -> Iterator[Pair]:
    """Yield each two neighbouring children of each bracket, the root among them.

    Every parse is checked with this, so it makes one pass and builds no nested tree.
    """
    enclosing = []  # for each open bracket above `parent`: its label, its end and its latest child
    brackets = iter(tree.brackets)
    parent, _, end = next(brackets)  # the innermost bracket that is open
    label, start, own_end = next(brackets, _NO_MORE)  # the next one to open
    last = OPENING  # the latest child of `parent`
    for position, tag in enumerate(tree.tags):
        while start == position:
            yield parent, last, label
            enclosing.append((parent, end, label))
            parent, end, last = label, own_end, OPENING + parent
            label, start, own_end = next(brackets, _NO_MORE)
        yield parent, last, tag
        last = tag
        while end == position + 1 and enclosing:
            yield parent, last, CLOSING
            parent, end, last = enclosing.pop()
    yield parent, last, CLOSING
