"""Empty objects: that of a passive, and that which conjuncts share."""

from sapar_allen.traces.choosing import Chooser, Option
from sapar_allen.traces.describing import (
    conjuncts_of,
    described,
    form_of,
    frame_of,
    is_object,
    is_stranded,
    lowest_verb_phrase,
    verb_stem,
)
from sapar_allen.traces.nodes import VERBS, Gap, Node


def passive_object(phrase: Node, chooser: Chooser) -> Gap | None:
    """Return the empty object of a passive verb, as in "was sold *" or "was laughed at *"."""
    verb = phrase.verb()
    if verb is None or verb.label not in ("VBN", "VBD") or phrase.child("VP"):
        return None
    above = phrase.parent
    while above.label in ("VP", "UCP") and not above.verb():
        above = above.parent
    if verb.label == "VBD" and not above.verb() and above.label != "NP":
        return None
    governor = f"{verb.label} {verb_stem(above)}"
    stem, frame = verb_stem(phrase), frame_of(phrase)
    first = frame.partition(" ")[0]
    shared = [
        governor,
        f"{governor} {first}",
        f"{governor} {above.label} {above.parent.label} {bool(above.subject_gap)}",
        f"frame {frame}",
        f"first {first}",
        f"verb {stem}",
        f"{stem} {first}",
        f"{chooser.transitivity(stem)} {first}",
        *(f"clause {child.functions}" for child in phrase.children if child.label == "S"),
    ]
    # Verbs that are joined, as in "bought and sold", have one object after them all.
    last_verb = [child for child in phrase.children if child.label in VERBS][-1]
    particle = phrase.child("PRT")
    places = [(phrase, last_verb.end, "verb" if particle is None else "before particle")]
    if particle:
        places.append((phrase, particle.end, "after particle"))
    places += [(child, child.end, "stranded") for child in phrase.children if is_stranded(child)]
    options = [
        Option("passive", Gap("*", "NP", parent, position), [*shared, name, f"{name} {first}"])
        for parent, position, name in places
    ]
    chosen = chooser.choose(options)
    return chosen.gap if chosen else None


def shared_objects(phrase: Node, taken: set[Node], chooser: Chooser) -> list[Gap]:
    """Return the `*RNR*` of each conjunct in "John bought *RNR* and Mary cooked *RNR* the fish".

    `taken` has the phrases that have a gap already.
    """
    conjuncts = conjuncts_of(phrase)
    if not conjuncts:
        return []
    *earlier, last = map(_end_of, conjuncts)
    after = [child for child in phrase.children if child.start >= conjuncts[-1].end]
    shared = next(filter(is_object, after), None)
    is_outside = shared is not None
    shared = shared or next(filter(is_object, last.children), None)
    if shared is None:
        return []
    gaps = []
    for end in earlier:
        is_open = bool(end.children) and end.children[-1].label in (*VERBS, "IN", "PRT")
        if end in taken or not is_open:
            continue
        gap = Gap("*RNR*", "NP", end, end.children[-1].end, shared)
        verb = verb_stem(end)
        features = [
            f"{end.label} {is_outside}",
            f"{phrase.label} {end.label} {last.label} {is_outside}",
            f"{end.label} {chooser.transitivity(verb)} {is_outside}",
            f"{end.label} {chooser.transitivity(verb)}",
            f"{described(end.children[-1])} {form_of(end) == form_of(last)}",
            f"{phrase.label} {chooser.transitivity(verb)} {chooser.transitivity(verb_stem(last))}",
            f"{end.end + 1 == conjuncts[-1].start} {shared.end == last.end}",
            f"verb {verb}",
        ]
        if chooser.choose([Option("shared", gap, features)]):
            gaps.append(gap)
    if gaps:
        before = [child for child in last.children if child.end <= shared.start]
        gaps.append(Gap("*RNR*", "NP", last, before[-1].end if before else last.start, shared))
    return gaps


def _end_of(conjunct: Node) -> Node:
    """Return the phrase in which a conjunct would have its object: its VP, or a PP in that."""
    phrase = lowest_verb_phrase(conjunct)
    last = phrase.children[-1] if phrase.children else phrase
    if last.label == "S" and form_of(last) == "to":
        return _end_of(last)
    has_object = any(map(is_object, phrase.children))
    return last if last.label == "PP" and (is_stranded(last) or not has_object) else phrase
