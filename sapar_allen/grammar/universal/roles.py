"""Subjects and predicates: find those that no function tag marks, and move those that UD moves."""

from sapar_allen.grammar.universal.rules import fits, is_finite, named
from sapar_allen.grammar.universal.units import Unit

# Tags of our own: a copula's predicate, the phrase of "there is", and see `mark_extraposed`.
COPULAR, EXISTENTIAL, EXTRAPOSED = "COP", "EXIST", "EXTRA"


def mark_subject(clause: Unit) -> None:
    """Give the function tag SBJ to a clause's subject, unless some child has it already."""
    if clause.label not in ("S", "SQ", "SINV") or clause.with_function("SBJ"):
        return
    predicate = clause.child("VP") or clause.with_function("PRD")
    is_inverted = clause.label == "SINV" or (clause.label == "SQ" and clause.child(*named("@verb")))
    if is_inverted:
        subject = _subject_after_verb(clause)
    elif predicate:
        subject = _subject_before(predicate, clause)
    else:
        subject = _subject_of_small_clause(clause)
    if subject:
        subject.functions.add("SBJ")


def _subject_after_verb(clause: Unit) -> Unit | None:
    """Return the first noun phrase after an inverted clause's verb, as in "is Ann here"."""
    verb = clause.child(*named("@verb|VP"))
    if verb is None:
        return None
    parts = clause.content
    return next(filter(is_nominal, parts[parts.index(verb) + 1 :]), None)


def _subject_before(predicate: Unit, clause: Unit) -> Unit | None:
    """Return the last noun phrase before a predicate, or else a clause just before it."""
    parts = clause.content
    before = parts[: parts.index(predicate)]
    place = clause.children.index(predicate)
    # As in "Ann, come here", where the comma shows that the noun phrase is no subject.
    is_command = predicate.first_word.label == "VB" and len(before) < place
    nominals = [part for part in before if is_nominal(part)]
    if nominals and not is_command:
        return nominals[-1]
    if before and before[-1].label in ("S", "SBAR") and is_finite(predicate):
        is_beside = clause.children[place - 1] is before[-1]
        if is_beside and before[-1].functions <= {"NOM"}:
            return before[-1]
    return None


def _subject_of_small_clause(clause: Unit) -> Unit | None:
    """Return the noun phrase that opens a clause with no verb, as `it` does in "made it easy"."""
    parts = clause.content
    is_small = len(parts) > 1 and is_nominal(parts[0]) and not clause.child(*named("@clause"))
    return parts[0] if is_small else None


def is_nominal(unit: Unit) -> bool:
    """Say if a unit is a noun phrase that could be a subject or an object."""
    return unit.label == "NP" and not unit.functions & named("@adverbial|VOC")


def mark_times(phrase: Unit) -> None:
    """Give the function tag TMP to each child such as "yesterday" or "last week".

    This is for a tree with no function tags.
    """
    if phrase.label not in ("S", "VP"):
        return
    for child in phrase.content:
        words = [word.word for word in child.children]
        if child.label != "NP" or not all(words):
            continue
        is_time = words[-1] in named("@day") or (
            words[-1] in named("@period") and words[0] in named("@pointing")
        )
        others = [other for other in phrase.content if other is not child]
        if is_time and (phrase.label == "VP" or any(map(is_nominal, others))):
            child.functions.add("TMP")


def verb_phrases(clause: Unit) -> list[Unit]:
    """Return the clause and its verb phrases, each within the one before."""
    inner = clause.child("VP")
    return [clause, *verb_phrases(inner)] if inner else [clause]


def verb_of(phrase: Unit) -> Unit | None:
    """Return the last verb among a phrase's own children."""
    verbs = named("@verb")
    for child in reversed(phrase.children):
        if child.label in verbs and not child.link:
            return child
    return None


def has_be(phrase: Unit) -> bool:
    """Say if a phrase's verb is a form of `be`, with no verb phrase beside it."""
    verb = verb_of(phrase)
    return verb is not None and verb.word in named("@be") and not phrase.child("VP")


def restore_inverted(clause: Unit) -> None:
    """Put a verb phrase that stands before its auxiliary back, as in "Attached is the report"."""
    if clause.label not in ("S", "SINV"):
        return
    verbal = [part for part in clause.content if part.label == "VP"]
    if len(verbal) != 2 or is_finite(verbal[0]):
        return
    lowest = verb_phrases(verbal[1])[-1]
    if has_be(lowest) and not any(part.children for part in lowest.content):
        clause.children.remove(verbal[0])
        verbal[0].functions = set()
        lowest.children.append(verbal[0])


def mark_existential(clause: Unit) -> None:
    """Mark the verb's phrase in a clause like "there is no milk", and make the milk a subject."""
    subject = clause.with_function("SBJ")
    if subject and subject.last_word.label == "EX":
        lowest = verb_phrases(clause)[-1]
        lowest.functions.add(EXISTENTIAL)
        things = [part for part in lowest.content if is_nominal(part) and part != subject]
        if things:
            things[0].functions = {"SBJ"}


def mark_predicate(phrase: Unit) -> None:
    """Mark the predicate of `be`, if it has one. That becomes the head, and `be` a copula."""
    if EXISTENTIAL in phrase.functions or not has_be(phrase):
        return
    others = [
        part for part in phrase.content if part.children and not part.functions & {"SBJ", "VOC"}
    ]
    candidates = [  # the likeliest first
        *(part for part in others if "PRD" in part.functions),
        *(part for part in others if part.label in ("ADJP", "UCP") or is_nominal(part)),
        *(part for part in others if part.label == "PP" and phrase.label == "VP"),
        *(part for part in others if fits(part, named("S|SBAR")) and not part.functions),
        *(part for part in others if part.last_word.word in named("@place")),
    ]
    if candidates:
        candidates[0].functions.add(COPULAR)


def mark_extraposed(clause: Unit) -> None:
    """Mark both subjects of "it is easy to go": the inner clause, and the expletive `it`."""
    subject = clause.with_function("SBJ")
    if not (subject and subject.first_word.word == "it"):
        return
    lowest = verb_phrases(clause)[-1]
    predicate = lowest.with_function(COPULAR)
    if not predicate:
        return
    inner = predicate.content if predicate.label == "ADJP" else []
    for part in [*lowest.content, *inner]:
        is_plain = part.label in ("S", "SBAR") and not part.functions
        if is_plain and part.first_word.word not in named("@subordinator"):
            part.functions.add(EXTRAPOSED)
            subject.functions.add(EXTRAPOSED)
            return


def raise_subject(phrase: Unit) -> None:
    """Move the subject of a verb's complement clause up, if that clause has no tense.

    In "want him to go" and "made it easy", UD takes the inner subject for an object.
    """
    if phrase.label != "VP":
        return
    for clause in phrase.content:
        subject = clause.with_function("SBJ") if clause.label == "S" else None
        is_complement = not is_finite(clause) and clause.functions <= {"CLR"}
        if subject and is_complement and len(clause.content) > 1:
            clause.children.remove(subject)
            subject.functions.remove("SBJ")
            phrase.children.insert(phrase.children.index(clause), subject)
