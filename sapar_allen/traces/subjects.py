"""Empty subjects, empty complementisers and relative pronouns, and the unit after a sum."""

from collections.abc import Iterator

from sapar_allen.traces.choosing import Chooser, Option
from sapar_allen.traces.describing import (
    described,
    form_of,
    frame_of,
    is_object,
    lowest_verb_phrase,
    verb_stem,
    word_before,
)
from sapar_allen.traces.movement import signs_of_a_gap
from sapar_allen.traces.nodes import Gap, Node

_CURRENCIES = ("$", "#")


def empty_subject(clause: Node, words: list[Node], chooser: Chooser) -> Gap | None:
    """Return the empty subject of a clause, as in "I want * to go", if it has one."""
    if not clause.children or any("SBJ" in child.functions for child in clause.children):
        return None
    if _is_inverted(clause):
        return None
    predicate = clause.child("VP") or clause.children[-1]
    before = [child for child in clause.children if child.start < predicate.start]
    opening = " ".join(map(described, before[-2:]))
    form, above = form_of(clause), clause.parent.label
    shared = [
        f"{clause.label} {described(predicate)} {opening}",
        f"{form} {above} {any(map(is_object, before))} {described(predicate)}",
        f"{form} {opening}",
        f"after {predicate is clause.children[-1] or described(clause.children[-1])}",
    ]
    options = []
    for position in dict.fromkeys([clause.children[0].start, predicate.start]):
        is_first = position < predicate.start
        features = [f"{is_first} {feature}" for feature in shared[:3]]
        features.append(f"{is_first} {bool(before)} {words[predicate.start - 1].label}")
        gap = Gap("*", "NP", clause, position, is_subject=True)
        options.append(Option("subject", gap, [*shared, *features]))
    chosen = chooser.choose(options)
    clause.subject_gap = chosen.gap if chosen else None
    return clause.subject_gap


def _is_inverted(clause: Node) -> bool:
    """Say if a question's verb has a noun phrase after it, as in "What is your name?"."""
    verb = clause.verb() if clause.label == "SQ" else None
    return any(is_object(child) and child.start > verb.start for child in clause.children if verb)


def empty_complementiser(phrase: Node, chooser: Chooser) -> Gap | None:
    """Return the `0` that opens an SBAR, if it has one.

    It is `that` in "I know 0 he left", `which` in "the film 0 I saw", and `when` in "the day 0 we
    met".
    """
    if not phrase.children or phrase.child("SBAR", "WHNP", "WHADVP", "WHPP", "WHADJP"):
        return None
    first, clause = phrase.children[0], phrase.child("S")
    if clause is None or (first is not clause and first.word != "for"):
        return None
    above = phrase.parent
    before = word_before(phrase)
    verb_phrase = lowest_verb_phrase(clause)
    place = f"{above.label} {first.word} {form_of(clause)}"
    signs = signs_of_a_gap(clause, chooser)
    features = [
        place,
        f"{place} {phrase.functions}",
        f"{above.label} after {before}",
        f"{place} {described(above.children[0])}",
        f"{above.label} {verb_stem(above)} {frame_of(above)}",
        f"{above.label} verb {verb_stem(verb_phrase)} {frame_of(verb_phrase)}",
        *(f"{above.label} {sign}" for sign in signs),
        *(f"{place} {sign}" for sign in signs),
    ]
    options = [
        Option(f"complementiser {label}", Gap("0", label, phrase, first.start), features)
        for label in ("", "WHNP", "WHADVP")
    ]
    chosen = chooser.choose(options)
    return chosen.gap if chosen else None


def units(words: list[Node], chooser: Chooser) -> Iterator[Gap]:
    """Yield the `*U*` that follows each sum of money, where `dollars` is said and not written.

    A range such as "5 % to 6 %" has one too.
    """
    quantities = set()
    for sign in words:
        is_in_a_range = (
            sign.word == "%" and sign.parent.label == "QP" and sign.end < sign.parent.end
        )
        if (sign.label not in _CURRENCIES and not is_in_a_range) or sign.parent in quantities:
            continue
        parent, end = sign.parent, sign.end
        if parent.label == "QP":
            quantities.add(parent)
            parent, end = parent.parent, parent.end
        else:
            for sister in parent.children:
                if sister.start == end and sister.label in ("CD", "QP"):
                    end = sister.end
        if end > sign.end and (chosen := chooser.choose([_unit(parent, end)])):
            yield chosen.gap


def _unit(parent: Node, position: int) -> Option:
    return Option("unit", Gap("*U*", "", parent, position), ["any"])
