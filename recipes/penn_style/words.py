"""Words and tags as the Penn Treebank has them."""

import re
from dataclasses import replace

from sapar_allen.trees.functions import bare_label
from sapar_allen.trees.tree import Bracket, Tree

_LATER_TAGS = {"ADD": "NN", "AFX": "JJ", "GW": "NN", "XX": "FW", "NFP": "SYM", "HYPH": ":"}
_PUNCTUATION_TAGS = (",", ".", ":", "NFP", "HYPH")


def penn_tags(tree: Tree) -> Tree:
    return replace(tree, tags=tuple(map(_penn_tag, tree.words, tree.tags)))


def _penn_tag(word: str, tag: str) -> str:
    if word.lower() == "to" and tag == "IN":
        return "TO"
    if tag in ("NN", "NNP") and re.fullmatch(r"\d[\d.,:/-]*", word):
        return "CD"
    if tag in _PUNCTUATION_TAGS:  # the later tags go by what a mark does, and these by its form
        if word == ",":
            return ","
        if word == "." or re.fullmatch(r"[.?!]*[?!][.?!]*", word):
            return "."
        if re.fullmatch(r"[-–—.…:;]+", word):
            return ":"
    return _LATER_TAGS.get(tag, tag)


def join_hyphens(tree: Tree) -> Tree:
    """Make one word of `well - fed` and of `and / or`. A bracket that would split it is lost."""
    inside = set()  # the fenceposts within a joined word
    for position in range(1, len(tree.words) - 1):
        if _joins(tree, position):
            inside |= {position, position + 1}
    if not inside:
        return tree
    fences = [fence for fence in range(len(tree.words) + 1) if fence not in inside]
    new_fence = {fence: number for number, fence in enumerate(fences)}
    kept = [
        bracket
        for bracket in tree.brackets
        if bracket.start in new_fence and bracket.end in new_fence
    ]
    words, tags = [], []
    for start, end in zip(fences, fences[1:], strict=False):
        words.append("".join(tree.words[start:end]))
        if end - start == 1:
            tags.append(tree.tags[start])
            continue
        own = [bracket for bracket in kept if (bracket.start, bracket.end) == (start, end)]
        around = [
            bracket
            for bracket in kept
            if bracket.start <= start and end <= bracket.end and bracket not in own
        ]
        is_modifier = bool(around) and _modifies_noun(tree, around[-1], end)
        tags.append(_joined_tag(tree.tags[start:end], is_modifier))
        if is_modifier:
            kept = [bracket for bracket in kept if bracket not in own]
    brackets = (Bracket(label, new_fence[start], new_fence[end]) for label, start, end in kept)
    return Tree(tuple(words), tuple(tags), tuple(brackets))


def _joins(tree: Tree, position: int) -> bool:
    before, word, after = tree.words[position - 1 : position + 2]
    is_range = before[-1].isdigit() and after[0].isdigit()
    tags = ("HYPH", "SYM") if word == "/" or is_range else ("HYPH",)
    is_link = word in ("-", "–", "/") and tree.tags[position] in tags
    # In `short - and long - term`, the first hyphen ends its word.
    is_hanging = tree.tags[position + 1] == "CC" and word == "-"
    is_hanging = is_hanging and tree.words[position + 2 : position + 3] != ("-",)
    return is_link and before[-1].isalnum() and after[0].isalnum() and not is_hanging


def _modifies_noun(tree: Tree, parent: Bracket, end: int) -> bool:
    later = tree.tags[end : parent.end]
    in_noun_phrase = bare_label(parent.label) in ("NP", "NML")
    return in_noun_phrase and bool(later) and later[0].startswith(("NN", "JJ", "VB", "CD"))


def _joined_tag(tags: tuple[str, ...], is_modifier: bool) -> str:
    parts = set(tags[::2])
    if len(parts) == 1 and parts <= {"NNP", "CD", "CC", "RB", "FW", "UH"}:
        return tags[0]
    if is_modifier:
        return "JJ"
    return "NN" if tags[-1] in ("RP", "IN", "CD") else tags[-1]
