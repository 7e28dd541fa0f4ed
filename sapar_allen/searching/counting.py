"""Count what a search finds: `sapar_allen.frequencies`, and what is typical of two corpora."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from sapar_allen.errors import InputError
from sapar_allen.failures import Failures
from sapar_allen.files.tables import Row
from sapar_allen.inputs.trees import Document, Trees
from sapar_allen.searching.documents import Search
from sapar_allen.searching.match import Match
from sapar_allen.searching.pattern import Pattern
from sapar_allen.trees.empty import EMPTY_TAG
from sapar_allen.trees.escapes import unescaped

UNITS = ("words", "lemmas", "labels", "productions")
OF_ONE_CORPUS = ("value", "count", "per_million")
OF_TWO_CORPORA = (*OF_ONE_CORPUS, "other_count", "other_per_million", "log_likelihood")


class Tally(NamedTuple):
    """How often each value was found in a corpus, and how many words that corpus has."""

    counts: Counter[str]
    words: int


def frequencies(
    pattern: str,
    trees: Trees,
    *,
    of: str = "words",
    node: str | None = None,
    against: Trees | None = None,
    construction: bool = False,
    traces: bool = False,
    reader: str | None = None,
    encoding: str | None = None,
) -> list[Row]:
    """Count the different matches of a pattern, and return a row for each, the commonest first.

    A row has the `value`, its `count`, and that count `per_million` words. The other arguments are
    those of `search`.

    Args:
        pattern: A pattern in Tregex's language.
        trees: A file or a folder, a string of bracketed trees, or else trees or results.
        of: What is counted of a match: its `words` in lower case, its `lemmas`, its `labels`, or
            its `productions`, such as `NP -> DT NN`.
        node: The name of a node in the pattern, which is counted in the place of the whole match.
        against: A second corpus. The rows then have `other_count`, `other_per_million` and
            `log_likelihood` too. They run from what is most typical of `trees`, where that is
            highest, to what is most typical of `against`, where it is lowest.
    """
    search = Search(pattern, construction, traces, reader, encoding)
    check_counted(search.pattern, of, node)
    failures = Failures()
    corpora = [trees] if against is None else [trees, against]
    tallies = [tally(search.pattern, search.documents(one, failures), of, node) for one in corpora]
    failures.raise_if_any()
    return frequency_rows(*tallies)


def check_counted(pattern: Pattern, unit: str, node: str | None) -> None:
    """Raise an `InputError` if there is no such unit to count, or no such node in the pattern."""
    if unit not in UNITS:
        raise InputError(f"{unit!r} is none of {', '.join(UNITS)}")
    if node is not None and node not in pattern.names:
        raise InputError(f"the pattern has no node called {node}")


def tally(pattern: Pattern, documents: Iterable[Document], unit: str, node: str | None) -> Tally:
    """Count the values of a pattern's matches, and the words, which punctuation is not among."""
    counts: Counter[str] = Counter()
    words = 0
    for document in documents:
        for number, subject in enumerate(document.trees, start=1):
            if subject is None:
                continue
            leaves = zip(subject.tree.words, subject.tree.tags, strict=True)
            words += sum(_is_a_word(word) for word, tag in leaves if tag != EMPTY_TAG)
            for match in pattern.find(subject, document.file, number):
                if counted := match.named.get(node) if node else match:
                    counts[_value(counted, unit)] += 1
    return Tally(counts, words)


def _is_a_word(leaf: str) -> bool:
    return leaf.isalnum() or any(map(str.isalnum, unescaped(leaf)))


def _value(match: Match, unit: str) -> str:
    if unit == "words":
        return " ".join(match.plain_text.lower().split())
    if unit == "lemmas":
        return " ".join(match.lemmas)
    return match.production if unit == "productions" else match.plain_label


def frequency_rows(first: Tally, second: Tally | None = None) -> list[Row]:
    """Return a row for each value: the commonest first, or with two corpora the most typical."""
    rows: list[Row] = []
    for value in sorted(first.counts | (second.counts if second else Counter())):
        cells: list[object] = [value, *_with_rate(first, value)]
        if second:
            cells += [*_with_rate(second, value), _log_likelihood(first, second, value)]
        rows.append(dict(zip(OF_TWO_CORPORA, cells, strict=False)))
    return sorted(rows, key=lambda row: -row["log_likelihood" if second else "count"])


def _with_rate(corpus: Tally, value: str) -> tuple[int, float]:
    return corpus.counts[value], 1e6 * corpus.counts[value] / max(1, corpus.words)


def _log_likelihood(first: Tally, second: Tally, value: str) -> float:
    """Return G² as Rayson and Garside (2000) have it. It is negative if `second` has more."""
    rate = (first.counts[value] + second.counts[value]) / max(1, first.words + second.words)
    total = 0.0
    for counts, words in (first, second):
        if counts[value]:
            total += 2 * counts[value] * math.log(counts[value] / (rate * max(1, words)))
    is_typical_of_first = _with_rate(first, value)[1] >= _with_rate(second, value)[1]
    return total if is_typical_of_first else -total
