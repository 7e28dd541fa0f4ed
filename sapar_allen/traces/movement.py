"""The place that a phrase has moved from: a question word, a relative pronoun, or a quotation."""

from collections.abc import Iterator, Sequence

from sapar_allen.traces.choosing import Chooser, Option
from sapar_allen.traces.describing import (
    conjuncts_of,
    described,
    form_of,
    frame_of,
    is_object,
    is_stranded,
    lowest_verb_phrase,
    subject_of,
    verb_stem,
    word_before,
)
from sapar_allen.traces.nodes import CLAUSES, Gap, Node

_PATHS = frozenset([*CLAUSES, "VP", "SBAR", "PP", "ADJP", "NP", "UCP", "FRAG", "ADVP"])
_QUOTES = ("``", "''")


def moved_from(mover: Node | Gap, clause: Node, chooser: Chooser) -> Iterator[Gap]:
    """Yield the `*T*` of a moved phrase: one, or one in each conjunct of a coordination.

    The search goes down from the clause. At each phrase it puts the gap there, or enters a child.
    """
    name = _name_of(mover)
    waiting = [clause]
    while waiting:
        phrase = waiting.pop()
        chosen = chooser.choose(_steps(mover, name, phrase, chooser), may_decline=False)
        if chosen is None:
            continue
        gap = chosen.gap
        if chosen.is_further_down:
            waiting += [gap.parent, *_other_conjuncts(mover, gap.parent, chooser)]
        elif gap.is_subject and phrase.subject_gap:
            phrase.subject_gap.kind, phrase.subject_gap.antecedent = gap.kind, mover
        else:
            yield gap


def _category(mover: Node | Gap) -> str:
    """Return the label of a moved phrase's trace, such as NP for a WHNP."""
    return mover.label.removeprefix("WH")


def _name_of(mover: Node | Gap) -> str:
    """Return the word that tells most about a moved phrase, such as `who` or `when`."""
    if isinstance(mover, Gap):
        return "0" if mover.label == "WHNP" else f"0 {word_before(mover.parent)}"
    return mover.first_word().word if mover.label.startswith("WH") else "topic"


def _steps(mover: Node | Gap, name: str, phrase: Node, chooser: Chooser) -> list[Option]:
    """Return the options at one phrase: its empty subject, a place in it, or a child."""
    label = _category(mover)
    kind = "NP" if label == "NP" else "other"
    verb, frame = verb_stem(phrase), frame_of(phrase)
    has_object = any(is_object(child) and "SBJ" not in child.functions for child in phrase.children)
    transitivity = f"{chooser.transitivity(verb)} {has_object}"
    options = []
    if label == "NP" and phrase.subject_gap and phrase.subject_gap.kind == "*":
        gap = Gap("*T*", label, phrase, phrase.subject_gap.position, mover, is_subject=True)
        form = form_of(phrase)
        features = [form, f"{form} {name}", f"{form} {phrase.parent.label}"]
        features += [f"{form} {verb_stem(phrase.parent)}", f"{form} {word_before(phrase.parent)}"]
        features += [f"{form} {sign}" for sign in signs_of_a_gap(phrase, chooser)]
        options.append(Option("moved subject", gap, features))
    for before, after in _places(phrase):
        left = described(before) if before else "nothing"
        right = _with_function(after) if after else "nothing"
        features = [
            f"{label} {phrase.label}",
            f"{label} {left} | {right}",
            f"{label} {name} | {right}",
            f"{label} {name} {left} |",
            f"{label} | {after.first_word().word if after else ''}",
            f"{label} {verb} {left} |",
            f"{label} {name} {verb}",
            f"{label} {phrase.label} {frame}",
            f"{label} {transitivity} {left} |",
        ]
        position = before.end if before else phrase.start
        options.append(
            Option(f"moved {kind}", Gap("*T*", label, phrase, position, mover), features)
        )
    for child in phrase.children:
        if not _could_hold_gap(child):
            continue
        step = f"{label} {phrase.label} > {described(child)}"
        features = [step, f"{step} {child.functions}", f"{step} {verb}", f"{step} {name}"]
        features += [f"{step} {transitivity}", f"{step} {child is phrase.child(child.label)}"]
        features += [f"{label} {sign}" for sign in signs_of_a_gap(child, chooser)]
        gap = Gap("*T*", label, child, child.start, mover)
        options.append(Option(f"moved {kind} within", gap, features, is_further_down=True))
    return options


def _with_function(node: Node) -> str:
    return " ".join([described(node), *node.functions[:1]])


def _places(phrase: Node) -> Sequence[tuple[Node | None, Node | None]]:
    """Return the children on the two sides of each place in a phrase where a trace could stand."""
    children = phrase.children
    if not children:
        return []
    verb = phrase.verb()
    if verb and phrase.label != "PP" and not phrase.child("VP"):
        first = children.index(verb)
        return list(zip(children[first:], [*children[first + 1 :], None], strict=True))
    is_open = phrase.label in ("VP", "ADJP", "FRAG") or is_stranded(phrase)
    is_verbless = phrase.label in CLAUSES and not phrase.child("VP", *CLAUSES)
    return [(children[-1], None)] if is_open or is_verbless else []


