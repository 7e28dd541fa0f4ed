"""Brackets that recur in the MCTB's English trees, and that the Penn guidelines rule out."""

from sapar_allen.trees.nodes import Node

_DETERMINERS = ("DT", "PRP$", "JJ", "NN", "CD")


def mend_slips(root: Node) -> None:
    for phrase in list(root.phrases()):
        for child in list(phrase.children):
            if child.children and _is_spare(phrase, child):
                phrase.dissolve(child)
    for phrase in list(root.phrases()):
        _add_missing(phrase)


def _is_spare(phrase: Node, child: Node) -> bool:
    kinds = [sister.kind for sister in phrase.children]
    is_first, is_last = child is phrase.children[0], child is phrase.children[-1]
    is_one_word = len(child.leaves()) == 1
    if "CC" in kinds or "CONJP" in kinds:
        return False
    if kinds == [phrase.kind]:  # (NP (NP the pope))
        return True
    if child.kind == phrase.kind == "VP" and is_first:  # (VP (VP know) (SBAR ...))
        is_flat = all(part.word for part in child.children)
        return "," not in kinds and (is_flat or not {"VP", ":"} & set(kinds[1:]))
    if child.kind == phrase.kind == "PP":  # (PP (PP in) (NP ...))
        return is_first and is_one_word
    if child.kind == phrase.kind == "NP":  # (NP the (NP whole bill))
        is_flat = all(part.word for part in child.children)
        return len(kinds) > 1 and is_last and is_flat and set(kinds[:-1]) <= {*_DETERMINERS}
    if child.kind == "ADJP" and phrase.kind == "NP":  # (NP the (ADJP lump) sum)
        return is_one_word and not is_last and phrase.children[0].kind != "NP"
    if child.kind == "ADVP" and phrase.kind == "ADJP":  # (ADJP (ADVP very) good)
        return is_one_word and not is_last
    if child.kind == "QP":  # (QP (NP ...)), and (NP (QP 5) days)
        return child.children[0].kind == "NP" or (is_one_word and phrase.kind == "NP")
    return False


def _is_bare_noun(parts: list[Node]) -> bool:
    return bool(parts) and all(part.word for part in parts) and parts[-1].label.startswith("NN")


def _add_missing(phrase: Node) -> None:
    kinds = [child.kind for child in phrase.children]
    if kinds[1:] == ["QP"] and phrase.kind == "PP":  # (PP in (QP 1973))
        phrase.children[1].label = "NP"
    elif kinds == ["NP", "IN", "NP"] and phrase.kind == "NP":  # (NP (NP a cup) of (NP tea))
        phrase.group("PP", 1, 3)
    elif phrase.kind == "NP" and kinds[-1] == "PP" and _is_bare_noun(phrase.children[:-1]):
        phrase.group("NP", 0, len(kinds) - 1)  # (NP a cup (PP of tea))
    elif kinds == ["TO", "VP"] and phrase.kind in ("PP", "S"):  # an infinitive is S over VP
        phrase.label = "S"
        phrase.group("VP", 0, 2)
    elif phrase.kind in ("PP", "SBAR") and len(kinds) == 2 and kinds[1] == "VP":
        phrase.group("S", 1, 2)
    elif phrase.kind == "VP" and kinds[0].startswith(("VB", "MD", "TO")):  # (VP had healed)
        verbs = [k for k, kind in enumerate(kinds) if kind.startswith("VB") and k]
        if verbs and set(kinds[1 : verbs[0]]) <= {"RB", "ADVP"}:
            _add_missing(phrase.group("VP", verbs[0], len(kinds)))
