"""One place for punctuation, which the three corpora attach in different ways."""

from sapar_allen.trees.nodes import Node

_MARKS = (",", ".", ":", "``", "''")


def place_punctuation(root: Node) -> None:
    """A mark stands as high as it can below the top phrase. An apposition keeps both its commas."""
    _lift_marks(root)
    phrases = [child for child in root.children if child.children]
    if len(phrases) == 1 and not any(child.word.isalnum() for child in root.children):
        root.dissolve(phrases[0])
        root.group(phrases[0].label, 0, len(root.children))
    else:
        root.group("FRAG", 0, len(root.children))
    for phrase in list(root.phrases()):
        for child, following in zip(phrase.children[:], phrase.children[1:], strict=False):
            if following.label == "," and _is_apposition(child):
                phrase.children.remove(following)
                child.children.append(following)


def _lift_marks(phrase: Node) -> None:
    children = []
    for child in phrase.children:
        before: list[Node] = []
        after: list[Node] = []
        if child.children:
            _lift_marks(child)
        while child.children and _may_leave(child, child.children[0]):
            before.append(child.children.pop(0))
        while child.children and _may_leave(child, child.children[-1]):
            after.insert(0, child.children.pop())
        children += [*before, *([child] if child.word or child.children else []), *after]
    phrase.children = children


def _may_leave(phrase: Node, mark: Node) -> bool:
    if mark.label not in _MARKS or phrase.kind == "LST":
        return False
    if phrase.kind == "PRN":
        return mark.label != ":"  # its dashes
    # A quote stays with a partner that stands among the phrase's words.
    partner = {"``": "''", "''": "``"}.get(mark.label)
    return not any(child.label == partner for child in phrase.children[1:-1])


def _is_apposition(phrase: Node) -> bool:
    kinds = [child.kind for child in phrase.children]
    return phrase.kind == "NP" and len(kinds) == 3 and kinds[:2] == ["NP", ","]
