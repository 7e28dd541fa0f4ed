"""Phrases that stand later than they belong: after an empty `it`, or away from their noun."""

from sapar_allen.traces.choosing import Chooser, Option
from sapar_allen.traces.describing import (
    described,
    frame_of,
    is_object,
    lowest_verb_phrase,
    subject_of,
    verb_stem,
)
from sapar_allen.traces.nodes import Gap, Node


def expletive(clause: Node, chooser: Chooser) -> Gap | None:
    """Return the `*EXP*` of "It *EXP* is easy to go", which points to the real subject."""
    subject = subject_of(clause)
    if not isinstance(subject, Node) or subject.end - subject.start > 1:
        return None
    if subject.first_word().word != "it":
        return None
    phrase = lowest_verb_phrase(clause)
    predicate = phrase.child("ADJP") or phrase.child("NP", "PP")
    holders = [phrase, predicate] if predicate and predicate.label == "ADJP" else [phrase]
    head = _head_word(predicate) if predicate else ""
    options = []
    for holder in holders:
        for late in holder.children:
            if late.label not in ("S", "SBAR"):
                continue
            what = f"{described(late)} {holder is phrase}"
            features = [
                f"{what} {predicate and predicate.label}",
                f"{verb_stem(phrase)} {predicate and predicate.label} {holder is phrase}",
                f"{verb_stem(phrase)} {frame_of(phrase)}",
                f"{late.functions} {clause.functions}",
                f"head {head}",
                what,
            ]
            gap = Gap("*EXP*", late.label, subject, subject.end, late)
            options.append(Option("expletive", gap, features))
    chosen = chooser.choose(options)
    return chosen.gap if chosen else None


def _head_word(phrase: Node) -> str:
    """Return the last of a phrase's own words, or else its first word."""
    own = [child.word for child in phrase.children if child.word]
    return own[-1] if own else phrase.first_word().word


def displaced(clause: Node, chooser: Chooser) -> Gap | None:
    """Return the `*ICH*` of "A man *ICH* came in who had no hat", or that before a `than`."""
    phrase = lowest_verb_phrase(clause)
    if len(phrase.children) < 2 or phrase.label != "VP":
        return None
    *others, late = phrase.children
    opening = late.first_word()
    is_relative = late.label == "SBAR" and opening.label in ("WDT", "WP", "WP$")
    if not (is_relative or (late.label in ("PP", "SBAR") and opening.word == "than")):
        return None
    subject = subject_of(clause)
    hosts = [child for child in others[:-1] if child.label in ("NP", "ADJP", "ADVP")]
    if isinstance(subject, Node) and subject.end <= phrase.start:
        hosts.append(subject)
    options = []
    for host in hosts:
        role = f"{opening.word} {host.label} {host is subject}"
        is_comparative = any(child.label in ("JJR", "RBR") for child in host.children)
        features = [
            role,
            f"{role} {late.functions} {any(map(is_object, others))}",
            f"{opening.word} {is_comparative}",
            f"{opening.word} {host.last_word().label} {host is subject}",
            f"{opening.word} {late.start - others[-1].end} {described(others[-1])}",
        ]
        options.append(
            Option("displaced", Gap("*ICH*", late.label, host, host.end, late), features)
        )
    chosen = chooser.choose(options)
    return chosen.gap if chosen else None
