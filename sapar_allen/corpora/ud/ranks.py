"""The order in which a head takes its dependents, which follows from their layers and places."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sapar_allen.corpora.ud.table import SUBJECTS, DependencyTree, Layer, Row

OWN, CONJOINED, SHARED = range(3)


class Rank(NamedTuple):
    """The phrase of a head's that a dependent joins. Those of one rank are sisters.

    Attributes:
        layer: The phrase's layer.
        step: `OWN` for the layer's own phrase, `CONJOINED` for a coordination of such phrases, and
            `SHARED` for the phrase that adds what follows the coordination.
        auxiliary: In the layer of auxiliaries, which of them it is, from the verb outwards.
    """

    layer: Layer
    step: int = OWN
    auxiliary: int = 0


def ranks_of(
    tree: DependencyTree, head: int, rows: dict[int, Row], tops: Mapping[int, Layer]
) -> dict[int, Rank]:
    """Return the rank of each of a head's dependents.

    Args:
        rows: The table's row for each dependent, from left to right.
        tops: The highest layer that each dependent's own dependents fill.
    """
    lowest = Layer.VERB if tree.kind(head) == "verb" else Layer.BASE
    ranks = {}
    for count, word in enumerate(sorted(rows, key=lambda word: abs(word - head))):
        layer = rows[word].layer
        if layer == Layer.CONJUNCT:
            ranks[word] = Rank(max(lowest, Layer.MODIFIED, tops[word]), CONJOINED)
        else:
            ranks[word] = Rank(layer, auxiliary=count if layer == Layer.AUXILIARY else 0)
    before = [word for word in reversed(rows) if word < head]
    after = [word for word in rows if word > head]
    _settle_loose(before, ranks)
    for side in (before, after):
        _rise_outwards(side, ranks)
    if not has_verb_phrase(tree, head, ranks):
        for word, rank in ranks.items():
            if rank.layer in (Layer.VERB, Layer.AUXILIARY) and rank.step == OWN:
                ranks[word] = Rank(Layer.CLAUSE)
        for side in (before, after):
            _rise_outwards(side, ranks)
    return ranks


def has_verb_phrase(tree: DependencyTree, head: int, ranks: Mapping[int, Rank]) -> bool:
    """Say if a clause has a VP: it has a verb, and its subject lies outside the verb's objects."""
    copulas = tree.with_relation(head, "cop", "aux")
    has_near_copula = any(ranks[word].layer <= Layer.AUXILIARY for word in copulas)
    if tree.kind(head) != "verb" and not has_near_copula:
        return False
    in_clause = [word for word, rank in ranks.items() if rank.layer <= Layer.CLAUSE]
    subjects = [word for word in tree.with_relation(head, *SUBJECTS) if word in in_clause]
    objects = [word for word in tree.with_relation(head, "obj", "iobj") if word in in_clause]
    if not subjects or tree.has_before(head, "expl"):
        return True
    subject = min(subjects, key=lambda word: abs(word - head))
    if subject < head:
        return not any(word < subject for word in objects)
    is_after_quotation = tree.has_before(head, "ccomp")
    return is_after_quotation or (bool(objects) and all(head < word < subject for word in objects))


def _settle_loose(side: Sequence[int], ranks: dict[int, Rank]) -> None:
    """Give each loose dependent the rank of the next one outwards, and at most the clause's."""
    outer = Rank(Layer.CLAUSE)
    for word in reversed(side):
        if ranks[word].layer == Layer.LOOSE:
            ranks[word] = outer
        else:
            outer = min(ranks[word], Rank(Layer.CLAUSE))


def _rise_outwards(side: Sequence[int], ranks: dict[int, Rank]) -> None:
    """Raise each dependent to the rank of those between it and the head. `side` runs outwards."""
    inner = Rank(Layer.NUMBER)
    for word in side:
        if inner.step == CONJOINED and ranks[word] < inner and ranks[word].step != CONJOINED:
            inner = inner._replace(step=SHARED)
        inner = ranks[word] = max(inner, ranks[word])
