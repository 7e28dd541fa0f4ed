"""OntoNotes as the CoNLL-2012 shared task has it: a word a line, with a piece of its tree."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from sapar_allen.corpora.datapath import DataPath, corpus_files, named_part
from sapar_allen.corpora.treebank import Treebank
from sapar_allen.errors import InputError
from sapar_allen.files.lines import place
from sapar_allen.patterns import lazy_re
from sapar_allen.trees.escapes import leaf_text
from sapar_allen.trees.syntax import Entry
from sapar_allen.trees.tree import Tree

_FILE = lazy_re(r".*[._]conll")
_WORD, _TAG, _PIECE = 3, 4, 5  # the columns, from 0


@dataclass
class Conll2012(Treebank):
    """Reads the trees out of CoNLL-2012's columns, in which a blank line ends each sentence."""

    file_name = _FILE

    def files(self, path: DataPath) -> list[Path]:
        """Return a split's files, with gold trees if there are any. `dev` finds `development`."""
        if not path.location.is_dir():
            return [path.location]
        found = [file for _, file in corpus_files(path.location, _FILE)]
        # A release has each document twice: with its gold tree, and with a parser's.
        found = [file for file in found if "gold_conll" in file.name] or found
        if not path.split:
            return found
        part = named_part(found, path)
        if not part and path.split == "dev":
            return named_part(found, path._replace(split="development"))
        return part

    def entries_in(
        self, file: str | Path, lines: Iterable[str], split: str = ""
    ) -> Iterator[Entry]:
        """Yield an entry for each run of lines that have words."""
        rows = ((number, line.split()) for number, line in enumerate(lines, start=1))
        for is_sentence, group in groupby(rows, key=lambda row: _has_a_word(row[1])):
            if is_sentence:
                yield from self._sentence(file, list(group), split)

    def reason_to_skip(self, raw: Tree) -> str | None:
        """Skip a sentence that has only a placeholder for its tree."""
        is_unparsed = set(raw.tags) == {"XX"} or any(
            bracket.label == "NOPARSE" for bracket in raw.brackets
        )
        return "text that was not parsed" if is_unparsed else None

    def _sentence(
        self, file: str | Path, rows: list[tuple[int, list[str]]], split: str
    ) -> Iterator[Entry]:
        """Yield the entry of one sentence, given each line's number and columns."""
        parts = []
        for number, columns in rows:
            if len(columns) <= _PIECE or columns[_PIECE].count("*") != 1:
                problem = "the sixth column must be a piece of a tree, such as (NP*"
                yield Entry(file, number, None, problem, malformed=True)
                return
            if columns[_WORD] == "[WORD]":
                raise InputError(f"{place(file, number)}: this is a skeleton file, with no words")
            leaf = f" ({leaf_text(columns[_TAG])} {leaf_text(columns[_WORD])})"
            parts.append(columns[_PIECE].replace("*", leaf))
        for entry in super().entries_in(file, ["".join(parts)], split):
            yield entry._replace(line=rows[0][0])


def _has_a_word(columns: list[str]) -> bool:
    return bool(columns) and not columns[0].startswith("#")
