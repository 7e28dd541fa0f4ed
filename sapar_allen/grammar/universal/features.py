"""Each word's features in Universal Dependencies, such as `Number=Plur`, from its tag and place."""

from functools import cache, lru_cache

from sapar_allen.grammar.universal.arcs import NO_HEAD, Arcs
from sapar_allen.grammar.universal.rules import Names, named, rows_of

NO_FEATURES = "_"
_WH_TAGS = ("WDT", "WP", "WP$", "WRB")


def features_of(arcs: Arcs) -> list[str]:
    """Return each word's features as CoNLL-U writes them, by `tables/features.txt`."""
    relations_below: list[set[str]] = [set() for _ in arcs.words]
    for head, relation in zip(arcs.heads, arcs.relations, strict=True):
        if head != NO_HEAD:
            relations_below[head].add(relation)
    return [
        _features(word.label, word.word, _place(arcs, word.position, below))
        for word, below in zip(arcs.words, relations_below, strict=True)
    ]


def _place(arcs: Arcs, word: int, below: set[str]) -> str:
    """Return which of the table's places a word has, given the relations of its dependents."""
    tag, relation = arcs.words[word].label, arcs.relations[word]
    if "fixed" in below:
        return f"fixed-{relation}"
    if tag in _WH_TAGS:
        clauses = (arcs.relations[above] for above in arcs.ancestors(word))
        return "relative" if any(clause.endswith(":relcl") for clause in clauses) else ""
    if tag == "VBN" and ("aux:pass" in below or relation == "acl"):
        return "passive"
    if tag == "VBG" and "aux" in below:
        return "progressive"
    if tag == "VB" and relation == "root" and below.isdisjoint(("nsubj", "aux", "mark")):
        return "command"
    return "subject" if relation.startswith("nsubj") else ""


@lru_cache(maxsize=2**14)
def _features(tag: str, word: str, place: str) -> str:
    """Return the features of all the rows that fit, in the alphabet's order."""
    found: dict[str, str] = {}
    for features, words, wanted_place in _rows(tag):
        if wanted_place in ("*", place) and not words.isdisjoint(("*", word)):
            for feature in features:
                found.setdefault(feature.partition("=")[0], feature)
    return "|".join(sorted(found.values(), key=str.lower)) or NO_FEATURES


@cache
def _rows(tag: str) -> list[tuple[list[str], Names, str]]:
    """Return the rows for a Penn tag: their features, and the words and place that they need."""
    return [
        (features.split("|"), named(words), place)
        for features, tags, words, place in rows_of("features")
        if not named(tags).isdisjoint(("*", tag))
    ]
