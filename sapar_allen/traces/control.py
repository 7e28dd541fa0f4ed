"""The noun phrase that a `*` stands for, as "I" does in "I want * to go" and "I was seen *"."""

from collections.abc import Iterator

from sapar_allen.traces.choosing import Chooser, Option
from sapar_allen.traces.describing import (
    form_of,
    is_object,
    lowest_verb_phrase,
    subject_of,
    verb_stem,
    word_before,
)
from sapar_allen.traces.nodes import CLAUSES, Gap, Node

_MOST_CLAUSES_UP = 2


def link_controller(gap: Gap, objects: dict[Node, Gap], chooser: Chooser) -> None:
    """Give a `*` its antecedent, if it has one. `objects` has each passive VP's empty object."""
    clause, above = gap.parent, gap.parent.parent
    while gap.is_subject and above.label in ("S", "UCP") and not above.child("VP"):
        clause, above = above, above.parent  # it is one of several that are joined
    form = form_of(gap.parent) if gap.is_subject else "object"
    context = f"{form} {above.label} {clause.functions}" if gap.is_subject else form
    before = word_before(clause) if gap.is_subject else ""
    options = []
    for role, path, governor, controller in _controllers(gap, objects):
        features = [
            f"{role} {path}",
            f"{role} {path} {context}",
            f"{role} {form} {path[:12]}",
            f"{role} {form} {governor}",
            f"{role} {form} {path[:8]} {before}",
            f"{role} {context} {_kind_of(controller)}",
        ]
        linked = Gap(gap.kind, gap.label, gap.parent, gap.position, controller, gap.is_subject)
        options.append(Option("controller", linked, features))
    if chosen := chooser.choose(options):
        gap.antecedent = chosen.gap.antecedent


def _controllers(gap: Gap, objects: dict[Node, Gap]) -> Iterator[tuple[str, str, str, Node | Gap]]:
    """Yield each subject and object above a gap, with its role, the way there, and its verb."""
    below = gap.parent
    path = "" if gap.is_subject else "VP"
    clauses = 0
    while below.parent is not below and clauses < _MOST_CLAUSES_UP:
        node = below.parent
        if not path.endswith(node.label):
            path += f" {node.label}"
        if node.label == "VP" and gap.is_subject:
            earlier = [child for child in node.children if child.end <= below.start]
            nominal = objects.get(node) or next(filter(is_object, reversed(earlier)), None)
            if nominal:
                yield f"object {clauses}", path, verb_stem(node), nominal
        elif node.label in CLAUSES and (subject := subject_of(node)):
            is_around = isinstance(subject, Node) and gap.parent.is_within(subject)
            if not is_around:
                phrase = lowest_verb_phrase(node)
                has_object = phrase in objects or any(map(is_object, phrase.children))
                yield f"subject {clauses} {has_object}", path, verb_stem(phrase), subject
            clauses += 1
        below = node


def _kind_of(controller: Node | Gap) -> str:
    """Say if a noun phrase is empty, is a word such as `it`, or how its last word is tagged."""
    if isinstance(controller, Gap):
        return controller.kind
    last = controller.last_word()
    return last.word if last.label in ("PRP", "EX", "DT") else last.label
