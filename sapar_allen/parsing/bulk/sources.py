"""The inputs of one run: files and folders, as one stream of records."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from sapar_allen.corpora.datapath import DataPath, files_below, prefer_suffixes
from sapar_allen.corpora.treebank import Treebank
from sapar_allen.errors import InputError
from sapar_allen.parsing.bulk.tables import read_table
from sapar_allen.parsing.inputs import read_input, read_with_tags
from sapar_allen.parsing.records import Record
from sapar_allen.text.words import load_segmenter
from sapar_allen.textfile import STANDARD_INPUT

logger = logging.getLogger(__name__)

_SUFFIXES = {"csv": (".csv", ".tsv"), "jsonl": (".jsonl", ".ndjson", ".json")}
_TEXT_SUFFIXES = (".txt", ".text", ".md", "")
_OFFICE_SUFFIXES = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".xls", ".xlsx", ".ods")


def format_of(paths: list[str], text_column: str | None) -> str:
    """Say what format to take where the user names none."""
    suffixes = {suffix for path in paths for suffix in _suffixes_at(Path(path))}
    tables = suffixes.intersection(_SUFFIXES["csv"])
    if text_column:
        return "jsonl" if suffixes.intersection(_SUFFIXES["jsonl"]) and not tables else "csv"
    if tables and tables != suffixes:
        raise InputError("some of the input is CSV and some is not. Give --input-format")
    return "csv" if tables else "lines"


@dataclass
class Sources:
    paths: list[str]
    input_format: str
    treebank: Treebank  # gives the encoding of every format
    text_column: str | None = None
    segmenter: str | None = None
    tag_file: str | None = None  # predicted POS tags, for one treebank
    unread: list[str] = field(default_factory=list, repr=False)  # the files that failed, so far

    @property
    def is_table(self) -> bool:
        return self.input_format == "csv" or self.text_column is not None

    @cached_property
    def files(self) -> list[Path]:
        """All that will be read. Standard input is `-`."""
        files = [file for _, own in self._parts for file in own]
        return [*files, Path(self.tag_file)] if self.tag_file else files

    def check_apart(self, output: Path) -> None:
        """Refuse an output that the next run would take for an input."""
        for path in self.paths:
            if self.input_format == "trees":
                if self._exists(path):
                    self.treebank.sources(path, output)
            elif Path(path).is_dir() and output.resolve().is_relative_to(Path(path).resolve()):
                raise InputError(f"{output} would be read as a part of {path}. Write it elsewhere")

    def records(self) -> Iterator[Record]:
        """Among several files, one that cannot be read gives one error record."""
        is_one = len(self.paths) == 1 and not Path(self.paths[0]).is_dir()
        for path, _ in self._parts:
            try:
                for record in self._read(path):
                    yield record if is_one else record._replace(kept={"file": path, **record.kept})
            except InputError as error:
                if is_one:
                    raise
                self.unread.append(path)
                yield Record({}, "", str(error), kept={"file": path})

    @cached_property
    def _parts(self) -> list[tuple[str, list[Path]]]:
        """Each path that is read in one go, with its files."""
        parts = []
        for path in self.paths:
            if not self._exists(path):
                parts.append((path, [Path(path)]))
            elif self.input_format == "trees":
                data = DataPath.parse(path)
                files = self.treebank.some_files(data)
                parts += (
                    [(path, files)]
                    if data.split or self.tag_file or len(files) == 1
                    else _each(files)
                )
            else:
                location = DataPath.parse(path).location
                parts += (
                    _each(self._documents(location)) if location.is_dir() else [(path, [location])]
                )
        if not parts or not any(map(self._exists, self.paths)):
            DataPath.parse(self.paths[0])  # says what is missing
            raise InputError(f"{self.paths[0]}: there are no files in it")
        return parts

    def _documents(self, folder: Path) -> list[Path]:
        wanted = _SUFFIXES.get(self.input_format, _TEXT_SUFFIXES)
        return prefer_suffixes(files_below(folder), lambda file: _suffix(file) in wanted)

    def _exists(self, path: str) -> bool:
        try:
            DataPath.parse(path)
        except InputError:
            return False
        return True

    def _read(self, path: str) -> Iterator[Record]:
        if _suffix(Path(path)) in _OFFICE_SUFFIXES:
            raise InputError(f"{path} is not plain text. Save it as text or CSV, in UTF-8")
        if self.tag_file:
            return read_with_tags(path, self.treebank, self.tag_file)
        segmenter = load_segmenter(self.segmenter) if self.segmenter else None
        if self.is_table:
            encoding = self.treebank.encoding
            return read_table(path, self.input_format, self.text_column, encoding, segmenter)
        return read_input(path, self.input_format, self.treebank, segmenter)

    def may_pause(self) -> bool:
        """Say if any input is a pipe or a terminal, whose writer may be waiting for an answer."""
        return any(
            not Path("/dev/stdin" if str(x) == STANDARD_INPUT else x).is_file() for x in self.files
        )


def _each(files: list[Path]) -> list[tuple[str, list[Path]]]:
    return [(str(file), [file]) for file in files]


def _suffixes_at(path: Path) -> set[str]:
    """In a folder, plain text wins over tables, and those over all else."""
    if not path.is_dir():
        return {_suffix(path)}
    found = set(map(_suffix, files_below(path)))
    return found & {".txt", ".text"} or found.intersection(_SUFFIXES["csv"]) or found


def _suffix(file: Path) -> str:
    return Path(file.name.lower().removesuffix(".gz")).suffix
