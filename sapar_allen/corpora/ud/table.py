"""The rows of `layers.txt`, and the facts about a sentence that their conditions ask for."""

from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import NamedTuple

from sapar_allen.corpora.ud.words import NO_HEAD, Word, dependents_of, heads_first, marks_of

Names = frozenset[str]

SUBJECTS = ("nsubj", "csubj")
_KINDS = {
    "VERB": "verb",
    "AUX": "verb",
    "ADJ": "adjective",
    "NUM": "number",
    **dict.fromkeys(("ADV", "PART", "ADP", "SCONJ", "CCONJ", "INTJ"), "adverb"),
}  # any other tag is a noun's
_CLAUSAL = ("acl", "advcl", "ccomp", "xcomp", "csubj", "parataxis", "conj", "mark", "cc")
_ASKING_OR_RELATIVE = frozenset({"PronType=Rel", "PronType=Int"})
_MOST_WORDS_BEFORE_WH = 3  # as in "in some of which"
_BRACKETS = {"(": ")", "（": "）", "[": "]", "{": "}"}
_QUOTES = {*'"“”„«»「」『』《》', "``", "''"}
_ANY_BRACKET = {*_BRACKETS, *_BRACKETS.values()}


class Layer(IntEnum):
    """The layers of a head's phrases, from the inside out. `layers.txt` explains them."""

    NUMBER = 0
    BASE = 1
    MODIFIED = 2
    CASE = 3
    VERB = 4
    AUXILIARY = 5
    CLAUSE = 6
    MARKED = 7
    BESIDE = 8
    LOOSE = 9
    CONJUNCT = 10


class DependencyTree:
    """A sentence with no crossing arcs, in which punctuation depends on nothing.

    Attributes:
        words: Its words. Each is known by its position.
        order: The words that are no punctuation, each after its head.
        dependents: Each word's dependents, from left to right.
        bounds: The start and end of each word with all that hangs from it.
        parenthesised: The words whose phrases stand in brackets, which their bounds include.
    """

    def __init__(self, words: Sequence[Word]) -> None:
        self.words = words
        self._marks = marks = marks_of(words)
        self.parenthesised: set[int] = set()
        self.order = [word for word in heads_first(words) if word not in marks]
        self.dependents = [
            [word for word in found if word not in marks] for found in dependents_of(words)
        ]
        self.bounds = [(word, word + 1) for word in range(len(words))]
        for word in reversed(self.order):
            if below := self.dependents[word]:
                start, end = self.bounds[below[0]][0], self.bounds[below[-1]][1]
                self.bounds[word] = min(start, word), max(end, word + 1)
            if word != self.order[0] and (enclosed := self._with_brackets(*self.bounds[word])):
                self.bounds[word] = enclosed
                self.parenthesised.add(word)

    def with_relation(self, word: int, *relations: str) -> list[int]:
        """Return a word's dependents that have one of these relations, in any subtype."""
        below = self.dependents[word]
        return [other for other in below if self.words[other].plain_relation in relations]

    def has_before(self, word: int, *relations: str) -> bool:
        """Say if a dependent with one of these exact relations stands before a word."""
        before = (other for other in self.dependents[word] if other < word)
        return any(self.words[other].relation in relations for other in before)

    def kind(self, word: int) -> str:
        """Say if a word heads a noun, number, adjective, adverb or verb phrase."""
        kind = _KINDS.get(self.words[word].tag, "noun")
        if kind == "verb" and self.words[word].plain_relation == "amod":
            return "adjective"
        return kind

    def is_clause(self, word: int) -> bool:
        """Say if a word heads a clause: it is a verb, or has a subject or a copula."""
        return self.kind(word) == "verb" or bool(self.with_relation(word, "cop", *SUBJECTS))

    def _with_brackets(self, start: int, end: int) -> tuple[int, int] | None:
        """Return a phrase's bounds with the brackets that enclose it, if any do."""
        while start - 1 in self._marks and self.words[start - 1].form not in _ANY_BRACKET:
            start -= 1
        while end in self._marks and self.words[end].form not in _ANY_BRACKET:
            end += 1
        if not {start - 1, end} <= self._marks:
            return None
        is_pair = _BRACKETS.get(self.words[start - 1].form) == self.words[end].form
        return (start - 1, end + 1) if is_pair else None

    def is_within_clause(self, word: int) -> bool:
        """Say if a word stands between its head and that head's subject, object or auxiliary."""
        head = self.words[word].head
        parts = self.with_relation(head, *SUBJECTS, "obj", "aux")
        return any(min(head, part) < word < max(head, part) for part in parts)

    def quotes(self) -> list[tuple[int, int]]:
        """Return the positions of each pair of quotation marks, unless one lacks its twin."""
        found = sorted(mark for mark in self._marks if self.words[mark].form in _QUOTES)
        return [] if len(found) % 2 else list(zip(found[::2], found[1::2], strict=True))

    def is_fronted(self, word: int) -> bool:
        """Say if a word's phrase opens a subordinate clause, as "to whom" does, or "that"."""
        head = self.words[word].head
        opening = (other for other in self.dependents[head] if self.words[other].relation != "cc")
        is_first = word < head and word == next(opening, None)
        clause = self.words[head]
        if clause.plain_relation == "conj":
            clause = self.words[clause.head]
        if not is_first or clause.head == NO_HEAD or self.words[word].plain_relation in _CLAUSAL:
            return False
        start, end = self.bounds[word]
        first_words = self.words[start : min(end, start + 1 + _MOST_WORDS_BEFORE_WH)]
        if any(other.features & _ASKING_OR_RELATIVE for other in first_words):
            return not self.with_relation(word, "acl")
        # Some treebanks give a relative pronoun no type. A personal one at least has a person.
        names = {feature.partition("=")[0] for feature in self.words[word].features}
        is_bare = self.words[word].tag in ("PRON", "DET") and not names & {"PronType", "Person"}
        return is_bare and clause.relation == "acl:relcl"


