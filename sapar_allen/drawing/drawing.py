"""A tree with what is to be shown about it, and its drawing for a terminal."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from sapar_allen.drawing.letters import columns, inert, runs_leftwards
from sapar_allen.errors import InputError
from sapar_allen.extras import require
from sapar_allen.text.chinese import COMMON_HAN
from sapar_allen.trees.broken_words import rejoined
from sapar_allen.trees.empty import EMPTY_TAG
from sapar_allen.trees.escapes import unescaped
from sapar_allen.trees.heads import load_head_rules
from sapar_allen.trees.labels import meanings
from sapar_allen.trees.nested import check_depth, to_nltk
from sapar_allen.trees.tree import Bracket, Tree, are_right

WRONG = "✗"
_TERMINAL_WORDS = 400  # NLTK's layout takes cubic time


class Drawing(NamedTuple):
    """A tree, with all that a picture of it is to show.

    Attributes:
        tree: The tree.
        notes: What the parser said of each phrase below the root, as in a record's `constituents`.
        gold: The tree that it is judged against, if there is one.
        caption: What it is called on a page and in messages.
        number: The number of its sentence in the input, from 1, or else 0.
        is_textbook: Whether it has the look of a syntax textbook.
    """

    tree: Tree
    notes: Sequence[dict[str, Any]] = ()
    gold: Tree | None = None
    caption: str = ""
    number: int = 0
    is_textbook: bool = False

    def words(self) -> list[str]:
        """Return the words as they were typed, and not as a treebank escapes them."""
        return [unescaped(rejoined(word)) for word in self.tree.words]

    def tags(self) -> Sequence[str]:
        """Return the tags that are shown. A textbook has none."""
        return [""] * len(self.tree.tags) if self.is_textbook else self.tree.tags

    def as_textbook(self) -> "Drawing":
        """Return the drawing in a textbook's style, with no notes and none of a treebank's tags.

        Any other tag, as in `[V saw]`, is the writer's own node, and stays as a phrase.
        """
        tree = self.tree
        is_chinese = COMMON_HAN.search("".join(tree.words))
        known = meanings("tag", "chinese_tag") if is_chinese else meanings("tag")
        if load_head_rules("universal").knows_tags(tree):
            known = dict.fromkeys(tree.tags, "")
        own = [
            Bracket(tag, k, k + 1)
            for k, tag in enumerate(tree.tags)
            if tag not in (*known, "", EMPTY_TAG)
        ]
        brackets = sorted([*tree.brackets, *own], key=lambda one: (one.start, -one.end))
        # An empty element keeps its tag, by which its arrow is found, though no tag is shown.
        tags = tuple(tag if tag == EMPTY_TAG else "" for tag in tree.tags)
        bare = Tree(tree.words, tags, tuple(brackets))
        return self._replace(tree=bare, notes=(), is_textbook=True)

    def hides_root(self) -> bool:
        """Say if the root is left out, as it is in a textbook's style.

        It stays if nothing else holds the sentence together.
        """
        root, *phrases = self.tree.brackets
        return self.is_textbook and bool(phrases) and phrases[0][1:] == root[1:]

    def first_shown(self) -> int:
        """Return the index of the first bracket that is drawn: 1 if the root is hidden, or 0."""
        return 1 if self.hides_root() else 0

    def verdicts(self) -> list[bool | None]:
        """Say if each bracket is right. The root, or a tree with no gold, gets None."""
        if self.gold is None:
            return [None] * len(self.tree.brackets)
        return [None, *are_right(self.tree, self.gold)]

    def missing(self) -> list[Bracket]:
        """Return the gold tree's brackets that this tree lacks."""
        if self.gold is None:
            return []
        found = are_right(self.gold, self.tree)
        judged = zip(self.gold.brackets[1:], found, strict=True)
        return [bracket for bracket, is_found in judged if not is_found]

    def note(self, index: int) -> dict[str, Any]:
        """Return what the parser said of `tree.brackets[index]`. The root's note is empty."""
        return self.notes[index - 1] if 0 < index <= len(self.notes) else {}


def terminal_text(drawing: Drawing) -> str:
    """Return a tree drawn in characters, with a line below it for each missing bracket."""
    tree = drawing.tree
    check_depth(tree)
    if len(tree.words) > _TERMINAL_WORDS:
        raise InputError(f"over {_TERMINAL_WORDS} words are too many for a terminal. Write SVG")
    brackets = []
    for index, (bracket, right) in enumerate(zip(tree.brackets, drawing.verdicts(), strict=True)):
        probability = drawing.note(index).get("probability")
        label = inert(bracket.label)
        if right is False:
            label += WRONG
        if probability is not None:
            label += f" {probability:.0%}"
        brackets.append(bracket._replace(label=label))
    brackets = brackets[drawing.first_shown() :]
    # NLTK takes every letter to be one column wide, so it gets blanks of each word's true width.
    words = list(map(inert, drawing.words()))
    blanks = tuple("\0" * max(1, columns(word)) for word in words)
    shape = to_nltk(Tree(blanks, tuple(map(inert, drawing.tags())), tuple(brackets)))
    in_row = words
    if runs_leftwards(words):
        for node in list(shape.subtrees()):
            node.reverse()
        # The marks keep a terminal from turning the row of words around a second time.
        in_row = [f"\u200e{word}\u200e" for word in reversed(words)]
    remaining = iter(in_row)
    printer = require("nltk.tree").TreePrettyPrinter(shape)
    text = printer.text(unicodelines=True, nodedist=2, maxwidth=None)
    lines = [line.rstrip() for line in re.sub("\0+", lambda _: next(remaining), text).split("\n")]
    missing = [
        f"missing: {inert(label)} over {' '.join(words[start:end])}"
        for label, start, end in drawing.missing()
    ]
    return "\n".join([*filter(None, lines), *missing]) + "\n"
