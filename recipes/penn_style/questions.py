"""One shape for questions, which MASC and the MCTB each bracket in several ways."""

from sapar_allen.trees.nodes import Node

BE = ("am", "are", "is", "was", "were", "'m", "'re", "'s", "ai")
_HAVE_AND_DO = ("has", "have", "had", "'ve", "'d", "do", "does", "did")


def restyle_questions(root: Node) -> None:
    """An SBARQ has an SQ, whose auxiliary or form of `be` is its own child."""
    for phrase in list(root.phrases()):
        kinds = [child.kind for child in phrase.children]
        if phrase.kind == "SBARQ" and "SQ" not in kinds:
            _add_clause(phrase)
    for phrase in list(root.phrases()):
        if phrase.kind == "SQ":
            _free_auxiliary(phrase)


def is_auxiliary(verb: Node, phrase: Node) -> bool:
    """Say if the first word of a VP is a verb that a question puts before its subject."""
    word = verb.word.lower().replace("’", "'")
    has_verb_phrase = any(child.kind == "VP" for child in phrase.children)
    return verb.label == "MD" or word in BE or (word in _HAVE_AND_DO and has_verb_phrase)


def _add_clause(question: Node) -> None:
    for place, (before, child) in enumerate(
        zip(question.children, question.children[1:], strict=False), start=1
    ):
        if before.kind.startswith("WH") and child.kind in ("S", "SINV"):
            child.label = "SQ"
        elif before.kind.startswith("WH") and child.kind == "VP":
            question.group("SQ", place, place + 1)


def _free_auxiliary(clause: Node) -> None:
    first = clause.children[0]
    if first.kind != "VP":
        return
    verb = first.children[0]
    is_before_subject = len(first.children) == 1 and len(clause.children) > 1
    if verb.word and (is_auxiliary(verb, first) or is_before_subject):
        clause.dissolve(first)
