"""Put a wh-phrase back where it belongs: "the book which I read" has `which` for an object."""

from sapar_allen.grammar.universal.roles import has_be, is_nominal, verb_of, verb_phrases
from sapar_allen.grammar.universal.rules import is_finite, named
from sapar_allen.grammar.universal.units import Unit

RELATIVE = "REL"  # a tag of our own, for a clause that had a wh-phrase or lacks a noun phrase
_PLAIN_LABELS = {"WHNP": "NP", "WHADVP": "ADVP", "WHPP": "PP", "WHADJP": "ADJP"}


def fill_gaps(parent: Unit) -> None:
    """Move the wh-phrase of each child of `parent` into the clause that follows it.

    A free relative, such as "what you said", becomes a noun phrase with a relative clause instead.
    """
    for phrase in parent.content:
        if phrase.label not in ("SBAR", "SBARQ"):
            continue
        moved = phrase.child(*_PLAIN_LABELS)
        clause = phrase.child(*named("@clause"))
        if not (moved and clause):
            continue
        if _is_free_relative(parent, phrase, moved):
            phrase.label, moved.label = "NP", "NP"
            place = phrase.children.index(clause)
            phrase.group("SBAR", place, place + 1).functions.add(RELATIVE)
            continue
        phrase.children.remove(moved)
        phrase.functions.add(RELATIVE)
        moved.label = _PLAIN_LABELS[moved.label]
        moved.functions = set()
        _put_back(moved, clause)


def _is_free_relative(parent: Unit, phrase: Unit, moved: Unit) -> bool:
    """Say if a wh-clause stands for a thing, and asks no question.

    In "what you said was true", `what` is the subject, and the rest is about it.
    """
    if phrase.label != "SBAR" or moved.first_word.word not in named("@free-relative"):
        return False
    verb = verb_of(parent)
    return parent.label != "NP" and not (verb and verb.word in named("@asking"))


def _put_back(moved: Unit, clause: Unit) -> None:
    """Put a wh-phrase where a clause lacks something: a subject, an object or a predicate.

    If it lacks nothing, the phrase joins its lowest verb phrase.
    """
    while not clause.child("VP", *named("@verb")) and (inner := clause.child(*named("@clause"))):
        clause = inner
    if moved.label == "NP" and not clause.with_function("SBJ") and is_finite(clause):
        moved.functions.add("SBJ")
        clause.children.insert(0, moved)
        return
    lowest = verb_phrases(clause)[-1]
    objects = [part for part in lowest.content if is_nominal(part) and "SBJ" not in part.functions]
    stranded = [part for part in lowest.content if part.label == "PP" and len(part.children) == 1]
    below = [part for part in lowest.content if _may_hold_gap(part)]
    if moved.label == "NP" and stranded:
        stranded[0].children.append(moved)
    elif moved.label == "NP" and below and not objects:
        _put_back(moved, below[0])
    else:
        others = [part for part in lowest.content if part.label in ("ADJP", "PP")]
        if has_be(lowest) and not (objects or lowest.with_function("PRD")):
            if not others or moved.label in ("NP", "ADJP"):
                moved.functions.add("PRD")
        elif moved.label == "NP" and objects and moved.first_word.word == "that":
            moved.functions.add("ADV")  # as in "the day that we met him"
        lowest.children.append(moved)


def _may_hold_gap(part: Unit) -> bool:
    """Say if a wh-phrase could come from this inner clause, as in "what I want to read"."""
    if part.functions & named("@adverbial"):
        return False
    return part.label == "S" or (part.label == "SBAR" and len(part.children) == 1)
