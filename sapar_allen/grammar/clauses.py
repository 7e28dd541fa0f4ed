"""Who did what to whom: a sentence's clauses, read off its Universal Dependencies."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from more_itertools import consecutive_groups

from sapar_allen.grammar.understood import OBJECT, SUBJECT, fillers_of
from sapar_allen.grammar.universal.arcs import CLOSING_MARKS, NO_HEAD
from sapar_allen.grammar.universal.conversion import arcs_of
from sapar_allen.grammar.universal.rules import named
from sapar_allen.grammar.universal.units import Unit
from sapar_allen.text.sentence import Sentence
from sapar_allen.traces.nodes import Gap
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
    """The words that play one role in a clause, such as its subject.

    Attributes:
        text: The words as they were typed.
        start: The position of the first word, from 0. The part covers `tokens[start:end]`.
        end: The position after the last word.
        start_char: Where `text` starts in the document, or in a lone sentence.
        end_char: Where it ends.
        head: The position of the main word, such as `dog` in "the old dog".
        head_word: That word.
    """

    text: str
    start: int
    end: int
    start_char: int
    end_char: int
    head: int
    head_word: str


@dataclass(frozen=True)
class Clause:
    """One verb of an English sentence, with its subject, its objects and what else it says.

    `Result.clauses` gives them. Each role is a `Part`, or None if the clause has no such role. A
    copula is a form of `be` that links a subject to a description, as in "Ann is a friend".

    Attributes:
        text: The clause as it was typed, with any clauses that depend on it.
        start: The position of its first word, from 0. It covers `tokens[start:end]`.
        end: The position after its last word.
        start_char: Where `text` starts in the document, or in a lone sentence.
        end_char: Where it ends.
        kind: `main`, `complement`, `subject`, `relative` or `adverbial`.
        verb: The main verb or the copula, without auxiliaries.
        subject: The subject. In "there is no milk" it is "no milk", and in a relative clause it can
            be "who". Where there is a gap, it is what the gap stands for, however far away.
        shares_subject: Whether it has no subject of its own and takes another clause's, as `sold`
            does in "they bought and sold".
        object: The direct object, such as "a book" in "gave Ann a book" and in "a book I read".
        indirect_object: The indirect object, such as "Ann" in "gave Ann a book".
        complements: A list of the clauses that complete the verb, and of words such as `happy` in
            "seems happy".
        predicate: What a copula says of its subject. It can be a clause, as in "my goal is to win".
        agent: The doer in a passive, without its `by`.
        antecedent: The noun phrase that a relative clause is about.
        is_finite: Whether its first verb has tense, is a modal, or gives a command.
        is_passive: Whether it is passive, with an auxiliary or without, as in "a book written by
            Ann".
        is_negated: Whether it has `not` or `never`, or its subject or object has a word such as
            `no` or `nobody`.
        is_question: Whether it is a direct question.
        own_words: The positions of its words, less those of the clauses inside it. Each word of a
            sentence that has a clause is among those of exactly one.
        own_text: Those words as they were typed.
    """

    text: str
    start: int
    end: int
    start_char: int
    end_char: int
    kind: str
    verb: Part
    subject: Part | None
    shares_subject: bool
    object: Part | None
    indirect_object: Part | None
    complements: list[Part]
    predicate: Part | None
    agent: Part | None
    antecedent: Part | None
    is_finite: bool
    is_passive: bool
    is_negated: bool
    is_question: bool
    own_words: list[int]
    own_text: str

    @property
    def objects(self) -> list[Part]:
        """The indirect object and then the direct one, as far as the clause has them."""
        return [part for part in (self.indirect_object, self.object) if part]


def clauses_of(tree: Tree, sentence: Sentence) -> list[Clause]:
    """Return a clause for each verb that is no auxiliary, in the order of the verbs."""
    reader = _Reader(tree, sentence)
    clauses = map(reader.clause, reader.predicates)
    return sorted(clauses, key=lambda clause: clause.verb.start)


class _Reader:
    """Reads clauses off one sentence's dependencies. A word is known by its position."""

    def __init__(self, tree: Tree, sentence: Sentence) -> None:
        self._tree, self._sentence = tree, sentence
        self._arcs = arcs_of(tree, for_clauses=True)
        self._dependents = self._arcs.dependents()
        self._relations = [relation.partition(":")[0] for relation in self._arcs.relations]
        self._words = [word.word for word in self._arcs.words]
        self._tags = [word.label for word in self._arcs.words]
        self._fillers = fillers_of(self._arcs.gaps, self._arcs.phrases)
        self.predicates = list(filter(self.is_predicate, range(len(tree.words))))
        self._own_words = self._words_by_predicate()

    def _words_by_predicate(self) -> dict[int, list[int]]:
        """Give each word to the nearest predicate above it, or with none to the first of all."""
        found: dict[int, list[int]] = {predicate: [] for predicate in self.predicates}
        for word in range(len(self._words)) if found else ():
            above = (other for other in self._arcs.ancestors(word) if other in found)
            found[next(above, self.predicates[0])].append(word)
        return found

    def is_predicate(self, word: int) -> bool:
        """Say if a word heads a clause: it is a main verb, or the predicate of a copula."""
        is_verb = self._tags[word] in named("@verb") and self._relations[word] not in _NO_PREDICATES
        return is_verb or bool(self._own(word, "cop"))

    def clause(self, word: int) -> Clause:
        """Return the clause that a word heads."""
        copulas = self._own(word, "cop")
        helper = self._with_auxiliaries(word)
        verb = copulas[-1] if copulas else word
        first_verb = min([verb, *self._own(helper, "aux")])
        subject = self._subject(word)
        direct, indirect = self._objects(word)
        agents = [noun for noun in self._own(word, "obl") if self._is(noun, "obl:agent")]
        others = [other for other in self._own(word, "conj") if self.is_predicate(other)]
        whole = self._below(word, without=[*others, *self._own(word, "parataxis", "cc")])
        complements = list(map(self._part, self._own(word, "ccomp", "xcomp")))
        predicate = self._predicate(word, verb, others) if copulas else None
        if complements and self._words[word] in named("@be"):
            predicate = complements.pop(0)
        agent = None
        if agents:
            agent = self._part(agents[0], without=self._own(agents[0], "case"))
        start, end = self._balanced(min(whole), max(whole) + 1)
        start_char, end_char = self._sentence.characters(start, end)
        return Clause(
            text=self._sentence.text_of(start, end),
            start=start,
            end=end,
            start_char=start_char,
            end_char=end_char,
            kind=_KINDS.get(self._relations[self._first_conjunct(word)], "complement"),
            verb=self._stretch(verb, verb + 1, head=verb),
            subject=subject,
            shares_subject=subject is not None and not self._own(word, "nsubj", "csubj"),
            object=direct,
            indirect_object=indirect,
            complements=complements,
            predicate=predicate,
            agent=agent,
            antecedent=self._antecedent(word),
            is_finite=self._tags[first_verb] in named("@finite") or self._is_command(word),
            is_passive=self._is_passive(word),
            is_negated=self._is_negated(word) or self._has_negation(helper),
            is_question=self._is_question(word, verb),
            own_words=self._own_words[word],
            own_text=self._text_of(self._own_words[word]),
        )

    def _text_of(self, words: list[int]) -> str:
        """Return some words as they were typed. After a hole, a comma or such gets no space."""
        text = ""
        for run in map(list, consecutive_groups(words)):
            is_spaced = text and self._tags[run[0]] not in (",", ".", ":", "''", "-RRB-")
            text += " " * bool(is_spaced) + self._sentence.text_of(run[0], run[-1] + 1)
        return text

    def _own(self, word: int, *relations: str) -> list[int]:
        """Return the words that depend on a word by any of these relations, of any subtype."""
        return [other for other in self._dependents[word] if self._relations[other] in relations]

    def _is(self, word: int, relation: str) -> bool:
        """Say if a word has exactly this relation, with its subtype, such as `obl:agent`."""
        return self._arcs.relations[word] == relation

    def _first_conjunct(self, word: int) -> int:
        """Return the first of the conjuncts that a word is among, or else the word itself."""
        return self._arcs.heads[word] if self._relations[word] == "conj" else word

    def _with_auxiliaries(self, word: int) -> int:
        """Return the verb whose auxiliaries count for this word, which is mostly the word itself.

        In "was bought and sold", the second verb has the auxiliaries of the first.
        """
        first = self._first_conjunct(word)
        is_bare = not self._own(word, "aux", "cop", "nsubj", "csubj")
        is_alike = self._tags[first] == self._tags[word] and bool(self._own(first, "aux"))
        return first if is_bare and is_alike else word

    def _subject(self, word: int) -> Part | None:
        """Return a predicate's own subject, or its gap's, or else that of its first conjunct."""
        if own := self._own(word, "nsubj", "csubj"):
            return self._last([one for one in own if ":outer" not in self._arcs.relations[one]])
        if filled := self._filled(word, SUBJECT):
            return filled
        head = self._arcs.heads[word]
        if self._relations[word] == "xcomp" and (raised := self._raised_subject(head, word)):
            return raised
        return self._subject(head) if self._relations[word] == "conj" else None

    def _raised_subject(self, verb: int, complement: int) -> Part | None:
        """Return the `him` of "want him to go", which UD has moved up to be the verb's object."""
        has_gap = any(gap.is_subject and self._is_of(gap, complement) for gap in self._arcs.gaps)
        return None if has_gap else self._last(self._own(verb, "iobj", "obj"))

    def _is_of(self, gap: Gap, predicate: int) -> bool:
        return self._arcs.phrases[gap.parent.number].head_word.position == predicate

    def _objects(self, word: int) -> tuple[Part | None, Part | None]:
        """Return a verb's direct and indirect object. In "bought and sold it", both have one."""
        direct, indirect = (self._last(self._own(word, role)) for role in ("obj", "iobj"))
        filled = None if self._own(word, "cop") else self._filled(word, OBJECT)
        heads = [part.head for part in (direct, indirect) if part]
        if filled and filled.head not in heads:  # "the book I gave Ann"
            return filled, indirect or direct
        if direct or self._relations[word] != "conj":
            return direct, indirect
        first = self._first_conjunct(word)
        shared = [noun for noun in self._own(first, "obj") if noun > word]
        is_bare_verb = self._arcs.words[word] in self._sisters(first)
        return self._last(shared) or (self._objects(first)[0] if is_bare_verb else None), indirect

    def _sisters(self, word: int) -> list[Unit]:
        """Return the children of the phrase that has a word as its own."""
        unit = self._arcs.words[word]
        return next((one.children for one in self._arcs.phrases if unit in one.children), [])

    def _filled(self, word: int, role: str) -> Part | None:
        """Return what the gap stands for that is a predicate's subject or object, if it has one."""
        filler = self._fillers.get((word, role))
        return filler and self._stretch(*self._balanced(filler.start, filler.end), filler.head)

    def _is_passive(self, word: int) -> bool:
        """Say if a verb is passive, as a bare participle is too in "a book written by Ann"."""
        auxiliaries = self._own(self._with_auxiliaries(word), "aux")
        if auxiliaries or self._relations[word] not in ("acl", "advcl", "xcomp"):
            return any(self._is(auxiliary, "aux:pass") for auxiliary in auxiliaries)
        return self._tags[word] == "VBN" and not self._own(word, "obj")

    def _is_command(self, word: int) -> bool:
        """Say if a word heads a main clause whose first verb has the base form."""
        first = self._first_conjunct(word)
        verb = min(self._own(word, "aux", "cop") or [word])
        is_main = _KINDS.get(self._relations[first]) == "main"
        return is_main and self._tags[verb] == "VB" and not self._own(first, "mark")

    def _has_negation(self, word: int) -> bool:
        """Say if an adverb such as `not` depends on a word."""
        return any(map(self._negates, self._own(word, "advmod")))

    def _negates(self, adverb: int) -> bool:
        """Say if an adverb negates, as `not` and "no longer" do, and "not only" does not."""
        before, word, after = ["", *self._words, ""][adverb : adverb + 3]
        if before == "no" and word == "longer":
            return True
        return word in named("@negation") and after != "only"

    def _is_negated(self, word: int) -> bool:
        """Say if a clause is negated by an adverb, or by a word such as `no` or `nobody`."""
        nouns = self._own(word, "nsubj", "obj")
        if self._own(word, "cop"):
            nouns.append(word)
        words = [*nouns, *(other for noun in nouns for other in self._own(noun, "det", "cc"))]
        is_negative = any(self._words[other] in named("@negative") for other in words)
        return is_negative or self._has_negation(word)

    def _is_question(self, word: int, verb: int) -> bool:
        """Say if a clause is labelled as a question, or is the last main one before a `?`."""
        around = [
            bare_label(label) for label, start, end in self._tree.brackets if start <= verb < end
        ]
        lowest = [label for label in around if label in named("@clause|SBAR")][-2:]
        is_main = self._relations[self._first_conjunct(word)] == "root"
        is_marked = is_main and "?" in self._words[-1] and word == max(self._mains())
        return is_marked or lowest[-1:] == ["SQ"] or lowest == ["SBARQ", "S"]

    def _mains(self) -> list[int]:
        """Return the sentence's main word, and the predicates that are conjoined with it."""
        root = self._arcs.heads.index(NO_HEAD)
        return [root, *filter(self.is_predicate, self._own(root, "conj"))]

    def _antecedent(self, word: int) -> Part | None:
        """Return the noun phrase that a relative clause is about. Any other clause has None."""
        first = self._first_conjunct(word)
        if self._relations[first] != "acl":
            return None
        noun = self._arcs.heads[first]
        outer = self._own(noun, "case", "acl", "conj", "appos", *_OF_THE_CLAUSE)
        return self._part(noun, without=outer)

    def _predicate(self, word: int, copula: int, other_clauses: list[int]) -> Part:
        """Return a copula's predicate, less negation and the adverbs on the copula's other side."""
        adverbs = [
            adverb
            for adverb in self._own(word, "advmod", "obl", "discourse", "vocative")
            if (adverb < copula) != (word < copula) or self._negates(adverb)
        ]
        return self._part(word, [*adverbs, *other_clauses, *self._own(word, *_OF_THE_CLAUSE)])

    def _last(self, words: list[int]) -> Part | None:
        """Return the part that the last of some words heads, or None if there are none."""
        return self._part(words[-1]) if words else None

    def _below(self, word: int, without: Collection[int]) -> set[int]:
        """Return the word and all that depends on it, less punctuation."""
        found = set()
        waiting = [word]
        while waiting:
            current = waiting.pop()
            found.add(current)
            waiting += (other for other in self._dependents[current] if other not in without)
        return {other for other in found if self._relations[other] != "punct"}

    def _part(self, word: int, without: Collection[int] = ()) -> Part:
        """Return the unbroken run of words that depend on `word`. Punctuation does not break it.

        The words in `without` are left out, with all that depends on them.
        """
        inside = self._below(word, without)
        ends = []
        for side in (range(word, -1, -1), range(word, len(self._words))):
            last = word
            for other in side:
                if other in inside:
                    last = other
                elif self._relations[other] != "punct":
                    break
            ends.append(last)
        start, end = self._balanced(ends[0], ends[1] + 1)
        return self._stretch(start, end, head=word)

    def _balanced(self, start: int, end: int) -> tuple[int, int]:
        """Widen a stretch by a quote or a parenthesis at its edge, whose partner is inside."""
        for opening, closing in CLOSING_MARKS.items():
            inside = self._tags[start:end]
            surplus = inside.count(opening) - inside.count(closing)
            if surplus > 0 and self._tags[end : end + 1] == [closing]:
                end += 1
            elif surplus < 0 and self._tags[:start][-1:] == [opening]:
                start -= 1
        return start, end

    def _stretch(self, start: int, end: int, head: int) -> Part:
        """Return the words from `start` to `end` as a part."""
        text = self._sentence.text_of(start, end)
        start_char, end_char = self._sentence.characters(start, end)
        head_word = self._sentence.text_of(head, head + 1)
        return Part(text, start, end, start_char, end_char, head, head_word)
