"""Put a wh-phrase back where its trace is: "the book which I read" has `which` for an object."""

from collections.abc import Sequence

from sapar_allen.grammar.universal.roles import has_be, is_nominal, verb_of
from sapar_allen.grammar.universal.rules import named
from sapar_allen.grammar.universal.units import Unit
from sapar_allen.traces.nodes import Gap, Node

RELATIVE = "REL"  # a tag of our own, for a clause that had a wh-phrase or lacks a noun phrase


def fill_gaps(phrases: Sequence[Unit], gaps: Sequence[Gap]) -> None:
    """Move each wh-phrase to its first trace. `phrases` has the unit of each bracket.

    A free relative, such as "what you said", becomes a noun phrase with a relative clause instead.
    """
    first_traces: dict[Node, Gap] = {}
    for gap in sorted(gaps, key=lambda gap: gap.position):
        if isinstance(gap.antecedent, Node) and gap.antecedent.label.startswith("WH"):
            first_traces.setdefault(gap.antecedent, gap)
    for antecedent, gap in first_traces.items():
        moved, phrase = phrases[antecedent.number], phrases[antecedent.parent.number]
        clause = phrase.child(*named("@clause"))
        if clause and _is_free_relative(phrases[antecedent.parent.parent.number], phrase, moved):
            phrase.label, moved.label = "NP", "NP"
            place = phrase.children.index(clause)
            phrase.group("SBAR", place, place + 1).functions.add(RELATIVE)
            continue
        phrase.children.remove(moved)
        phrase.functions.add(RELATIVE)
        moved.label = moved.label.removeprefix("WH")
        _put_back(moved, phrases[gap.parent.number], gap)


def _is_free_relative(parent: Unit, phrase: Unit, moved: Unit) -> bool:
    """Say if a wh-clause stands for a thing, and asks no question.

    In "what you said was true", `what` is the subject, and the rest is about it.
    """
    if phrase.label != "SBAR" or moved.first_word.word not in named("@free-relative"):
        return False
    verb = verb_of(parent)
    return parent.label != "NP" and not (verb and verb.word in named("@asking"))


def _put_back(moved: Unit, holder: Unit, gap: Gap) -> None:
    """Put a wh-phrase into the phrase that has its trace, and give it its role there."""
    if gap.is_subject:
        moved.functions = {"SBJ"}
        holder.children.insert(0, moved)
        return
    moved.functions = set()
    objects = [part for part in holder.content if is_nominal(part) and "SBJ" not in part.functions]
    others = [part for part in holder.content if part.label in ("ADJP", "PP")]
    lacks_predicate = has_be(holder) and not (objects or holder.with_function("PRD"))
    if lacks_predicate and (not others or moved.label in ("NP", "ADJP")):
        moved.functions.add("PRD")
    elif moved.label == "NP" and objects and moved.first_word.word == "that":
        moved.functions.add("ADV")  # as in "the day that we met him"
    holder.children.append(moved)
