"""The rows of a CSV or TSV file, as spreadsheets and scripts save them."""

import csv
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, tee
from pathlib import Path
from typing import Any, NamedTuple

from sapar_allen.errors import InputError
from sapar_allen.files.lines import (
    MAX_LINE,
    TOO_LONG,
    LongLine,
    is_undecodable,
    place,
    saved_lines,
    wrong_encoding,
)
from sapar_allen.inputs.formats import suffix_of
from sapar_allen.inputs.headers import (
    MOST_TITLE_ROWS,
    TableRow,
    is_header,
    no_such_column,
    unique_names,
)
from sapar_allen.patterns import lazy_re
from sapar_allen.text.sentence import Source

Lines = Iterator[tuple[int, str]]  # each with its number

_SEPARATOR_LINE = lazy_re(r'[\ufeff\s]*("?sep=."?\s*)?')  # Excel may name the delimiter first
_TWO_READINGS = (
    "a cell opens with a quote that closes on a later line. That could be one cell or several "
    "rows, so save the table as CSV"
)


class _Row(NamedTuple):
    """The cells of one row as they were read, or why they could not be."""

    line: int  # where it begins
    cells: list[str]
    problem: str = ""

    @property
    def filled(self) -> int:
        """How many of its cells hold anything."""
        return sum(bool(cell.strip()) for cell in self.cells)


def csv_rows(path: str, column: str | None, encoding: str) -> Iterator[TableRow]:
    """Yield each row below the header, with its cells by name."""
    lines: Lines = enumerate(saved_lines(path, encoding, MAX_LINE), start=1)
    first = next(
        (numbered for numbered in lines if not _SEPARATOR_LINE.fullmatch(numbered[1])), None
    )
    if first is None:
        return
    if is_undecodable(first[1]) or "\0" in first[1]:
        raise InputError(f"{place(path, first[0])}: {wrong_encoding()}")
    rows, names = _header(chain([(first[0], first[1].lstrip("\ufeff"))], lines), column, path)
    for line, cells, problem in rows:
        if any(map(str.strip, cells[len(names) :])):
            problem = f"{len(cells)} cells, under a header of {len(names)}. Is a quote missing?"
        if any(map(is_undecodable, cells)):
            problem = wrong_encoding()
        if problem:
            yield TableRow(Source(path, "line", line), problem=problem)
        elif any(map(str.strip, cells)):
            keys = dict(zip(names, cells + [""] * len(names), strict=False))
            yield TableRow(Source(path, "line", line), keys)


def _header(lines: Lines, column: str | None, path: str) -> tuple["_Rows", list[str]]:
    """Find the delimiter and the row that have the text column. Return the rest, and the names."""
    delimiters = "\t,;|" if suffix_of(Path(path)) == ".tsv" else ",\t;|"
    readers = list(map(_Rows, tee(lines, len(delimiters)), delimiters))
    above: dict[_Rows, list[_Row]] = {rows: [] for rows in readers}
    for _ in range(1 + MOST_TITLE_ROWS):
        for rows in readers:
            row = next(rows, _Row(0, []))
            names = [cell.strip() for cell in row.cells]
            most_filled = max((title.filled for title in above[rows]), default=0)
            if is_header(names, column, most_filled):
                if any(map(is_undecodable, names)):
                    raise InputError(f"{place(path, row.line)}: {wrong_encoding()}")
                rows.width = len(names)
                return rows, unique_names(names)
            above[rows].append(row)
    likeliest = max(
        chain(*above.values()), key=lambda row: (min(row.filled, 2), -row.line, row.filled)
    )
    raise no_such_column(place(path, likeliest.line), column, likeliest.cells)


@contextmanager
def _long_cells_allowed() -> Iterator[None]:
    """Raise the library's limit on a cell, and put it back, since it is the whole process's."""
    before = csv.field_size_limit(MAX_LINE)
    try:
        yield
    finally:
        if before != MAX_LINE:  # or another thread has raised it, and will put it back
            csv.field_size_limit(before)


class _Rows:
    """Reads rows under one delimiter.

    A quote that is mere text would swallow the later rows, so those are then read again.
    """

    def __init__(self, lines: Lines, delimiter: str) -> None:
        self.width = 0  # of the header, once that is known
        self._lines, self._delimiter = lines, delimiter
        self._again: deque[tuple[int, str]] = deque()
        self._taken: list[tuple[int, str]] = []

    def __iter__(self) -> "_Rows":
        return self

    def __next__(self) -> _Row:
        self._taken.clear()
        options: Any = {"delimiter": self._delimiter, "strict": True, "skipinitialspace": True}
        try:
            with _long_cells_allowed():
                cells = next(csv.reader(self._feed(), **options))
        except csv.Error as error:
            number, line = self._first_line_alone()
            if self._delimiter == "\t" and line.strip():  # many such files know no quoting
                return _Row(number, line.split("\t"))
            return _Row(number, [], f"not CSV ({error})")
        if self._delimiter == "\t" and len(self._taken) > 1 and self.width:
            return self._of_several_lines(cells)
        return _Row(self._taken[0][0], cells)

    def _of_several_lines(self, cells: list[str]) -> _Row:
        """Return the row that a quoted cell of several lines makes in a TSV file.

        Lines that are each a whole row are rows, whatever quotes they hold.
        """
        widths = {line.count("\t") + 1 for _, line in self._taken if line.strip()}
        if widths == {self.width} and self.width > 1:
            number, line = self._first_line_alone()
            return _Row(number, line.split("\t"))
        if self.width == 1 or any("\t" in cell for cell in cells):
            return _Row(self._first_line_alone()[0], [], _TWO_READINGS)
        return _Row(self._taken[0][0], cells)

    def _first_line_alone(self) -> tuple[int, str]:
        """Return the first of the lines just taken, with its number, and put the others back."""
        (number, line), *rest = self._taken
        self._again.extendleft(reversed(rest))
        return number, line.rstrip("\r\n")

    def _feed(self) -> Iterator[str]:
        """Yield lines to the CSV reader, and remember which it took."""
        while item := (self._again.popleft() if self._again else next(self._lines, None)):
            self._taken.append(item)
            if isinstance(item[1], LongLine):
                raise csv.Error(TOO_LONG)
            yield item[1]
