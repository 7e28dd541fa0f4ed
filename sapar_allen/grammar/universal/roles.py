"""Subjects and predicates: find those that no function tag marks, and move those that UD moves."""

from sapar_allen.grammar.universal.rules import fits, is_finite, named
from sapar_allen.grammar.universal.units import Unit

# Tags of our own: a copula's predicate, the phrase of "there is", and see `mark_extraposed`.
COPULAR, EXISTENTIAL, EXTRAPOSED = "COP", "EXIST", "EXTRA"


def mark_subject(clause: Unit) -> None:
    if clause.kind not in ("S", "SQ", "SINV") or clause.with_function("SBJ"):
        return
    parts = clause.content
    nominals = [part for part in parts if is_nominal(part)]
    predicate = clause.child("VP") or clause.with_function("PRD")
    if clause.kind == "SINV" or (clause.kind == "SQ" and clause.child(*named("@verb"))):
        verb = clause.child(*named("@verb|VP"))
        chosen = [part for part in nominals if verb and parts.index(part) > parts.index(verb)][:1]
    elif predicate:
        before = parts[: parts.index(predicate)]
        chosen = [part for part in before if part in nominals][-1:]
        is_command = predicate.first_word.kind == "VB" and len(before) < clause.children.index(
            predicate
        )
        chosen = [] if is_command else chosen
        if not chosen and before and before[-1].kind in ("S", "SBAR") and is_finite(predicate):
            is_beside = clause.children.index(predicate) - clause.children.index(before[-1]) == 1
            chosen = before[-1:] if is_beside and not before[-1].functions - {"NOM"} else []
    else:  # a small clause, as in "made it easy"
        is_small = len(parts) > 1 and parts[0] in nominals and not clause.child(*named("@clause"))
        chosen = parts[:1] if is_small else []
    for subject in chosen:
        subject.functions.add("SBJ")


def is_nominal(unit: Unit) -> bool:
    """Say if it could be a subject or an object."""
    return unit.kind == "NP" and not unit.functions & named("@adverbial|VOC")


def mark_times(phrase: Unit) -> None:
    """This is for a tree with no function tags."""
    for child in phrase.content if phrase.kind in ("S", "VP") else ():
        words = [word.word for word in child.children]
        if child.kind != "NP" or not all(words):
            continue
        is_time = words[-1] in named("@day") or (
            words[-1] in named("@period") and words[0] in named("@pointing")
        )
        others = [other for other in phrase.content if other is not child]
        if is_time and (phrase.kind == "VP" or any(map(is_nominal, others))):
            child.functions.add("TMP")


def verb_phrases(clause: Unit) -> list[Unit]:
    """Return the clause and its verb phrases, each within the one before."""
    inner = clause.child("VP")
    return [clause, *verb_phrases(inner)] if inner else [clause]


def verb_of(phrase: Unit) -> Unit | None:
    verbs = [child for child in phrase.content if child.kind in named("@verb")]
    return verbs[-1] if verbs else None


def has_be(phrase: Unit) -> bool:
    verb = verb_of(phrase)
    return verb is not None and verb.word in named("@be") and not phrase.child("VP")


def mark_existential(clause: Unit) -> None:
    subject = clause.with_function("SBJ")
    if subject and subject.last_word.kind == "EX":
        lowest = verb_phrases(clause)[-1]
        lowest.functions.add(EXISTENTIAL)
        for thing in [part for part in lowest.content if is_nominal(part) and part != subject][:1]:
            thing.functions = {"SBJ"}


def mark_predicate(phrase: Unit) -> None:
    """The word `be` is a copula if it has a predicate. That is then the head."""
    if EXISTENTIAL in phrase.functions or not has_be(phrase):
        return
    others = [
        part for part in phrase.content if part.children and not part.functions & {"SBJ", "VOC"}
    ]
    candidates = [
        *(part for part in others if "PRD" in part.functions),
        *(part for part in others if part.kind in ("ADJP", "UCP") or is_nominal(part)),
        *(part for part in others if part.kind == "PP" and phrase.kind == "VP"),
        *(part for part in others if fits(part, named("S|SBAR")) and not part.functions),
        *(part for part in others if part.last_word.word in named("@place")),
    ]
    if candidates:
        candidates[0].functions.add(COPULAR)


def mark_extraposed(clause: Unit) -> None:
    """In "it is easy to go", the clause is the subject, and `it` an expletive."""
    subject, lowest = clause.with_function("SBJ"), verb_phrases(clause)[-1]
    predicate = lowest.with_function(COPULAR)
    if not (subject and subject.first_word.word == "it" and predicate):
        return
    inner = predicate.content if predicate.kind == "ADJP" else []
    for part in [*lowest.content, *inner]:
        is_plain = part.kind in ("S", "SBAR") and not part.functions
        if is_plain and part.first_word.word not in named("@subordinator"):
            part.functions.add(EXTRAPOSED)
            subject.functions.add(EXTRAPOSED)
            return


def raise_subject(phrase: Unit) -> None:
    """In "want him to go" and "made it easy", UD takes the inner subject for an object."""
    for clause in phrase.content if phrase.kind == "VP" else ():
        subject = clause.with_function("SBJ") if clause.kind == "S" else None
        is_complement = not is_finite(clause) and not clause.functions - {"CLR"}
        if subject and is_complement and len(clause.content) > 1:
            clause.children.remove(subject)
            subject.functions.remove("SBJ")
            phrase.children.insert(phrase.children.index(clause), subject)
