"""Search treebanks, or trees in memory: `sapar_allen.search`."""

import logging
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from sapar_allen.corpora.datapath import DataPath
from sapar_allen.corpora.reading import treebank_for
from sapar_allen.corpora.treebank import Treebank
from sapar_allen.errors import InputError, PatternError
from sapar_allen.textfile import place, read_lines
from sapar_allen.trees.heads import HeadRules, load_head_rules
from sapar_allen.trees.search.pattern import Match, Pattern
from sapar_allen.trees.syntax import Trees, bracket_lines
from sapar_allen.trees.tree import Tree

logger = logging.getLogger(__name__)


class Document(NamedTuple):
    file: str
    trees: Iterable[Tree | None]  # None keeps the number of a sentence that has no tree


def search(
    pattern: str,
    trees: Trees,
    *,
    reader: str | None = None,
    encoding: str | None = None,
    traces: bool = False,
    head_rules: str | None = None,
) -> Iterator[Match]:
    """Yield what a Tregex pattern finds at a data path, or in trees, results or strings."""
    compiled = Pattern(pattern, load_head_rules(head_rules) if head_rules else None)
    path = os.fspath(trees) if isinstance(trees, (str, os.PathLike)) else ""
    treebank = treebank_for(path, reader=reader, encoding=encoding)
    treebank.function_tags, treebank.traces = True, traces
    if isinstance(trees, (str, os.PathLike)):
        return matches_in(compiled, documents_at(path, treebank))
    return matches_in(compiled, [Document("", _one_each(trees, treebank))])


def matches_in(pattern: Pattern, documents: Iterable[Document]) -> Iterator[Match]:
    for file, trees in documents:
        for number, tree in enumerate(trees, start=1):
            yield from pattern.find(tree, file, number) if tree else ()


def counts_in(
    patterns: Mapping[str, Pattern], documents: Iterable[Document]
) -> Iterator[tuple[str, list[int]]]:
    """Yield each file, with how often each pattern is found in it."""
    for file, trees in documents:
        counts = [0] * len(patterns)
        for tree in filter(None, trees):
            for column, pattern in enumerate(patterns.values()):
                counts[column] += len(pattern.find(tree))
        yield file, counts


def documents_at(data_path: str, treebank: Treebank) -> Iterator[Document]:
    """A bad tree is reported, and the rest are searched."""
    path = DataPath.parse(data_path)
    for file in treebank.some_files(path):
        yield Document(str(file), _trees_of(file, path.split, treebank))


def read_patterns(path: str, head_rules: HeadRules | None) -> dict[str, Pattern]:
    """Each line has a name, white space, and a pattern. A line that starts with # is a comment."""
    patterns = {}
    for number, line in enumerate(read_lines(path), start=1):
        name, *text = line.split(maxsplit=1) or ["#"]
        try:
            if name in patterns or not (text or name.startswith("#")):
                raise PatternError("write a new name, a space, and then the pattern")
            if not name.startswith("#"):
                patterns[name] = Pattern(text[0].strip(), head_rules)
        except PatternError as error:
            raise PatternError(f"{place(path, number)}: {error}") from None
    if not patterns:
        raise InputError(f"{path} has no patterns")
    return patterns


def _trees_of(file: Path, split: str, treebank: Treebank) -> Iterator[Tree | None]:
    trees = bad = 0
    for entry in treebank.entries_in(file, treebank.lines(file, split), split):
        if entry.malformed:
            logger.warning("%s: %s", entry.where, entry.problem)
        if entry.tree or entry.malformed:
            yield entry.tree
        trees, bad = trees + bool(entry.tree), bad + entry.malformed
        if bad == 20 and not trees:
            break
    if bad and not trees:
        raise InputError(
            f"{file} has no trees that are written in brackets alone. "
            "To search plain text, give a model: --model en_fast"
        )


def _one_each(trees: Iterable[object], treebank: Treebank) -> Iterator[Tree | None]:
    for number, line in enumerate(bracket_lines(trees), start=1):
        entry = next(treebank.entries_in("", [line]), None)
        if entry and entry.malformed:
            raise InputError(f"tree {number}: {entry.problem}")
        yield entry.tree if entry else None
