"""A tree with what is to be shown about it, and its drawing for a terminal."""

import re
from collections.abc import Sequence
from itertools import compress
from typing import Any, NamedTuple

from sapar_allen.drawing.letters import columns, inert
from sapar_allen.errors import InputError
from sapar_allen.extras import require
from sapar_allen.text.chinese import COMMON_HAN
from sapar_allen.trees.broken_words import rejoined
from sapar_allen.trees.escapes import unescaped
from sapar_allen.trees.labels import meanings
from sapar_allen.trees.nested import check_depth, to_nltk
from sapar_allen.trees.tree import Bracket, Tree, are_right

WRONG = "✗"
_TERMINAL_WORDS = 400  # NLTK's layout takes cubic time


class Drawing(NamedTuple):
    tree: Tree
    notes: Sequence[dict[str, Any]] = ()  # the predictor's `constituents`
    gold: Tree | None = None
    caption: str = ""
    number: int = 0  # of the sentence in its input
    is_textbook: bool = False

    def words(self) -> list[str]:
        """Return them as they were typed, and not as a treebank escapes them."""
        return [unescaped(rejoined(word)) for word in self.tree.words]

    def as_textbook(self) -> "Drawing":
        """The treebanks' tags go. Any other, as in `[V saw]`, is the writer's own node."""
        tree, is_chinese = self.tree, COMMON_HAN.search("".join(self.tree.words))
        known = meanings("tag", "chinese_tag") if is_chinese else meanings("tag")
        own = [
            Bracket(tag, k, k + 1) for k, tag in enumerate(tree.tags) if tag and tag not in known
        ]
        brackets = sorted([*tree.brackets, *own], key=lambda one: (one.start, -one.end))
        bare = Tree(tree.words, ("",) * len(tree.words), tuple(brackets))
        return self._replace(tree=bare, notes=(), is_textbook=True)

    def hides_root(self) -> bool:
        """It stays if nothing else holds the sentence together."""
        root, *phrases = self.tree.brackets
        return self.is_textbook and bool(phrases) and phrases[0][1:] == root[1:]

    def verdicts(self) -> list[bool | None]:
        """Say if each bracket is right. The root, or a tree with no gold, gets None."""
        if self.gold is None:
            return [None] * len(self.tree.brackets)
        return [None, *are_right(self.tree, self.gold)]

    def missing(self) -> list[Bracket]:
        if self.gold is None:
            return []
        found = are_right(self.gold, self.tree)
        return list(compress(self.gold.brackets[1:], [not phrase for phrase in found]))

    def note(self, index: int) -> dict[str, Any]:
        return self.notes[index - 1] if 0 < index <= len(self.notes) else {}


def terminal_text(drawing: Drawing) -> str:
    tree = drawing.tree
    check_depth(tree)
    if len(tree.words) > _TERMINAL_WORDS:
        raise InputError(f"over {_TERMINAL_WORDS} words are too many for a terminal. Write SVG")
    brackets = []
    for index, (bracket, right) in enumerate(zip(tree.brackets, drawing.verdicts(), strict=True)):
        probability = drawing.note(index).get("probability")
        label = inert(bracket.label) + WRONG * (right is False)
        sure = "" if probability is None else f" {probability:.0%}"
        brackets.append(bracket._replace(label=label + sure))
    # NLTK takes every letter to be one column wide, so it gets blanks of each word's true width.
    words, brackets = list(map(inert, drawing.words())), brackets[drawing.hides_root() :]
    blanks = tuple("\0" * max(1, columns(word)) for word in words)
    shape = to_nltk(Tree(blanks, tuple(map(inert, tree.tags)), tuple(brackets)))
    printer = require("nltk.tree").TreePrettyPrinter(shape)
    text = printer.text(unicodelines=True, nodedist=2, maxwidth=None)
    remaining = iter(words)
    lines = [line.rstrip() for line in re.sub("\0+", lambda _: next(remaining), text).split("\n")]
    missing = [
        f"missing: {inert(label)} over {' '.join(words[start:end])}"
        for label, start, end in drawing.missing()
    ]
    return "\n".join([*filter(None, lines), *missing]) + "\n"
