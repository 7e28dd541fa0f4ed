"""The subjects and objects that a verb has only through a gap, as `saw` has "the film I saw"."""

from collections.abc import Sequence
from typing import NamedTuple

from sapar_allen.grammar.universal.units import Unit
from sapar_allen.traces.describing import conjuncts_of, is_object, subject_of
from sapar_allen.traces.nodes import Gap, Node

SUBJECT, OBJECT = "subject", "object"
_LONGEST_CHAIN = 50  # of gaps that stand for gaps


class Filler(NamedTuple):
    """The words that a gap stands for, `words[start:end]`, and the position of their head."""

    start: int
    end: int
    head: int


def fillers_of(gaps: Sequence[Gap], phrases: Sequence[Unit]) -> dict[tuple[int, str], Filler]:
    """Return what each verb's empty subject or object stands for, by its position and that role.

    `phrases` has the unit of each of the tree's brackets, with its head chosen. A passive's empty
    object is left out, since that is the verb's subject.
    """
    fillers = {}
    for gap in gaps:
        is_moved_object = gap.kind != "*" and gap.label == "NP" and gap.parent.label in ("VP", "SQ")
        if (gap.is_subject or is_moved_object) and (filler := _filler(gap, phrases)):
            predicate = phrases[gap.parent.number].head_word.position
            fillers[predicate, SUBJECT if gap.is_subject else OBJECT] = filler
    return fillers


def _filler(gap: Gap, phrases: Sequence[Unit]) -> Filler | None:
    """Follow a gap's antecedents until one has words."""
    found: Node | Gap | None = gap
    for _ in range(_LONGEST_CHAIN):
        if not isinstance(found, Gap):
            break
        if found.kind != "0":
            found = found.antecedent
        elif found.parent.parent.label == "NP":
            return _noun_before(found.parent, phrases)
        else:
            found = _what_is_described(found.parent)
    if not isinstance(found, Node):
        return None
    return _trimmed(found, found.last_word().end, phrases[found.number])


def _noun_before(relative: Node, phrases: Sequence[Unit]) -> Filler | None:
    """Return the noun phrase that a relative clause with no pronoun is about."""
    while conjuncts_of(relative.parent):
        relative = relative.parent
    noun_phrase = relative.parent
    before = [child for child in noun_phrase.children if child.end <= relative.start]
    if not before:
        return None
    last = before[0] if before[0].label == "NP" else before[-1]
    return _trimmed(noun_phrase, last.last_word().end, phrases[noun_phrase.number])


def _what_is_described(clause: Node) -> Node | Gap | None:
    """Return what a clause with no pronoun is about, outside a noun phrase.

    It is the subject in "it is easy to read", and the object in "bring it along to read".
    """
    above = clause.parent
    if above.label == "VP" and (nominal := next(filter(is_object, above.children), None)):
        return nominal
    while above.parent is not above and above.label in ("ADJP", "VP"):
        above = above.parent
    return subject_of(above)


def _trimmed(phrase: Node, end: int, unit: Unit) -> Filler:
    """Return a phrase's words up to `end`, without punctuation at its edges."""
    start = phrase.first_word().start
    return Filler(start, end, min(max(start, unit.head_word.position), end - 1))