def _could_hold_gap(child: Node) -> bool:
    """Say if a gap could lie within a phrase. A noun phrase or a PP must show a sign of it."""
    if child.label not in _PATHS or not child.children:
        return False
    if child.label in ("NP", "PP", "ADVP"):
        last = child.last_word().parent
        return is_stranded(last) or child.children[-1].label in ("S", "SBAR")
    return True


def signs_of_a_gap(phrase: Node, chooser: Chooser) -> list[str]:
    """Return what suggests that something is missing within a phrase, or that nothing is."""
    signs = []
    waiting = [(phrase, 0)]
    while waiting:
        node, depth = waiting.pop()
        if node.label == "SBAR" and node.children[0].label.startswith("WH"):
            continue
        if is_stranded(node):
            signs.append(f"stranded {depth}")
        elif node.subject_gap and node.subject_gap.kind == "*" and form_of(node) == "finite":
            signs.append(f"no subject {depth}")
        elif node.label == "VP" and not node.child("VP"):
            verb = verb_stem(node)
            complement = node.child("NP", "S", "SBAR", "ADJP")
            what_follows = complement.label if complement else "nothing"
            is_participle = form_of(node) == "en"
            signs.append(f"{chooser.transitivity(verb)} {what_follows} {is_participle} {depth}")
            if not depth:
                signs.append(f"{verb} {what_follows}")
        below = min(1, depth + (node.label == "VP" and not node.child("VP")))
        waiting += ((child, below) for child in node.children if _could_hold_gap(child))
    return list(dict.fromkeys(signs))


def _other_conjuncts(mover: Node | Gap, conjunct: Node, chooser: Chooser) -> Iterator[Node]:
    """Yield the later conjuncts that have a gap too, as in "what he bought and she cooked"."""
    label = _category(mover)
    conjuncts = conjuncts_of(conjunct.parent)
    for other in conjuncts if conjunct in conjuncts else ():
        if other.start > conjunct.start:
            features = [f"{label} {other.label}"]
            features += [f"{label} {sign}" for sign in signs_of_a_gap(other, chooser)]
            gap = Gap("*T*", label, other, other.start, mover)
            if chooser.choose([Option("moved too", gap, features, is_further_down=True)]):
                yield other


def quoted(clause: Node, words: list[Node], chooser: Chooser) -> Gap | None:
    """Return the trace of what was said, in "It left, he said *T*" or "It, he said *T*, left"."""
    predicate = clause.child("VP")
    if predicate is None:
        return None
    aside = clause.parent if clause.parent.label == "PRN" else clause
    earlier = [
        child
        for child in clause.children
        if child.start < predicate.start and child.label in (*CLAUSES, "FRAG")
    ]
    said = next((child for child in earlier if "SBJ" not in child.functions), None)
    if aside.label == "PRN":
        said = _clause_around(aside)
    if said is None or said.label not in (*CLAUSES, "FRAG"):
        return None
    phrase = lowest_verb_phrase(predicate)
    if not phrase.children:
        return None
    verb, frame = verb_stem(phrase), frame_of(phrase)
    near = words[max(0, said.start - 1) : max(said.end + 2, phrase.end + 3)]
    has_quotes = any(word.label in _QUOTES for word in near)
    last = aside.start if aside.label == "PRN" else said.last_word().end  # of what was said first
    subject = subject_of(clause)
    is_inverted = isinstance(subject, Node) and subject.start > predicate.start
    shared = [
        f"{aside.label == 'PRN'} {described(said)} {frame}",
        f"{said.functions}",
        f"verb {verb}",
        f"frame {frame}",
        f"quotes {has_quotes}",
        f"closed {any(word.label in _QUOTES for word in words[max(0, last - 1) : last + 3])}",
        f"{has_quotes} {is_inverted} {aside.label == 'PRN'}",
        f"{verb} {frame}",
    ]
    options = []
    for before, after in _places(phrase):
        features = [*shared, f"| {after and described(after)}", f"{before and described(before)} |"]
        position = before.end if before else phrase.start
        direct = Gap("*T*", said.label, phrase, position, said)
        reported = Gap("*T*", said.label, phrase, position, said, has_complementiser=True)
        options += [Option("quoted", direct, features), Option("reported", reported, features)]
    chosen = chooser.choose(options)
    return chosen.gap if chosen else None


def _clause_around(aside: Node) -> Node:
    """Return the outermost clause that an aside interrupts."""
    clause = above = aside.parent
    while above.parent is not above:
        if above.label in CLAUSES:
            clause = above
        above = above.parent
    return clause
