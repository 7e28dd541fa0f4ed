"""Decide which predicted tree goes with which gold tree.

EVALB pairs lines. Users also bring trees on several lines, several trees on a line, and blank lines
that may or may not stand for a sentence. So try each reading that accounts for every tree.
"""

from collections.abc import Iterator
from itertools import groupby

from sapar_allen.errors import InputError
from sapar_allen.process import option_name
from sapar_allen.trees.syntax import Entry
from sapar_allen.trees.tree import Bracket, Tree

Pairs = list[tuple[Entry, Entry | None]]


def paired(gold: list[Entry], predicted: list[Entry], predicted_lines: int) -> Pairs:
    """Return the reading under which the most pairs have the same words."""
    readings = list(_readings(gold, predicted, predicted_lines))
    if readings:
        return max(readings, key=lambda pairs: sum(_words(a) == _words(b) for a, b in pairs if b))
    pairs = zip(gold, predicted, strict=False)
    places = [f"; they part at {a.where} and {b.where}" for a, b in pairs if _words(a) != _words(b)]
    raise InputError(
        f"{len(gold)} gold trees but {len(predicted)} predicted ones{''.join(places[:1])}. "
        "For a sentence with no parse, leave a blank line or write (()). "
        f"If the parser found its own sentences, use {option_name('align')}"
    )


def _readings(gold: list[Entry], predicted: list[Entry], predicted_lines: int) -> Iterator[Pairs]:
    by_line = {entry.line: entry for entry in _one_a_line(predicted)}
    readable = [entry for entry in gold if entry.tree is not None]  # as `sapar trees` prints them
    for sentences in (gold, readable, _one_a_line(gold)):
        if len(sentences) == len(predicted):
            yield list(zip(sentences, predicted, strict=True))
        # With blank lines for gaps, prediction k is on line k, or on its gold tree's line.
        for lines in (list(range(1, len(sentences) + 1)), [entry.line for entry in sentences]):
            fits = lines == sorted(set(lines)) and by_line.keys() <= set(lines)
            if fits and max(lines, default=0) <= predicted_lines:
                yield list(zip(sentences, map(by_line.get, lines), strict=True))


def _one_a_line(entries: list[Entry]) -> list[Entry]:
    """Join the trees that share a line into one sentence, as EVALB does."""
    joined = []
    for _, group in groupby(entries, key=lambda entry: (entry.file, entry.line)):
        first, *others = group
        trees = [entry.tree for entry in (first, *others) if entry.tree is not None]
        if len(trees) > 1:
            words: list[str] = []
            brackets = []
            for tree in trees:
                shift = len(words)
                brackets += [
                    Bracket(label, start + shift, end + shift)
                    for label, start, end in tree.brackets
                ]
                words += tree.words
            tags = tuple(tag for tree in trees for tag in tree.tags)
            first = first._replace(tree=Tree(tuple(words), tags, tuple(brackets)))
        joined.append(first)
    return joined


def _words(entry: Entry) -> list[str]:
    leaves = zip(entry.tree.words, entry.tree.tags, strict=True) if entry.tree else ()
    return [word for word, tag in leaves if tag != "-NONE-"]
