"""Read a file's trees as they are written, with nothing cleaned and nothing repaired."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import tee
from pathlib import Path
from typing import Any, NamedTuple

from sapar_allen.errors import InputError
from sapar_allen.files.lines import place
from sapar_allen.patterns import lazy_re
from sapar_allen.trees.chunks import split_chunks
from sapar_allen.trees.foreign import checked_lines, refuse_discontinuous
from sapar_allen.trees.heads import load_head_rules
from sapar_allen.trees.notation import read_brackets
from sapar_allen.trees.tree import Tree

NO_PARSE = "a record of a sentence that had no parse"
UNTAGGED_WORD = "a word is not alone in a leaf, as in (TAG word)"

_NO_BREAK_BETWEEN_NODES = lazy_re(r"(?:^|(?<=\)))[ \t\xa0]+|(?<![ \t\xa0])[ \t\xa0]+(?=\(|\s*$)")


class Typed(NamedTuple):
    """A sentence as it was typed, and its words with no escapes. Each is a cut of the text."""

    text: str
    words: Sequence[str]

    def starts(self) -> list[int]:
        """Return where each word starts in the text."""
        starts, position = [], 0
        for word in self.words:
            starts.append(self.text.index(word, position))
            position = starts[-1] + len(word)
        return starts


class Entry(NamedTuple):
    """One place in a file where a tree stands or should stand.

    Attributes:
        file: The file's path, or what messages call the input.
        line: Where the tree begins, from 1. It is 0 for a problem of the whole file.
        tree: The tree, or None if there is none.
        problem: Why there is no tree.
        malformed: Whether that is a fault in the file, as opposed to a tree left out by design.
        record: The saved record that held the tree, if one did.
        typed: The sentence as it was typed, if the treebank has that.
        traced: The tree with its empty elements, if they are set aside to be scored.
    """

    file: str | Path
    line: int
    tree: Tree | None
    problem: str = ""
    malformed: bool = False
    record: Mapping[str, Any] | None = None
    typed: Typed | None = None
    traced: Tree | None = None

    @property
    def where(self) -> str:
        """The file and line, as a message gives them."""
        return place(self.file, self.line)

    @property
    def message(self) -> str:
        """The problem, with its place before it. That of a whole file already names the file."""
        return f"{self.where}: {self.problem}" if self.line else self.problem


def raw_entries(
    file: str | Path, lines: Iterable[str], *, loose_lines: bool = False, bare_words: bool = False
) -> Iterator[Entry]:
    """Yield each tree of a file's lines, or why there is none.

    Args:
        file: What messages call the lines.
        lines: Trees in round brackets, or the records that `sapar parse` saved.
        loose_lines: Reads the ATB's layout: whole trees on each line, and at times a surplus `)`.
        bare_words: Lets a phrase hold words with no tags.
    """
    lines, ahead = tee(lines)
    is_json = holds_records(ahead)
    del ahead  # or it would keep every line
    if is_json:
        yield from _saved_entries(file, lines)
        return
    lines = map(_plain_spaces, checked_lines(file, lines))
    for chunk in split_chunks(lines, one_a_line=loose_lines):
        try:
            has_surplus = loose_lines and not chunk.wrapped
            trees = parse_trees(chunk.text, allow_surplus=has_surplus, bare_words=bare_words)
        except InputError as error:
            yield Entry(file, chunk.line, None, str(error), malformed=True)
        else:
            for tree in trees:
                refuse_discontinuous(tree, file, chunk.line)
                yield Entry(file, chunk.line, tree)


def holds_records(lines: Iterable[str]) -> bool:
    """Say if a file's lines are JSON records and not brackets, by the first that is not blank."""
    return next(filter(str.strip, lines), "").lstrip().startswith("{")


def _saved_entries(file: str | Path, lines: Iterable[str]) -> Iterator[Entry]:
    """Yield the tree of each record that `sapar parse` wrote. One with an `error` has none."""
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
            if "trees" not in record and "error" in record:
                yield Entry(file, number, None, NO_PARSE)
                continue
            (tree,) = parse_trees(record["trees"])
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            problem = "this is JSON, but no record with `trees`, as `sapar parse` writes them"
            yield Entry(file, number, None, problem, malformed=True)
        else:
            yield Entry(file, number, tree, record=record)


def _plain_spaces(line: str) -> str:
    """Turn no-break spaces between nodes into plain ones. One within a leaf is part of the word."""
    if "\xa0" not in line:
        return line
    return _NO_BREAK_BETWEEN_NODES.sub(lambda spaces: " " * len(spaces[0]), line)


def parse_trees(text: str, *, allow_surplus: bool = False, bare_words: bool = False) -> list[Tree]:
    """Return the trees in a text, or raise an `InputError` that says what is wrong.

    Args:
        text: Any number of trees in round brackets.
        allow_surplus: Lets closing brackets trail the last tree.
        bare_words: Lets a phrase hold words with no tags. A tag still holds only one.
    """
    holds_bare_words = _is_phrase if bare_words else _is_never
    found = read_brackets(text, holds_bare_words=holds_bare_words, allow_surplus=allow_surplus)
    return list(map(Tree.from_parts, found))


def _is_never(label: str) -> bool:
    """Say that no label may hold bare words."""
    return False


def _is_phrase(label: str) -> bool:
    """Say if a label is a phrase's, as any is that is not empty and no English POS tag."""
    return bool(label) and label not in load_head_rules("english").tags