# Each takes the sentence, the dependent, and the names after the `=`.
Test = Callable[[DependencyTree, int, Names], bool]
_TESTS: dict[str, Test] = {
    "before": lambda tree, word, _: word < tree.words[word].head,
    "tag": lambda tree, word, names: tree.words[word].tag in names,
    "has": lambda tree, word, names: bool(tree.words[word].features & names),
    "head-tag": lambda tree, word, names: tree.words[tree.words[word].head].tag in names,
    "sister": lambda tree, word, names: tree.has_before(tree.words[word].head, *names),
    "fronted": lambda tree, word, _: tree.is_fronted(word),
    "marked": lambda tree, word, _: bool(tree.with_relation(word, "case")),
    "parenthesised": lambda tree, word, _: word in tree.parenthesised,
    "within": lambda tree, word, _: tree.is_within_clause(word),
    "main": lambda tree, word, _: tree.words[word].head == tree.order[0],
}


class Row(NamedTuple):
    """One row of the table."""

    layer: Layer
    shape: str
    conditions: list[tuple[Test, Names, bool]]  # each with the answer that it must give


def rows_for(tree: DependencyTree, head: int) -> dict[int, Row]:
    """Return the first row that fits each of a word's dependents."""
    kind = tree.kind(head)
    is_predicate = kind != "verb" and tree.is_clause(head)
    return {
        word: next(
            row
            for row in _rows(tree.words[word].relation, kind, is_predicate)
            if all(test(tree, word, names) == wanted for test, names, wanted in row.conditions)
        )
        for word in tree.dependents[head]
    }


@cache
def _rows(relation: str, kind: str, is_predicate: bool) -> list[Row]:
    """Return the rows that are about a relation and a kind of head, in order."""
    relation_names = {"*", relation, relation.partition(":")[0]}
    head_names = {"*", kind, "predicate"} if is_predicate else {"*", kind}
    return [
        Row(Layer[layer.upper()], shape, list(map(_condition, conditions)))
        for relations, heads, layer, shape, *conditions in _lines()
        if relation_names & _names(relations) and head_names & _names(heads)
    ]


@cache
def _lines() -> list[list[str]]:
    lines = Path(__file__).with_name("layers.txt").read_text("utf-8").splitlines()
    return [line.split() for line in lines if line.strip() and not line.startswith("#")]


def _condition(text: str) -> tuple[Test, Names, bool]:
    """Read a condition such as `!tag=PART`."""
    name, _, names = text.removeprefix("!").partition("=")
    return _TESTS[name], _names(names), not text.startswith("!")


def _names(text: str) -> Names:
    return frozenset(text.split("|"))
