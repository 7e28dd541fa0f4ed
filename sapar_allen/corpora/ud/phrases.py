"""From a dependency tree with no crossing arcs to phrases with the Penn Treebank's labels."""

from collections.abc import Sequence

from sapar_allen.corpora.ud.ranks import CONJOINED, OWN, Rank, has_verb_phrase, ranks_of
from sapar_allen.corpora.ud.table import SUBJECTS, DependencyTree, Layer, Row, rows_for
from sapar_allen.corpora.ud.words import NO_HEAD, Word
from sapar_allen.trees.tree import ROOT, Bracket, Tree

_FUNCTIONS = {"nsubj": "SBJ", "csubj": "SBJ", "obj": "OBJ"}
_LABELS_BY_RELATION = {"compound:prt": "PRT", "cc": "CONJP", "nummod": "QP"}
_LABELS_BY_TAG = {"INTJ": "INTJ", "ADP": "PP"}
_LABELS_BY_KIND = {"noun": "NP", "number": "NP", "adjective": "ADJP", "adverb": "ADVP"}
_NOMINAL_RELATIONS = ("nsubj", "obj", "iobj", "expl", "appos")
_TENSELESS = frozenset({"VerbForm=Inf", "VerbForm=Ger", "VerbForm=Vnoun", "VerbForm=Part"})
_PARTICIPLES = frozenset({"VerbForm=Ger", "VerbForm=Part"})
_NOUN_LIKE = frozenset({"VerbForm=Ger", "VerbForm=Vnoun"})


def phrase_structure(words: Sequence[Word]) -> Tree:
    """Return the tree of phrases for a sentence whose arcs do not cross.

    Punctuation lies in the smallest phrase that holds the words on both its sides.
    """
    return _Builder(DependencyTree(words)).tree()


def _with_quotes(phrase: Bracket, opening: int, closing: int) -> Bracket:
    """Widen a phrase that has one of a pair of quotation marks, if the other is just beside it."""
    if phrase.start <= opening and phrase.end == closing:
        return phrase._replace(end=closing + 1)
    if phrase.start == opening + 1 and closing < phrase.end:
        return phrase._replace(start=opening)
    return phrase


