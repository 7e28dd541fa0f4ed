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
    """Return each gold entry with its predicted one, or with None if it has no parse.

    Of the readings that account for every tree, the one under which the most pairs have the same
    words wins. If there is none, an `InputError` says where the two sides part.

    Args:
        gold: The gold entries, in order.
        predicted: The predicted entries, in order.
        predicted_lines: How many lines held them, blank ones too.
    """
    readings = list(_readings(gold, predicted, predicted_lines))
    if readings:
        return max(readings, key=_count_with_same_words)
    parting = ""
    for gold_entry, entry in zip(gold, predicted, strict=False):
        if _words(gold_entry) != _words(entry):
            parting = f"; they part at {gold_entry.where} and {entry.where}"
            break
    raise InputError(
        f"{len(gold)} gold trees but {len(predicted)} predicted ones{parting}. "
        "For a sentence with no parse, leave a blank line or write (()). "
        f"If the parser found its own sentences, use {option_name('align')}"
    )


def _readings(gold: list[Entry], predicted: list[Entry], predicted_lines: int) -> Iterator[Pairs]:
    """Yield each way to pair the two sides that leaves no predicted tree over."""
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


def _count_with_same_words(pairs: Pairs) -> int:
    return sum(_words(gold) == _words(predicted) for gold, predicted in pairs if predicted)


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
    """Return an entry's words without empty elements, or none if it has no tree."""
    if entry.tree is None:
        return []
    leaves = zip(entry.tree.words, entry.tree.tags, strict=True)
    return [word for word, tag in leaves if tag != "-NONE-"]
