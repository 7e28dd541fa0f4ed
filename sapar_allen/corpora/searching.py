"""Search treebanks, or trees in memory: `sapar_allen.search`."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from sapar_allen.corpora.datapath import DataPath
from sapar_allen.corpora.reading import treebank_for
from sapar_allen.corpora.treebank import Treebank
from sapar_allen.errors import InputError, PatternError
from sapar_allen.failures import Failures
from sapar_allen.files.lines import place, read_lines
from sapar_allen.trees.heads import HeadRules, load_head_rules
from sapar_allen.trees.search.pattern import Match, Pattern
from sapar_allen.trees.syntax import Trees, bracket_lines
from sapar_allen.trees.tree import Tree

_MOST_BAD_AT_FIRST = 20  # trees, after which a file is taken for no treebank


class Subject(NamedTuple):
    """A tree to search."""

    tree: Tree
    is_parsed: bool = False  # a model gave it, so NP finds NP-SBJ


class Document(NamedTuple):
    file: str
    trees: Iterable[Subject | None]  # None keeps the number of a sentence that has no tree


def search(
    pattern: str,
    trees: Trees,
    *,
    reader: str | None = None,
    encoding: str | None = None,
    traces: bool = False,
    head_rules: str | None = None,
) -> Iterator[Match]:
    """Yield what a Tregex pattern finds at a data path, or in trees, results or strings.

    If some of a path's trees cannot be read, an `InputError` follows the last match.
    """
    compiled = Pattern(pattern, load_head_rules(head_rules) if head_rules else None)
    path = os.fspath(trees) if isinstance(trees, (str, os.PathLike)) else ""
    treebank = treebank_for(path, reader=reader, encoding=encoding)
    treebank.function_tags, treebank.traces = True, traces
    if isinstance(trees, (str, os.PathLike)):
        return _matches_at(compiled, path, treebank)
    return matches_in(compiled, [Document("", _one_each(trees, treebank))])


def matches_in(pattern: Pattern, documents: Iterable[Document]) -> Iterator[Match]:
    for file, subjects in documents:
        for number, subject in enumerate(subjects, start=1):
            if subject:
                yield from pattern.find(subject.tree, file, number, is_parsed=subject.is_parsed)


def counts_in(
    patterns: Mapping[str, Pattern], documents: Iterable[Document], failures: Failures
) -> Iterator[tuple[str, Sequence[int | None]]]:
    """Yield each file, with how often each pattern is found in it.

    `failures` is where the documents report to. A file that was not read whole has no counts.
    """
    for file, subjects in documents:
        counts, before = [0] * len(patterns), failures.count
        for number, subject in enumerate(subjects, start=1):
            if subject is None:
                continue
            for column, pattern in enumerate(patterns.values()):
                found = pattern.find(subject.tree, file, number, is_parsed=subject.is_parsed)
                counts[column] += len(found)
        yield file, counts if failures.count == before else [None] * len(patterns)


def documents_at(data_path: str, treebank: Treebank, failures: Failures) -> Iterator[Document]:
    """A bad tree or file is reported, and the rest are searched."""
    try:
        path = DataPath.parse(data_path)
        files = treebank.some_files(path)
    except InputError as error:
        yield Document(data_path, _reported(error, failures))
        return
    for file in files:
        yield Document(str(file), _trees_of(file, path.split, treebank, failures))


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


def _matches_at(pattern: Pattern, data_path: str, treebank: Treebank) -> Iterator[Match]:
    treebank.some_files(DataPath.parse(data_path))  # a wrong path is an error of its own
    failures = Failures()
    yield from matches_in(pattern, documents_at(data_path, treebank, failures))
    failures.raise_if_any()


def _trees_of(
    file: Path, split: str, treebank: Treebank, failures: Failures
) -> Iterator[Subject | None]:
    trees = bad = 0
    try:
        for entry in treebank.entries_in(file, treebank.lines(file, split), split):
            if entry.malformed:
                failures.add(f"{entry.where}: {entry.problem}")
            if entry.tree or entry.malformed:
                yield Subject(entry.tree) if entry.tree else None
            trees, bad = trees + bool(entry.tree), bad + entry.malformed
            if bad == _MOST_BAD_AT_FIRST and not trees:
                break
    except InputError as error:
        failures.add(str(error))
    if bad and not trees:
        failures.add(
            f"{file} has no trees that are written in brackets alone. "
            "To search plain text, give a model: --model en_fast"
        )


def _reported(error: InputError, failures: Failures) -> Iterator[Subject]:
    """The report is made when the trees are asked for, as a file's own are."""
    failures.add(str(error))
    yield from ()


def _one_each(trees: Iterable[object], treebank: Treebank) -> Iterator[Subject | None]:
    for number, tree in enumerate(trees, start=1):
        entry = next(treebank.entries_in("", bracket_lines([tree])), None)
        if entry and entry.malformed:
            raise InputError(f"tree {number}: {entry.problem}")
        is_result = hasattr(tree, "flat_tree")
        yield Subject(entry.tree, is_parsed=is_result) if entry and entry.tree else None
