"""Short descriptions of phrases, from which the features of the options are made."""

from functools import lru_cache

from sapar_allen.patterns import lazy_re
from sapar_allen.traces.nodes import CLAUSES, VERBS, Gap, Node

ADVERBIAL = frozenset(["ADV", "TMP", "LOC", "MNR", "PRP", "DIR", "EXT", "VOC"])
_FORMS = {"TO": "to", "VBG": "ing", "VBN": "en", "VB": "base"}
_ENDING = lazy_re(r"(?<=\w\w)(?:(?<=(\w))\1)?(?:ing|i?e[ds]|(?<!s)s|[ey])$")
_BE = frozenset("be am is are was were been being 's 're 'm".split())  # noqa: SIM905
_HAVE = frozenset(["have", "has", "had", "having", "'ve", "'d"])
_LONGEST_FRAME = 3


@lru_cache(maxsize=2**14)
def stem(verb: str) -> str:
    """Return what the regular forms of a verb have in common, as `mov` for `moves` and `moved`."""
    if verb in _BE:
        return "be"
    if verb in _HAVE:
        return "have"
    return _ENDING.sub("", verb)


def lowest_verb_phrase(phrase: Node) -> Node:
    """Return the VP of a clause's main verb, below any auxiliaries, or else the phrase itself."""
    while inner := phrase.child("VP"):
        phrase = inner
    return phrase


def verb_stem(phrase: Node) -> str:
    """Return the stem of a phrase's own verb, or else its label."""
    verb = phrase.verb()
    return stem(verb.word) if verb else phrase.label


def form_of(clause: Node) -> str:
    """Say if a clause is `finite`, has another form of verb, or has a predicate with no verb."""
    phrase: Node | None = clause
    while phrase is not None:
        if verb := phrase.verb():
            return _FORMS.get(verb.label, "finite")
        phrase = phrase.child("VP") or phrase.child("S")
    return "verbless"


def is_stranded(phrase: Node) -> bool:
    """Say if a phrase is a preposition with nothing after it."""
    is_phrase = phrase.label == "PP" and bool(phrase.children)
    return is_phrase and phrase.children[-1].label in ("IN", "TO", "RP")


def is_object(node: Node) -> bool:
    """Say if a child of a VP is a noun phrase that is no adverbial."""
    return node.label == "NP" and ADVERBIAL.isdisjoint(node.functions)


def subject_of(clause: Node) -> Node | Gap | None:
    """Return a clause's subject: its gap, the child tagged SBJ, or the NP nearest to its verb."""
    if clause.subject_gap:
        return clause.subject_gap
    nominal = None
    is_past_verb = False
    for child in clause.children:
        if "SBJ" in child.functions:
            return child
        if is_object(child) and not (is_past_verb and nominal):
            nominal = child
        is_past_verb = is_past_verb or child.label == "VP" or child.label in VERBS
    return nominal


def described(node: Node) -> str:
    """Return a child's label with what matters most about it, such as `S:to*` or `PP!`."""
    label = node.label
    if not node.children:
        return "V" if label in VERBS else label
    if label in CLAUSES:
        return f"S:{form_of(node)}{'*' if node.subject_gap else ''}"
    if label == "SBAR":
        first = node.children[0]
        return f"SBAR:{first.word or first.label}"
    if label == "NP":
        return "NP" if is_object(node) else "NP:adverbial"
    return "PP!" if is_stranded(node) else label


def frame_of(phrase: Node) -> str:
    """Return what follows a phrase's verb, less adverbs."""
    verb = phrase.verb()
    after = [child for child in phrase.children if verb is None or child.start > verb.start]
    parts = [described(child) for child in after if child.label not in ("ADVP", "RB")]
    return " ".join(parts[:_LONGEST_FRAME])


def conjuncts_of(phrase: Node) -> list[Node]:
    """Return the like phrases that a phrase joins, or none if it is no coordination."""
    alike = [child for child in phrase.children if child.label == phrase.label]
    return alike if len(alike) > 1 and not phrase.verb() else []


def word_before(node: Node) -> str:
    """Return the last word of the sister before a node, or nothing if it is the first child."""
    sisters = node.parent.children
    place = sisters.index(node) if node is not node.parent else 0
    return sisters[place - 1].last_word().word if place else ""