class _Builder:
    """Finds the phrases that each word heads, those of its dependents first."""

    def __init__(self, source: DependencyTree) -> None:
        self.source = source
        self.words = source.words
        self.rows: dict[int, Row] = {}  # for each dependent
        for head in source.order:
            self.rows |= rows_for(source, head)
        self.tops: dict[int, Layer] = {}  # the highest layer that each word's dependents fill
        self.phrases: dict[int, list[Bracket]] = {}  # of each word, from the inside out

    def tree(self) -> Tree:
        """Return the whole tree. Its top phrase takes the punctuation at the sentence's ends."""
        for word in reversed(self.source.order):
            self.phrases[word] = self._phrases_of(word)
        brackets = [phrase for word in self.source.order for phrase in self.phrases[word][::-1]]
        for opening, closing in self.source.quotes():
            brackets = [_with_quotes(bracket, opening, closing) for bracket in brackets]
        brackets[0] = Bracket(brackets[0].label, 0, len(self.words))
        brackets.sort(key=lambda bracket: (bracket.start, -bracket.end))
        forms, tags = zip(*((word.form, word.tag) for word in self.words), strict=True)
        return Tree(forms, tags, (Bracket(ROOT, 0, len(forms)), *brackets)).escaped()

    def _phrases_of(self, head: int) -> list[Bracket]:
        """Return a word's phrases as its own head will take them: some, all, or none."""
        word = self.words[head]
        dependents = self._own_dependents(head)
        ranks = ranks_of(self.source, head, {one: self.rows[one] for one in dependents}, self.tops)
        self.tops[head] = self._top(head, ranks)
        shape = "phrase" if word.head == NO_HEAD else self.rows[head].shape
        if shape == "light" and not dependents:
            return []
        phrases = self._layers(head, ranks)
        if shape == "flat" and self.tops[head] <= Layer.BASE:
            return []
        if function := self._function(head):
            phrases[-1] = phrases[-1]._replace(label=f"{phrases[-1].label}-{function}")
        if head in self.source.parenthesised:
            phrases.append(Bracket("PRN", *self.source.bounds[head]))
        return phrases

    def _own_dependents(self, head: int) -> list[int]:
        """Return a word's dependents, less the conjunction that opens a later conjunct."""
        dependents = self.source.dependents[head]
        is_conjunct = self.words[head].plain_relation == "conj" and head > self.words[head].head
        is_opened = bool(dependents) and dependents[0] < head
        if is_conjunct and is_opened and self.words[dependents[0]].plain_relation == "cc":
            return dependents[1:]
        return dependents

    def _top(self, head: int, ranks: dict[int, Rank]) -> Layer:
        """Return the highest layer that a word's dependents call for. An adverb calls for none."""
        layers = [
            min(rank.layer, Layer.CLAUSE if rank.layer == Layer.BESIDE else rank.layer)
            for word, rank in ranks.items()
            if self.rows[word].layer != Layer.LOOSE
        ]
        is_verb = self.source.kind(head) == "verb" and bool(ranks or self._is_phrase(head))
        return max([Layer.VERB if is_verb else Layer.BASE, *layers])

    def _is_phrase(self, word: int) -> bool:
        return word not in self.rows or self.rows[word].shape != "flat"

    def _layers(self, head: int, ranks: dict[int, Rank]) -> list[Bracket]:
        """Return a word's phrases from the inside out, one for each rank."""
        sisters: dict[Rank, list[int]] = {rank: [] for rank in self._needed_ranks(head, ranks)}
        if self._is_less_than_a_clause(head):  # so its opening adverbs join its highest phrase
            top = max([*sisters, *(rank for rank in ranks.values() if rank.layer < Layer.CLAUSE)])
            ranks = {word: min(rank, top) for word, rank in ranks.items()}
        for word, rank in ranks.items():
            sisters.setdefault(rank, []).append(word)
        phrases: list[Bracket] = []
        start, end = head, head + 1
        for rank, words in sorted(sisters.items()):
            bounds = [self.source.bounds[word] for word in words]
            start = min([start, *(first for first, _ in bounds)])
            end = max([end, *(last for _, last in bounds)])
            inner = phrases[-1].label if phrases else self._base_label(head)
            label = self._label(head, rank, words, inner)
            if rank.layer == Layer.NUMBER and not self._is_quantity(head, end - start):
                continue
            if rank.step == CONJOINED and self._are_single_words(head, words, phrases, label):
                for word in words:
                    self.phrases[word] = []
                del phrases[-1]
            if phrases and phrases[-1].label == label == "QP":
                del phrases[-1]
            phrases.append(Bracket(label, start, end))
        return phrases

    def _is_less_than_a_clause(self, head: int) -> bool:
        """Say if a word gets no S: a conjunct that shares its subject, or a noun's participle."""
        word = self.words[head]
        is_participle = word.relation == "acl" and bool(word.features & _PARTICIPLES)
        shares_subject = word.plain_relation == "conj" or not self._is_phrase(head)
        return (is_participle or shares_subject) and self.tops[head] < Layer.CLAUSE

    def _needed_ranks(self, head: int, ranks: dict[int, Rank]) -> list[Rank]:
        """Return the ranks at which a word has a phrase, even if no dependent joins it there."""
        word = self.words[head]
        needed = [] if self.source.kind(head) == "verb" else [Rank(Layer.BASE)]
        if not self.source.is_clause(head):
            return needed
        if has_verb_phrase(self.source, head, ranks):
            needed.append(Rank(Layer.VERB))
        if not self._is_less_than_a_clause(head) or not needed:
            needed.append(Rank(Layer.CLAUSE))
        is_complement = word.plain_relation == "ccomp" and head > word.head
        if word.relation == "acl:relcl" or (is_complement and not self._is_quoted(head)):
            needed.append(Rank(Layer.MARKED))
        return needed

    def _is_quoted(self, head: int) -> bool:
        """Say if a clause is direct speech, by the punctuation before it."""
        start = self.source.bounds[head][0]
        return (
            start > 0 and self.words[start - 1].tag == "PUNCT" and self.words[start - 1].form != ","
        )

    def _label(self, head: int, rank: Rank, sisters: list[int], inner: str) -> str:
        """Return the label of a word's phrase of one rank. `inner` is that of the phrase within."""
        if rank.step == CONJOINED:
            conjuncts = [word for word in sisters if self.words[word].plain_relation == "conj"]
            labels = {self._own_label(word) for word in conjuncts}
            return inner if labels <= {inner} or inner in ("S", "VP", "QP") else "UCP"
        if rank.layer == Layer.BESIDE and rank.step == OWN:
            return "S"
        if rank.step != OWN or rank.layer == Layer.MODIFIED:
            return inner
        if rank.layer == Layer.BASE:
            return self._base_label(head)
        if rank.layer == Layer.MARKED:
            return "PP" if self._is_prepositional(head, sisters) else "SBAR"
        return {Layer.NUMBER: "QP", Layer.CASE: "PP", Layer.CLAUSE: "S"}.get(rank.layer, "VP")

    def _own_label(self, word: int) -> str:
        """Return the label of a dependent's outermost phrase, less any brackets around it."""
        return next(phrase.label for phrase in self.phrases[word][::-1] if phrase.label != "PRN")

    def _base_label(self, head: int) -> str:
        """Return the label of the phrase that a word makes with its nearest dependents."""
        word, kind = self.words[head], self.source.kind(head)
        if kind == "verb":
            return "VP"
        by_relation = _LABELS_BY_RELATION.get(word.relation)
        if by_relation:
            return by_relation
        is_nominal = word.plain_relation in _NOMINAL_RELATIONS and not self.source.is_clause(head)
        if is_nominal or self.source.with_relation(head, "det"):
            return "NP"
        if word.plain_relation == "advmod" and kind == "adjective":
            return "ADVP"
        if kind == "adjective" and self.source.with_relation(head, "case"):
            return "NP"
        return _LABELS_BY_TAG.get(word.tag) or _LABELS_BY_KIND[kind]

    def _is_prepositional(self, head: int, markers: list[int]) -> bool:
        """Say if a marked clause is a preposition's object, as in "by taking it"."""
        if not markers or self.source.with_relation(head, *SUBJECTS):
            return False
        marker = self.words[markers[0]]
        verbs = [*self.source.with_relation(head, "aux", "cop"), head]
        features = self.words[min(verbs)].features
        if marker.plain_relation == "case":
            return True
        is_after_preposition = marker.tag == "ADP" and bool(features & _TENSELESS)
        return marker.plain_relation == "mark" and (
            is_after_preposition or bool(features & _NOUN_LIKE)
        )

    def _is_quantity(self, head: int, size: int) -> bool:
        """Say if a number of so many words is a QP. A sign with one number, as in $ 5, is none."""
        return size > (2 if self.words[head].tag == "SYM" else 1)

    def _are_single_words(
        self, head: int, conjuncts: list[int], phrases: list[Bracket], label: str
    ) -> bool:
        """Say if a coordination is flat, as "salt and pepper" and "buy or sell" are."""
        if not phrases or phrases[-1].label not in ("NP", "ADJP", "ADVP", "QP") or label == "UCP":
            return False
        if len(phrases) > 1 or phrases[-1].end - phrases[-1].start > 1 + self._has_determiner(head):
            return False
        return all(
            [phrase.end - phrase.start for phrase in self.phrases[word]] == [1]
            for word in conjuncts
        )

    def _has_determiner(self, head: int) -> bool:
        return bool(self.source.with_relation(head, "det", "amod", "nmod"))

    def _function(self, head: int) -> str | None:
        """Return the function tag of a word's outermost phrase, if it is a subject or an object."""
        return _FUNCTIONS.get(self.words[head].plain_relation)
