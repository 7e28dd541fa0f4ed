"""A sentence's arcs, and the rules that are easier to state on those than on the tree."""

from collections.abc import Sequence
from functools import cache, lru_cache

from sapar_allen.grammar.universal.rules import Names, named, rows_of
from sapar_allen.grammar.universal.units import Unit
from sapar_allen.text.lemmas import stands_for_has
from sapar_allen.traces.nodes import Gap

NO_HEAD = -1
CLOSING_MARKS = {"-LRB-": "-RRB-", "``": "''"}


class Arcs:
    """A sentence's dependencies while they are being worked out. A word is known by its position.

    Attributes:
        words: Each word's unit.
        phrases: The unit of each of the tree's brackets.
        gaps: The tree's empty elements, if `arcs_of` had to look for them.
        heads: The word that each depends on, or `NO_HEAD`.
        relations: How it depends on that word. A word with no head has `root`.
    """

    def __init__(self, words: Sequence[Unit], phrases: Sequence[Unit], gaps: Sequence[Gap]) -> None:
        self.words, self.phrases, self.gaps = words, phrases, gaps
        self.heads = [NO_HEAD] * len(words)
        self.relations = ["root"] * len(words)

    def attach(self, word: int, head: int, relation: str) -> None:
        """Make a word depend on `head`, in place of any head that it had."""
        self.heads[word], self.relations[word] = head, relation

    def dependents(self) -> list[list[int]]:
        """Return, for each word, the words that depend directly on it, from left to right."""
        found: list[list[int]] = [[] for _ in self.words]
        for word, head in enumerate(self.heads):
            if head != NO_HEAD:
                found[head].append(word)
        return found

    def ancestors(self, word: int) -> list[int]:
        """Return the word itself, its head, that word's head, and so on up to the root."""
        line = [word]
        while self.heads[line[-1]] != NO_HEAD:
            line.append(self.heads[line[-1]])
        return line


def join_fixed_expressions(arcs: Arcs) -> None:
    """Let the first word of "because of", "as well as" and the like stand for all its words."""
    taken = 0
    words, fixed = [word.word for word in arcs.words], named("@fixed")
    for start in range(len(words)):
        for end in (start + 3, start + 2):
            if " ".join(words[start:end]) not in fixed or start < taken or end > len(words):
                continue
            inside = range(start, end)
            outward = [word for word in inside if arcs.heads[word] not in inside]
            dependents = [word for word, head in enumerate(arcs.heads) if head in inside]
            if all(word in inside for word in dependents) and NO_HEAD not in arcs.heads[start:end]:
                arcs.attach(start, arcs.heads[outward[-1]], arcs.relations[outward[-1]])
                for word in inside[1:]:
                    arcs.attach(word, start, "fixed")
                taken = end


def refine_relations(arcs: Arcs) -> None:
    """Mark passives, and leave each predicate one subject and one object."""
    for head, dependents in enumerate(arcs.dependents()):
        if not dependents:
            continue
        auxiliaries = [word for word in dependents if arcs.relations[word] == "aux"]
        subjects = [word for word in dependents if arcs.relations[word] in ("nsubj", "csubj")]
        objects = [word for word in dependents if arcs.relations[word] == "obj"]
        is_participle = arcs.words[head].label in ("VBN", "VBD")
        is_passive = is_participle and any(_makes_passives(arcs, word) for word in auxiliaries[-1:])
        if is_passive:
            arcs.relations[auxiliaries[-1]] = "aux:pass"
        for word in subjects[:-1]:
            arcs.relations[word] += ":outer"
        if is_passive and subjects:
            arcs.relations[subjects[-1]] += ":pass"
        later_objects = [word for word in objects if word > head]
        for word in later_objects[: len(objects) - 1]:
            arcs.relations[word] = "iobj"


def _makes_passives(arcs: Arcs, auxiliary: int) -> bool:
    """Say if a word is a form of `be` or `get`. A short `'s` may be `has` instead."""
    words, tags = [word.word for word in arcs.words], [word.label for word in arcs.words]
    return words[auxiliary] in named("@be|@get") and not stands_for_has(words, tags, auxiliary)


def attach_punctuation(arcs: Arcs) -> None:
    """Attach each mark to the phrase that it sets off, and a pair to the phrase within it."""
    marks = [word for word, relation in enumerate(arcs.relations) if relation == "punct"]
    others = [word for word, relation in enumerate(arcs.relations) if relation != "punct"]
    opened: list[int] = []
    for mark in marks:
        tag = arcs.words[mark].label
        arcs.heads[mark] = _set_off_by(arcs, mark, others)
        if opened and tag == CLOSING_MARKS[arcs.words[opened[-1]].label]:
            start = opened.pop()
            within = [word for word in others if start < word < mark]
            tops = [word for word in within if not start < arcs.heads[word] < mark]
            if tops:
                arcs.heads[start], arcs.heads[mark] = tops[0], tops[-1]
                for inner in marks:  # or its arc would cross that of the pair
                    if start < inner < mark and not start < arcs.heads[inner] < mark:
                        arcs.heads[inner] = tops[0] if inner < tops[0] else tops[-1]
        elif tag in CLOSING_MARKS:
            opened.append(mark)


def _set_off_by(arcs: Arcs, mark: int, others: list[int]) -> int:
    """Return the word that a mark depends on. `others` are the words that are no marks.

    Of the largest phrases that end and start at the mark, it takes the subordinate one. A mark at
    an end of the sentence goes to the root.
    """
    left = next((word for word in reversed(others) if word < mark), None)
    right = next((word for word in others if word > mark), None)
    if left is None or right is None:
        return arcs.ancestors(others[0])[-1]
    while NO_HEAD < arcs.heads[left] < mark:
        left = arcs.heads[left]
    while arcs.heads[right] > mark:
        right = arcs.heads[right]
    is_right_subordinate = left in arcs.ancestors(right) or arcs.relations[right] == "conj"
    return right if is_right_subordinate else left


def upos_of(word: Unit, relation: str) -> str:
    """Return the universal POS tag that `tables/upos.txt` gives a word with this relation."""
    return _upos(word.label, word.word, relation)


@lru_cache(maxsize=2**14)
def _upos(tag: str, word: str, relation: str) -> str:
    relation = relation.partition(":")[0]
    for upos, words, relations in _upos_rules(tag):
        if not (words.isdisjoint(("*", word)) or relations.isdisjoint(("*", relation))):
            return upos
    return "X"


@cache
def _upos_rules(tag: str) -> list[tuple[str, Names, Names]]:
    """Return the rules for a Penn tag: each a UPOS, with the words and relations that it needs."""
    return [
        (upos, named(words), named(relations))
        for upos, tags, words, relations in rows_of("upos")
        if not named(tags).isdisjoint(("*", tag))
    ]
