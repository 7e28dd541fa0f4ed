"""Phrases that the later guidelines nest, and Treebank II leaves flat or labels otherwise."""

from sapar_allen.trees.functions import full_label, functions_of
from sapar_allen.trees.nodes import Node

_WRAPPERS = ("TITLE", "HEADING", "CAPTION", "NAC", "EDITED")
_PENN_FUNCTIONS = (
    *("SBJ", "LGS", "PRD", "DTV", "PUT", "TPC", "VOC", "ADV", "NOM", "CLR", "CLF", "HLN", "TTL"),
    *("BNF", "DIR", "EXT", "LOC", "MNR", "PRP", "TMP"),
)


def restyle_phrases(root: Node) -> None:
    for phrase in list(root.phrases()):
        _replace_nml(phrase)
    for phrase in list(root.phrases()):
        if phrase.kind in ("ADJP", "ADVP"):
            _flatten_modifier(phrase)
        elif phrase.kind == "NP":
            _restyle_noun_phrase(phrase)
        elif phrase.kind == "S":
            _mark_inversion(phrase)
        elif phrase.kind == "PRN":
            _fill_aside(phrase)
    for phrase in list(root.phrases()):
        _merge_twin(phrase)
        kept = [tag for tag in functions_of(phrase.label) if tag in _PENN_FUNCTIONS]
        phrase.label = full_label(phrase.label, kept)


def drop_wrappers(root: Node) -> None:
    for phrase in list(root.phrases()):
        for child in list(phrase.children):
            is_lone_rrc = child.kind == "RRC" and len(child.children) == 1
            if child.children and (child.kind in _WRAPPERS or is_lone_rrc):
                phrase.dissolve(child)
            elif child.kind == "CIT":
                child.label = "NP"


def _replace_nml(phrase: Node) -> None:
    """A noun's modifiers are flat, but for NAC in `Newark , N.J. ,` and `Secretary of State`."""
    for child in list(phrase.children):
        if child.kind != "NML":
            continue
        kinds = [part.kind for part in child.children]
        is_place = kinds.count(",") in (1, 2) and set(kinds) == {"NNP", ","}
        if phrase.kind not in ("NP", "NML", "WHNP", "UCP", "ADJP"):
            child.label = child.label.replace("NML", "NP")
        elif phrase.kind == "ADJP" and child.leaves()[-1].label == "NNS":  # 95 years old
            child.label = "NP"
        elif child is not phrase.children[-1] and (is_place or kinds[-1] == "PP"):
            child.label = "NAC"
        else:
            phrase.dissolve(child)


def _flatten_modifier(phrase: Node) -> None:
    """An adjective or adverb is a sister of its complement. A comparison stays nested."""
    first, *rest = phrase.children
    if (
        first.kind == phrase.kind
        and rest
        and all(sister.kind in ("PP", "S", "SBAR", "NP") for sister in rest)
    ):
        is_comparison = rest[0].leaves()[0].word.lower() in ("than", "as")
        if not is_comparison and not any(
            child.kind in ("PP", "S", "SBAR") for child in first.children
        ):
            phrase.dissolve(first)
    parts = [child for child in phrase.children if child.children]
    is_list = any(child.kind in ("CC", ",") for child in phrase.children)
    if is_list and all(part.kind == phrase.kind and _is_one_word(part) for part in parts):
        for part in parts:
            phrase.dissolve(part)
    elif phrase.kind == "ADJP" and not is_list:
        for part in parts:
            if part.kind == "ADVP" and _is_one_word(part) and part is not phrase.children[-1]:
                phrase.dissolve(part)


def _restyle_noun_phrase(phrase: Node) -> None:
    children = phrase.children
    for child, following in zip(children[:], children[1:], strict=False):
        if child.kind == "ADJP" and _is_one_word(child) and following.label.startswith("NN"):
            phrase.dissolve(child)
    if len(children) < 2:
        return
    # A noun is a sister of its clause in `the right to vote` and `the fact that ...`.
    head, last = children[0], children[-1]
    is_that_clause = last.kind == "SBAR" and last.children[0].word in ("that", "whether")
    if len(children) == 2 and head.kind == "NP" and (last.label == "S" or is_that_clause):
        if head.children[-1].label.startswith("NN"):
            phrase.dissolve(head)
    elif last.kind == "PRN" and children[-2].word and head.kind != "NP":
        phrase.group("NP", 0, len(children) - 1)


def _mark_inversion(phrase: Node) -> None:
    """`"Go," said Ann.` is SINV."""
    kinds = [child.kind for child in phrase.children]
    subjects = [k for k, child in enumerate(phrase.children) if "SBJ" in functions_of(child.label)]
    if "VP" in kinds and subjects and kinds.index("VP") < subjects[0]:
        phrase.label = full_label("SINV", functions_of(phrase.label))


def _fill_aside(phrase: Node) -> None:
    """Bare words in parentheses that end in a noun or a number are an NP."""
    inside = phrase.children[1:-1]
    is_bare = phrase.children[0].label == "-LRB-" and all(child.word for child in inside)
    if is_bare and inside and inside[-1].label.startswith(("NN", "CD")):
        phrase.group("NP", 1, len(phrase.children) - 1)


def _merge_twin(phrase: Node) -> None:
    """X over X is what removed traces and wrappers leave behind."""
    (first, *rest) = phrase.children
    if not rest and first.children and first.kind == phrase.kind:
        functions = dict.fromkeys(functions_of(phrase.label) + functions_of(first.label))
        phrase.label = full_label(phrase.label, list(functions))
        phrase.dissolve(first)


def _is_one_word(phrase: Node) -> bool:
    return len(phrase.children) == 1 and bool(phrase.children[0].word)
