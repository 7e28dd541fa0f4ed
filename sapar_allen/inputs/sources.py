"""The inputs of one run: files and folders, as one stream of sentences. Every command reads so."""

import os
import stat
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from sapar_allen.corpora.datapath import DataPath, files_below, prefer_suffixes
from sapar_allen.corpora.tagfile import GOLD
from sapar_allen.corpora.treebank import Treebank
from sapar_allen.documents.sieve import Sieve
from sapar_allen.errors import InputError
from sapar_allen.files.lines import STANDARD_INPUT
from sapar_allen.inputs.formats import (
    TABLES,
    check_readable,
    format_among,
    format_of,
    has_documents,
    is_plain,
    is_read_with,
)
from sapar_allen.inputs.items import Input, Item, Refusal, with_source
from sapar_allen.inputs.prose import report_left_out
from sapar_allen.inputs.readers import read_input, read_with_tags
from sapar_allen.inputs.tables import read_table
from sapar_allen.process import option_name
from sapar_allen.text.running import SAMPLE_LINES, is_running_text
from sapar_allen.text.words import Segmenter


class _Part(NamedTuple):
    """What is read in one go: a file, or a treebank's split."""

    path: str
    input_format: str
    files: list[Path]


@dataclass
class Sources:
    """The files and folders that one run reads, and how it reads them."""

    paths: list[str]
    input_format: str | None  # None leaves it to each path's suffix
    treebank: Treebank  # gives the encoding of every format
    text_column: str | None = None
    segmenter: Segmenter | None = field(default=None, repr=False)
    tag_file: str | None = None  # predicted POS tags, for one treebank
    plain_format: str = field(default="lines", repr=False)  # where the suffix names none
    whole_page: bool = field(default=False, repr=False)  # and not only a web page's article

    @property
    def formats(self) -> set[str]:
        """The input formats of all that will be read."""
        return {part.input_format for part in self._parts}

    @property
    def has_table(self) -> bool:
        """Whether any input is a table with a column of text."""
        return not self.formats.isdisjoint(TABLES) or self.text_column is not None

    @cached_property
    def files(self) -> list[Path]:
        """All that will be read. Standard input is `-`."""
        files = [file for part in self._parts for file in part.files]
        return files if self.tag_file in (None, GOLD) else [*files, Path(self.tag_file or "")]

    def check_apart(self, output: Path) -> None:
        """Refuse an output that the next run would take for an input."""
        for path in filter(_exists, self.paths):
            if self._format_at(path) == "trees":
                self.treebank.sources(path, output)
            elif Path(path).is_dir() and output.resolve().is_relative_to(Path(path).resolve()):
                raise InputError(f"{output} would be read as a part of {path}. Write it elsewhere")

    def items(self, *, answers_at_once: bool = False) -> Iterator[Item]:
        """Yield the sentences of all the inputs. Of several, one that fails gives one refusal.

        With `answers_at_once`, a pipe is not read ahead, and the caller checks its first lines.
        """
        is_one = len(self.paths) == 1 and not Path(self.paths[0]).is_dir()
        self._check_files()
        sieve = Sieve(whole_page=self.whole_page)
        for part in self._parts:
            is_file = _is_file(part.path)
            read = self._read if is_one else self._read_or_failed
            items = read(part, sieve, reads_ahead=is_file or not answers_at_once)
            if not (answers_at_once or is_file):
                items = self._checked(part, items)
            if is_one:
                yield from items
                continue
            for item in items:
                yield with_source(item, replace(item.sentence.source, input_path=part.path))
        report_left_out(sieve)

    def by_file(self) -> Iterator[tuple[str, Iterator[Item]]]:
        """Yield each path with its sentences. One that cannot be read gives one refusal."""
        self._check_files()
        sieve = Sieve(whole_page=self.whole_page)
        for part in self._parts:
            yield part.path, self._read_or_failed(part, sieve)
        report_left_out(sieve)

    def refuse_running_text(self, first: Sequence[Item]) -> None:
        """Raise an error if the first lines are running text, and nobody has asked for `lines`."""
        is_by_default = self.input_format is None and "lines" in self.formats
        if not (is_by_default and first) or first[0].sentence.in_document:
            return
        readable = (item for item in first[:SAMPLE_LINES] if isinstance(item, Input))
        if is_running_text([item.sentence.text or "" for item in readable], self.segmenter):
            problem = (
                "this is running text, not a sentence on each line. "
                f"Give {option_name('input_format', 'text')} to split it into sentences, "
                f"or {option_name('input_format', 'lines')} to parse each line as it stands"
            )
            raise InputError(first[0].sentence.source.message(problem))

    def may_pause(self) -> bool:
        """Say if any input is a pipe or a terminal, whose writer may be waiting for an answer."""
        return any(map(_is_stream, filter(_exists, self.files)))

    def _check_files(self) -> None:
        """Meet running text in any file before the first gives output."""
        for part in self._parts if self.input_format is None else ():
            if part.input_format == "lines" and _is_file(part.path):
                self._checked(part, self._read_or_failed(part, Sieve()))

    def _checked(self, part: _Part, items: Iterator[Item]) -> Iterator[Item]:
        """Return the same items, once the first are known not to be running text."""
        first = list(islice(items, SAMPLE_LINES if part.input_format == "lines" else 0))
        self.refuse_running_text(first)
        return chain(first, items)

    @cached_property
    def _parts(self) -> list[_Part]:
        """All that will be read, in order."""
        parts = [part for path in self.paths for part in self._parts_at(path)]
        if not parts or not any(map(_exists, self.paths)):
            DataPath.parse(self.paths[0])  # says what is missing
            raise InputError(f"{self.paths[0]}: there are no files in it")
        return parts

    def _parts_at(self, path: str) -> list[_Part]:
        """Return what is read for one of the user's paths: a file, a split, or a folder's files."""
        input_format = self._format_at(path)
        if not _exists(path):
            return [_Part(path, input_format, [Path(path)])]
        data = DataPath.parse(path)
        if input_format == "trees":
            files = self.treebank.some_files(data)
            if data.split or self.tag_file or len(files) == 1:
                return [_Part(path, input_format, files)]
        elif data.split:
            raise InputError(f"{path}: only a treebank has splits. Name the file or the folder")
        elif data.location.is_dir():
            return list(self._parts_below(data.location, input_format))
        else:
            own = format_of(data.location, input_format, is_asked=bool(self.input_format))
            return [_Part(path, own, [data.location])]
        return [_Part(str(file), input_format, [file]) for file in files]

    def _parts_below(self, folder: Path, usual: str) -> Iterator[_Part]:
        """Yield a folder's files that are read. Among documents, plain text is running text too."""
        files, is_asked = files_below(folder), bool(self.input_format)
        among_documents = has_documents(files) and not is_asked
        is_read = partial(is_read_with, input_format=usual, among_documents=among_documents)
        for file in prefer_suffixes(files, is_read):
            is_prose = among_documents and is_plain(file)
            own = "text" if is_prose else format_of(file, usual, is_asked=is_asked)
            yield _Part(str(file), own, [file])

    def _format_at(self, path: str) -> str:
        """Return the format of a file, or the usual one of a folder."""
        if self.input_format:
            return self.input_format
        location, split = DataPath.parse(path) if _exists(path) else (Path(path), "")
        if split:
            return "trees"
        files = files_below(location) if location.is_dir() else [location]
        return format_among(files, is_table=self.text_column is not None) or self.plain_format

    def _read_or_failed(
        self, part: _Part, sieve: Sieve, *, reads_ahead: bool = True
    ) -> Iterator[Item]:
        """Yield a part's items, and a refusal in the place of its rest if that cannot be read."""
        try:
            yield from self._read(part, sieve, reads_ahead=reads_ahead)
        except InputError as error:
            yield Refusal(str(error))

    def _read(self, part: _Part, sieve: Sieve, *, reads_ahead: bool) -> Iterator[Item]:
        path, input_format, _ = part
        check_readable(Path(path), as_text=input_format in ("text", "lines", "tokens", "csv"))
        if self.tag_file:
            return read_with_tags(path, self.treebank, self.tag_file)
        segmenter = self.segmenter
        if input_format in TABLES or (input_format == "jsonl" and self.text_column is not None):
            encoding = self.treebank.encoding
            return read_table(path, input_format, self.text_column, encoding, segmenter, sieve)
        return read_input(
            path, input_format, self.treebank, segmenter, sieve, reads_ahead=reads_ahead
        )


def _is_file(path: str) -> bool:
    """Say if a path is a plain file, which unlike a pipe can be read twice."""
    return path != STANDARD_INPUT and Path(path).is_file()


def _is_stream(file: Path) -> bool:
    """Say if an input is a pipe or a terminal. Standard input can also be a plain file."""
    if str(file) != STANDARD_INPUT:
        return not file.is_file()
    try:
        return not stat.S_ISREG(os.fstat(0).st_mode)
    except OSError:  # it is closed
        return False


def _exists(path: str | Path) -> bool:
    try:
        DataPath.parse(path)
    except InputError:
        return False
    return True
