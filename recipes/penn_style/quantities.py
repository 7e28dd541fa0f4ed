"""Numbers, sums of money, percentages and partitives."""

import re

from sapar_allen.trees.nodes import Node

_SCALES = ("hundred", "thousand", "million", "billion", "trillion")
_HEDGE = re.compile(
    r"(?:^| )((?:more|less|fewer) than|at (?:least|most)|up to|as (?:much|many) as|about|around"
    r"|nearly|almost|approximately|roughly|over|only|just)$"
)


def restyle_quantities(root: Node) -> None:
    for parent in list(root.phrases()):
        for phrase in list(parent.children):
            if phrase.kind == "NP":
                _split_partitive(parent, phrase)
    for phrase in list(root.phrases()):
        for child in list(phrase.children):
            if child.kind == "QP":
                _trim(phrase, child)
    for phrase in list(root.phrases()):
        if phrase.kind in ("NP", "NML", "ADJP"):
            _find_quantity(phrase)
        if phrase.kind == "NP":
            _mark_modifiers(phrase)


def _split_partitive(parent: Node, phrase: Node) -> None:
    """(NP (QP some of) the rules) becomes (NP (NP some) (PP of (NP the rules)))."""
    first, *rest = phrase.children
    if first.kind != "QP" or not rest or rest[-1].kind == "POS":
        return
    *amount, of = first.leaves()
    if not amount or of.word.lower() != "of":
        return
    whole = rest[0] if len(rest) == 1 and rest[0].kind == "NP" else Node("NP", rest)
    others = parent.children[1:]
    are_modifiers = others and all(other.kind in ("PP", "SBAR", "VP", "ADJP") for other in others)
    if parent.kind == "NP" and parent.children[0] is phrase and are_modifiers:
        phrase, whole = parent, Node("NP", [whole, *others])  # they describe the whole
    phrase.children = [Node("NP", amount), Node("PP", [of, whole])]


def _trim(parent: Node, quantity: Node) -> None:
    """A QP is flat, leaves out its unit, and is more than a plain number."""
    leaves = quantity.children = quantity.leaves()
    if len(leaves) > 1 and leaves[-1].word in ("%", "percent"):
        parent.children.insert(parent.children.index(quantity) + 1, leaves.pop())
    tags = [leaf.label for leaf in leaves]
    is_plain = len(leaves) == 1 or tags == ["$", "CD"]
    if is_plain or (tags[0] == "DT" and len(tags) == 2 and tags[1] != "CD"):  # a few, a couple
        if parent.kind in ("NP", "NML", "ADJP", "ADVP", "WHNP", "QP"):
            parent.dissolve(quantity)
        else:
            quantity.label = quantity.label.replace("QP", "NP")
    elif (place := parent.children.index(quantity)) and parent.children[place - 1].label == "$":
        leaves.insert(0, parent.children.pop(place - 1))


def _find_quantity(phrase: Node) -> None:
    """Put QP around a bare `about 50` or `$ 5 million`."""
    children = phrase.children
    number = next((k for k, child in enumerate(children) if child.label == "CD"), None)
    if number is None:
        return
    end = number + 1
    while end < len(children) and children[end].word.lower() in _SCALES:
        end += 1
    start = number - (number > 0 and children[number - 1].label == "$")
    hedge = _HEDGE.search(" ".join(child.word.lower() or "_" for child in children[:start]))
    if hedge and not any(child.label == "DT" for child in children[:start]):
        phrase.group("QP", start - len(hedge[1].split()), end)
    elif end > number + 1:
        phrase.group("QP", start, end)


def _mark_modifiers(phrase: Node) -> None:
    """Money and percentages before a noun are ADJP: a (ADJP 10 %) rise."""
    children = phrase.children
    for place in range(len(children) - 2, -1, -1):
        child, following = children[place : place + 2]
        if not following.leaves()[0].label.startswith(("NN", "JJ", "VBG", "VBN")):
            continue
        leaves = child.leaves()
        is_money = any(leaf.label == "$" for leaf in leaves) and leaves[-1].label == "CD"
        follows_number = place > 0 and children[place - 1].kind in ("CD", "QP")
        if child.kind == "NML" and (is_money or leaves[-1].word == "%"):
            child.label = "ADJP"
        elif child.kind == "QP" and is_money:
            phrase.group("ADJP", place, place + 1)
        elif child.word == "%" and follows_number and following.word:
            phrase.group("ADJP", place - 1, place + 1)
