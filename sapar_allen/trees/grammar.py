"""What a phrase must hold, and cannot hold, in the English and the Chinese treebank."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from sapar_allen.trees.nested import parents
from sapar_allen.trees.tree import Bracket, Tree

_NOUNS, _FINITE = "NN NNS NNP NNPS PRP", "VB VBD VBP VBZ MD"
VERBS, _ADJECTIVES = f"{_FINITE} VBG VBN", "JJ JJR JJS"
# For each label: the tags or labels of which it needs one among its children, and those that
# it cannot have there.
_ENGLISH = {
    "S": ("VP S ADJP", f"{_NOUNS} PRP$ DT IN {VERBS} {_ADJECTIVES}"),
    "SBAR": ("S SBAR", f"{_NOUNS} {_FINITE}"),
    "SBARQ": ("SQ SBARQ", f"{_NOUNS} {VERBS}"),
    "SQ": (f"{_FINITE} SQ", _NOUNS),
    "VP": (f"{VERBS} TO VP", f"{_NOUNS} PRP$ {_ADJECTIVES} CD IN RP"),
    "NP": (f"{_NOUNS} CD EX NP QP NML NX", f"{_FINITE} RP IN"),
    "PP": ("IN TO PP", f"{_NOUNS} {_FINITE} RP VP"),
    "ADJP": (f"{_ADJECTIVES} VBN VBG ADJP", f"{_FINITE} PRP PRP$ NP VP"),
    "ADVP": ("RB RBR RBS ADVP", f"{VERBS} PRP PRP$ VP"),
    "PRT": ("RP", f"{_NOUNS} {VERBS} {_ADJECTIVES} IN NP PP VP S SBAR"),
    "QP": ("CD", _FINITE),
    "WHNP": ("WDT WP WP$ WHNP WHADJP", _FINITE),
    "WHADVP": ("WRB", _FINITE),
}
_CHINESE = {
    "IP": ("VP IP", "NN NR VV"),
    "CP": ("IP CP", "NN NR VV"),
    "VP": ("VV VA VC VE BA LB VP VCD VRD VSB VNV VPT VCP", "NN NR NT PN P JJ"),
    "NP": ("NN NR NT PN NP QP", "VV VA VC VE P AD"),
    "PP": ("P PP", "VV NN"),
    "LCP": ("LC", "VV"),
    "DNP": ("DEG", "VV"),
    "ADJP": ("JJ ADJP", "VV NN"),
    "ADVP": ("AD CS ADVP", "VV NN VA"),
    "QP": ("CD OD CLP QP", "VV"),
    "CLP": ("M", "VV"),
    "DP": ("DT DP", "VV"),
}
_TABLES = {"VBZ": _ENGLISH, "DEG": _CHINESE}  # by a tag that only that treebank has
_TENSED = frozenset(("VBD", "VBP", "VBZ", "MD"))
_BEFORE_A_HEAD = ("RB", "ADVP", "DT", "CC", "CONJP", "``")
_WITHOUT_FINITE_CLAUSES = ("NP", "PP", "ADJP", "ADVP", "QP", "WHNP", "WHADVP")  # but in an SBAR


class Grammar(NamedTuple):
    needs: dict[str, frozenset[str]]
    bars: dict[str, frozenset[str]]
    head_first: tuple[str, ...]  # the labels whose first child is what they need

    def is_usual(self, chain: Sequence[str]) -> bool:
        """Say if a span's labels are common ones, and each holds what the one above needs."""
        steps = (above != below and below in self.needs[above] for above, below in pairwise(chain))
        return not self.needs or (all(label in self.needs for label in chain) and all(steps))

    def faults(self, tree: Tree) -> set[Bracket]:
        """Return the phrases that lack what they need, or hold what they cannot."""
        children: list[list[tuple[int, str]]] = [[] for _ in tree.brackets]  # by their starts
        of_brackets, of_words = parents(tree)
        for position, (tag, parent) in enumerate(zip(tree.tags, of_words, strict=True)):
            children[parent].append((position, tag))
        found, are_finite, hold_finite = set(), set(_FINITE.split()), set()
        for index, bracket in reversed(list(enumerate(tree.brackets))[1:]):
            names = [name for _, name in sorted(children[index])]
            if not self._fits(bracket.label, names, holds_finite=index in hold_finite):
                found.add(bracket)
            above, siblings = tree.brackets[of_brackets[index]], children[of_brackets[index]]
            is_tensed = bracket.label == above.label == "VP" and not _TENSED.isdisjoint(names)
            if is_tensed and any(tag in VERBS.split() for _, tag in siblings):  # as an auxiliary's
                found.add(bracket)
            siblings.append((bracket.start, bracket.label))
            is_finite = not are_finite.isdisjoint(names) or index in hold_finite
            if bracket.label in ("VP", "S") and is_finite and "TO" not in names:
                hold_finite.add(of_brackets[index])
        return found

    def _fits(self, label: str, children: list[str], *, holds_finite: bool) -> bool:
        if label not in self.needs:
            return True
        if label in self.head_first:
            first = next((name for name in children if name not in _BEFORE_A_HEAD), "")
            if first not in self.needs[label]:
                return False
        if self.head_first and _is_odd_in_english(label, set(children), children[0]):
            return False
        is_barred = not self.bars[label].isdisjoint(children)
        is_barred = is_barred or (holds_finite and label in _WITHOUT_FINITE_CLAUSES)
        return not (is_barred or self.needs[label].isdisjoint(children))

    def is_barred(self, tag: str, phrase: Bracket) -> bool:
        return tag in self.bars.get(phrase.label, ())


def _is_odd_in_english(label: str, children: set[str], first: str) -> bool:
    if label == "S":  # only a clause within another can lack a verb
        return "." in children and children.isdisjoint(("VP", "S"))
    if label == "NP":  # what follows a noun joins its phrase from outside
        return "PP" in children and "NP" not in children
    return (
        label == first and label in ("VP", "PP") and children.isdisjoint(("CC", "CONJP", ",", ":"))
    )


@lru_cache(maxsize=8)
def grammar_for(tags: Collection[str]) -> Grammar:
    """For any other treebank's tags, it says nothing."""
    table = next((_TABLES[tag] for tag in _TABLES if tag in tags), {})
    needs = {label: frozenset(needed.split()) for label, (needed, _) in table.items()}
    bars = {label: frozenset(barred.split()) for label, (_, barred) in table.items()}
    return Grammar(needs, bars, ("VP", "PP", "PRT") if table is _ENGLISH else ())
