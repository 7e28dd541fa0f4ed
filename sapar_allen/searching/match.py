"""What a search finds: a node of a tree, with its text and its place."""

from dataclasses import dataclass, field
from typing import Any

from sapar_allen.searching.relations import SearchedTree
from sapar_allen.text.sentence import Sentence
from sapar_allen.trees.empty import EMPTY_TAG, real_positions
from sapar_allen.trees.escapes import unescaped
from sapar_allen.trees.functions import bare_label
from sapar_allen.trees.shapes import production_at
from sapar_allen.trees.tree import Tree


@dataclass(frozen=True)
class Match:
    """A phrase, a POS tag or a word that `search` found.

    `str(match)` gives its brackets, and in a notebook it draws itself.

    Attributes:
        label: The phrase's label, the tag, or the word.
        start: The position of its first word, from 0. It covers `tree.words[start:end]`.
        end: The position after its last word.
        file: The file that it was found in. It is empty if the trees came from no data path.
        sentence: The number of its sentence in that file, or among the given trees, from 1.
        named: A `Match` for each node that the pattern names, by name. `VP < NP=object` gives
            `named["object"]`.
    """

    label: str
    start: int
    end: int
    file: str
    sentence: int
    named: dict[str, "Match"]
    _tree: SearchedTree = field(repr=False, compare=False)
    _node: int = field(repr=False)
    _sentence: Sentence = field(repr=False, compare=False)

    @property
    def tree(self) -> Tree:
        """The tree of the whole sentence."""
        return self._tree.tree

    @property
    def brackets(self) -> str:
        """The matched part of the tree, in brackets on one line."""
        return self._tree.written(self._node)

    @property
    def words(self) -> list[str]:
        """The words that it covers, without a treebank's escapes: `(` and not `-LRB-`."""
        return [unescaped(word) for word in self.tree.words[self.start : self.end]]

    @property
    def text(self) -> str:
        """Its words as they were typed. A treebank's words are joined by spaces."""
        start, end = self._in_sentence()
        return self._sentence.text_of(start, end) if start < end else ""

    @property
    def left(self) -> str:
        """What stands before it in its sentence, as it was typed."""
        return self._said(0, self._in_sentence()[0])

    @property
    def right(self) -> str:
        """What stands after it there."""
        return self._said(self._in_sentence()[1], len(self._sentence.words))

    @property
    def plain_text(self) -> str:
        """Its `text`, less any empty elements that a file of brackets has among its words."""
        return self._said(*self._in_sentence())

    @property
    def lemmas(self) -> list[str]:
        """The lemmas of its words, less any empty elements. They are for English alone."""
        pairs = zip(self._tree.lemmas, self.tree.tags, strict=True)
        return [lemma for lemma, tag in list(pairs)[self.start : self.end] if tag != EMPTY_TAG]

    @property
    def plain_label(self) -> str:
        """Its label without function tags and indices. A word's is the word."""
        return bare_label(self.label) if self._node < self._tree.first_word else self.label

    @property
    def production(self) -> str:
        """Its label and its children's, such as `NP -> DT NN`."""
        return production_at(self._tree, self._node)

    @property
    def start_char(self) -> int:
        """Where `text` starts in its document or, for a lone sentence, in that sentence."""
        return self._characters()[0]

    @property
    def end_char(self) -> int:
        """Where `text` ends, counted as `start_char` is."""
        return self._characters()[1]

    @property
    def id(self) -> Any:
        """The `id` of its record, or the key of its document, or else None."""
        return self._sentence.source.users_id

    @property
    def row(self) -> int | None:
        """The number of its row, from 1, if its sentence came from a table, or else None."""
        return self._sentence.source.row

    def _said(self, start: int, end: int) -> str:
        """Return some of its sentence's words as they were typed, less any empty elements."""
        tags, sentence = self.tree.tags, self._sentence
        if len(sentence.words) == len(tags) and EMPTY_TAG in tags[start:end]:
            real = (position for position in range(start, end) if tags[position] != EMPTY_TAG)
            return " ".join(sentence.text_of(position, position + 1) for position in real)
        return sentence.text_of(start, end) if start < end else ""

    def _in_sentence(self) -> tuple[int, int]:
        """Return its start and end among its sentence's words, which a parse's traces are not."""
        if len(self._sentence.words) == len(self.tree.words):
            return self.start, self.end
        real = real_positions(self.tree)
        return real[self.start], real[self.end]

    def _characters(self) -> tuple[int, int]:
        """Return where it starts and ends. An empty element stands just after the word before."""
        start, end = self._in_sentence()
        if start < end:
            return self._sentence.characters(start, end)
        place = self._sentence.offsets[start - 1][1] if start else self._sentence.offsets[0][0]
        return place, place

    def __str__(self) -> str:
        return self.brackets

    def _repr_svg_(self) -> str | None:
        return self._tree.subtree(self._node)._repr_svg_()
