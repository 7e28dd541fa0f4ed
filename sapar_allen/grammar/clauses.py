"""Who did what to whom: a sentence's clauses, read off its Universal Dependencies."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from sapar_allen.grammar.universal.arcs import CLOSING_MARKS, NO_HEAD
from sapar_allen.grammar.universal.conversion import arcs_of
from sapar_allen.grammar.universal.rules import named
from sapar_allen.text.sentence import Sentence
from sapar_allen.trees.functions import bare_label
from sapar_allen.trees.tree import Tree

_KINDS = {
    "root": "main",
    "parataxis": "main",
    "ccomp": "complement",
    "xcomp": "complement",
    "csubj": "subject",
    "acl": "relative",
    "advcl": "adverbial",
}
_NO_PREDICATES = ("aux", "cop", "amod", "case", "mark", "compound", "fixed", "flat")
# A copula's predicate heads its clause, so these depend on it but are no part of it.
_OF_THE_CLAUSE = ("nsubj", "csubj", "expl", "cop", "aux", "mark", "advcl", "parataxis", "cc")


class Part(NamedTuple):
    """Some words of a clause: tokens[start:end], or text[start_char:end_char] of the document."""

    text: str
    start: int
    end: int
    start_char: int
    end_char: int
    head: int  # the main word is tokens[head]
    head_word: str


@dataclass(frozen=True)
class Clause:
    text: str
    start: int
    end: int
    start_char: int
    end_char: int
    kind: str  # main, complement, subject, relative or adverbial
    verb: Part  # the main verb, or a copula
    subject: Part | None
    shares_subject: bool  # it has none of its own, and takes that from another clause
    object: Part | None
    indirect_object: Part | None
    complements: list[Part]  # clauses, and the adjective of "seems happy"
    predicate: Part | None  # of a copula
    agent: Part | None  # of a passive, without its `by`
    antecedent: Part | None  # the noun phrase that a relative clause is about
    is_finite: bool
    is_passive: bool
    is_negated: bool
    is_question: bool

    @property
    def objects(self) -> list[Part]:
        return [part for part in (self.indirect_object, self.object) if part]


def clauses_of(tree: Tree, sentence: Sentence) -> list[Clause]:
    """Return a clause for each verb that is no auxiliary, in the order of the verbs."""
    reader = _Reader(tree, sentence)
    clauses = map(reader.clause, filter(reader.is_predicate, range(len(tree.words))))
    return sorted(clauses, key=lambda clause: clause.verb.start)


class _Reader:
    """A word is known by its position."""

    def __init__(self, tree: Tree, sentence: Sentence) -> None:
        self._tree, self._sentence = tree, sentence
        self._arcs = arcs_of(tree, keeps_clauses_apart=True)
        self._dependents = self._arcs.dependents()
        self._relations = [relation.partition(":")[0] for relation in self._arcs.relations]
        self._words = [word.word for word in self._arcs.words]
        self._tags = [word.kind for word in self._arcs.words]

    def is_predicate(self, word: int) -> bool:
        is_verb = self._tags[word] in named("@verb") and self._relations[word] not in _NO_PREDICATES
        return is_verb or bool(self._own(word, "cop"))

    def clause(self, word: int) -> Clause:
        copulas, helper = self._own(word, "cop"), self._with_auxiliaries(word)
        verb = copulas[-1] if copulas else word
        first_verb = min([verb, *self._own(helper, "aux")])
        subjects = self._subjects(word)
        agents = [noun for noun in self._own(word, "obl") if self._is(noun, "obl:agent")]
        others = [other for other in self._own(word, "conj") if self.is_predicate(other)]
        whole = self._below(word, without=[*others, *self._own(word, "parataxis", "cc")])
        complements = list(map(self._part, self._own(word, "ccomp", "xcomp")))
        predicate = self._predicate(word, verb, others) if copulas else None
        if complements and self._words[word] in named("@be"):
            predicate = complements.pop(0)
        return Clause(
            *self._stretch(*self._balanced(min(whole), max(whole) + 1)),
            kind=_KINDS.get(self._relations[self._first_conjunct(word)], "complement"),
            verb=Part(*self._stretch(verb, verb + 1), verb, self._sentence.text_of(verb, verb + 1)),
            subject=self._last(subjects),
            shares_subject=bool(subjects) and not self._own(word, "nsubj", "csubj"),
            object=self._last(self._objects(word)),
            indirect_object=self._last(self._own(word, "iobj")),
            complements=complements,
            predicate=predicate,
            agent=self._part(agents[0], self._own(agents[0], "case")) if agents else None,
            antecedent=self._antecedent(word),
            is_finite=self._tags[first_verb] in named("@finite") or self._is_command(word),
            is_passive=self._is_passive(word),
            is_negated=self._is_negated(word) or self._has_negation(helper),
            is_question=self._is_question(word, verb),
        )

    def _own(self, word: int, *relations: str) -> list[int]:
        return [other for other in self._dependents[word] if self._relations[other] in relations]

    def _is(self, word: int, relation: str) -> bool:
        return self._arcs.relations[word] == relation

    def _first_conjunct(self, word: int) -> int:
        return self._arcs.heads[word] if self._relations[word] == "conj" else word

    def _with_auxiliaries(self, word: int) -> int:
        """In "was bought and sold", the second verb has the auxiliaries of the first."""
        first = self._first_conjunct(word)
        is_bare = not self._own(word, "aux", "cop", "nsubj", "csubj")
        is_alike = self._tags[first] == self._tags[word] and bool(self._own(first, "aux"))
        return first if is_bare and is_alike else word

    def _subjects(self, word: int) -> list[int]:
        head = self._arcs.heads[word]
        if (own := self._own(word, "nsubj", "csubj")) or head == NO_HEAD:
            return [other for other in own if ":outer" not in self._arcs.relations[other]]
        if self._relations[word] == "xcomp" and self._words[head] in named("@be"):
            return []  # in "my goal is to win", the goal does not win
        if self._relations[word] == "xcomp" and self._words[head] not in named("@promising"):
            return self._own(head, "iobj", "obj") or self._subjects(head)
        return self._subjects(head) if self._relations[word] in ("conj", "xcomp") else []

    def _objects(self, word: int) -> list[int]:
        """In "bought and sold shares", both verbs have the object."""
        shared = [noun for noun in self._own(self._first_conjunct(word), "obj") if noun > word]
        return self._own(word, "obj") or shared

    def _is_passive(self, word: int) -> bool:
        """A participle with no auxiliary is passive too, as in "a book written by Ann"."""
        auxiliaries = self._own(self._with_auxiliaries(word), "aux")
        if auxiliaries or self._relations[word] not in ("acl", "advcl", "xcomp"):
            return any(self._is(auxiliary, "aux:pass") for auxiliary in auxiliaries)
        return self._tags[word] == "VBN" and not self._own(word, "obj")

    def _is_command(self, word: int) -> bool:
        first = self._first_conjunct(word)
        verb = min(self._own(word, "aux", "cop") or [word])
        is_main = _KINDS.get(self._relations[first]) == "main"
        return is_main and self._tags[verb] == "VB" and not self._own(first, "mark")

    def _has_negation(self, word: int) -> bool:
        return any(map(self._negates, self._own(word, "advmod")))

    def _negates(self, adverb: int) -> bool:
        before, word, after = ["", *self._words, ""][adverb : adverb + 3]
        return (word in named("@negation") and after != "only") or (before, word) == (
            "no",
            "longer",
        )

    def _is_negated(self, word: int) -> bool:
        nouns = self._own(word, "nsubj", "obj") + [word] * bool(self._own(word, "cop"))
        words = [*nouns, *(other for noun in nouns for other in self._own(noun, "det", "cc"))]
        is_negative = any(self._words[other] in named("@negative") for other in words)
        return is_negative or self._has_negation(word)

    def _is_question(self, word: int, verb: int) -> bool:
        around = [
            bare_label(label) for label, start, end in self._tree.brackets if start <= verb < end
        ]
        lowest = [label for label in around if label in named("@clause|SBAR")][-2:]
        is_main = self._relations[self._first_conjunct(word)] == "root"
        is_marked = is_main and "?" in self._words[-1] and word == max(self._mains())
        return is_marked or lowest[-1:] == ["SQ"] or lowest == ["SBARQ", "S"]

    def _mains(self) -> list[int]:
        root = self._arcs.heads.index(NO_HEAD)
        return [root, *filter(self.is_predicate, self._own(root, "conj"))]

    def _antecedent(self, word: int) -> Part | None:
        first = self._first_conjunct(word)
        if self._relations[first] != "acl":
            return None
        noun = self._arcs.heads[first]
        outer = self._own(noun, "case", "acl", "conj", "appos", *_OF_THE_CLAUSE)
        return self._part(noun, without=outer)

    def _predicate(self, word: int, copula: int, other_clauses: list[int]) -> Part:
        adverbs = [
            adverb
            for adverb in self._own(word, "advmod", "obl", "discourse", "vocative")
            if (adverb < copula) != (word < copula) or self._negates(adverb)
        ]
        return self._part(word, [*adverbs, *other_clauses, *self._own(word, *_OF_THE_CLAUSE)])

    def _last(self, words: list[int]) -> Part | None:
        return self._part(words[-1]) if words else None

    def _below(self, word: int, without: Collection[int]) -> set[int]:
        """Return the word and all that depends on it, less punctuation."""
        found, waiting = set(), [word]
        while waiting:
            found.add(current := waiting.pop())
            waiting += (other for other in self._dependents[current] if other not in without)
        return {other for other in found if self._relations[other] != "punct"}

    def _part(self, word: int, without: Collection[int] = ()) -> Part:
        """Take the unbroken run of words around `word`. Punctuation does not break it."""
        inside, ends = self._below(word, without), []
        for side in (range(word, -1, -1), range(word, len(self._words))):
            last = word
            for other in side:
                if other not in inside and self._relations[other] != "punct":
                    break
                last = other if other in inside else last
            ends.append(last)
        head_word = self._sentence.text_of(word, word + 1)
        return Part(*self._stretch(*self._balanced(ends[0], ends[1] + 1)), word, head_word)

    def _balanced(self, start: int, end: int) -> tuple[int, int]:
        """Take in a quote or a parenthesis at the edge, if its partner is inside."""
        for opening, closing in CLOSING_MARKS.items():
            inside = self._tags[start:end]
            surplus = inside.count(opening) - inside.count(closing)
            end += surplus > 0 and self._tags[end : end + 1] == [closing]
            start -= surplus < 0 and self._tags[:start][-1:] == [opening]
        return start, end

    def _stretch(self, start: int, end: int) -> tuple[str, int, int, int, int]:
        return (
            self._sentence.text_of(start, end),
            start,
            end,
            *self._sentence.characters(start, end),
        )
