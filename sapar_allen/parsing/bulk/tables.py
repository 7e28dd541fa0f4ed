"""CSV and JSONL files with a column of running text. Each sentence keeps the other columns."""

import csv
import logging
import math
import re
from collections import deque
from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

from sapar_allen.errors import InputError
from sapar_allen.parsing.inputs import json_record, read_text
from sapar_allen.parsing.records import Record
from sapar_allen.text.words import Segmenter
from sapar_allen.textfile import (
    MAX_LINE,
    TOO_LONG,
    LongLine,
    is_undecodable,
    place,
    read_lines,
    saved_lines,
)

logger = logging.getLogger(__name__)

_USUAL_NAMES = ("text", "sentence")
_DELIMITERS = ",\t;|"
_OUR_KEYS = {"trees", "tokens", "pos_tags", "constituents", "k_best", "hierplane_tree", "attention"}
_OUR_KEYS |= {"error", "file", "row", "sentence_number", "offsets"}
_NOT_UTF8 = "the text is not UTF-8. Save it as UTF-8, or give --encoding"


class _Cells(NamedTuple):
    line: int  # where the row begins
    cells: list[str]
    problem: str = ""


def read_table(
    path: str, input_format: str, column: str | None, encoding: str, segmenter: Segmenter | None
) -> Iterator[Record]:
    """A row with no sentence gives an error record, so that no row is lost."""
    rows = (
        _csv_rows(path, column, encoding) if input_format == "csv" else _json_rows(path, encoding)
    )
    for number, row in enumerate(rows, start=1):
        name = _text_column(row.keys, column)
        others = {_free_name(x, row.keys): _finite(row.keys[x]) for x in row.keys if x != name}
        kept, text = others | {"file": path, "row": number}, row.keys.get(name)
        if row.problem or not isinstance(text, str):
            problem = row.problem or f"there is no text under {column!r}"
            yield Record({}, row.where, problem, kept=kept)
        else:
            records = list(read_text(text, row.where, kept, segmenter))
            yield from records or [Record({}, row.where, "there are no words to parse", kept=kept)]


def _free_name(name: str, names: Collection[str]) -> str:
    free = name
    while free in _OUR_KEYS or (free != name and free in names):
        free = f"input_{free}"
    return free


def _finite(value: Any) -> Any:
    """Python writes NaN for a missing number, where JSON has null."""
    return None if isinstance(value, float) and math.isnan(value) else value


def _text_column(names: Collection[str], wanted: str | None) -> str | None:
    """The exact name wins over one in another letter case."""
    if wanted in names:
        return wanted
    by_lower_case = {name.lower(): name for name in names}
    choices = [wanted.strip().lower()] if wanted else _USUAL_NAMES
    return next((by_lower_case[x] for x in choices if x in by_lower_case), None)


def _json_rows(path: str, encoding: str) -> Iterator[Record]:
    for number, line in enumerate(read_lines(path, encoding, MAX_LINE), start=1):
        if isinstance(line, LongLine) or is_undecodable(line):
            yield Record({}, place(path, number), _NOT_UTF8 if line.strip() else TOO_LONG)
        elif line.strip():
            yield json_record(line, place(path, number))


def _csv_rows(path: str, column: str | None, encoding: str) -> Iterator[Record]:
    lines = enumerate(saved_lines(path, encoding, MAX_LINE), start=1)
    # Excel may put a line that names the delimiter before the header.
    headers = (x for x in lines if not re.fullmatch(r'[\ufeff\s]*("?sep=."?\s*)?', x[1]))
    number, header = next(headers, (0, ""))
    if not header:
        return
    delimiter, names = _header(header.lstrip("\ufeff"), column, place(path, number))
    for line, cells, problem in _rows(lines, delimiter):
        if any(map(str.strip, cells[len(names) :])):
            problem = f"{len(cells)} cells, under a header of {len(names)}. Is a quote missing?"
        if any(map(is_undecodable, cells)):
            problem = _NOT_UTF8
        if delimiter == "\t" and any("\t" in cell.partition("\n")[2] for cell in cells):
            logger.warning("%s: a quote takes in what look like later rows", place(path, line))
        if problem:
            yield Record({}, place(path, line), problem)
        elif any(map(str.strip, cells)):
            keys = dict(zip(names, cells + [""] * len(names), strict=False))
            keys.pop("", None)
            yield Record(keys, place(path, line))


def _header(line: str, column: str | None, where: str) -> tuple[str, list[str]]:
    """Return the delimiter under which the header has the text column, and the columns' names."""
    if is_undecodable(line) or "\0" in line:
        raise InputError(f"{where}: {_NOT_UTF8}")
    readings: Mapping[str, list[str]] = {
        x: [name.strip() for name in next(csv.reader([line], delimiter=x, skipinitialspace=True))]
        for x in _DELIMITERS
    }
    for delimiter, names in readings.items():
        if _text_column(names, column):
            while not names[-1]:
                names.pop()
            # A column with no name, such as a data frame's index, or with another's, is numbered.
            return delimiter, [
                x if x and x not in names[:k] else f"{x or 'column'}_{k + 1}"
                for k, x in enumerate(names)
            ]
    most_columns = max(readings.values(), key=len)
    found = ", ".join(most_columns)[:200]
    raise InputError(
        f"{where}: no column is called {column or 'text'}. Give --text-column one of: {found}. "
        "If that is no header, remove the lines above the header"
    )


def _rows(lines: Iterator[tuple[int, str]], delimiter: str) -> Iterator[_Cells]:
    """A quote that never closes would swallow the later rows, so those are read again."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        while item := (again.popleft() if again else next(lines, None)):
            taken.append(item)
            if isinstance(item[1], LongLine):
                raise csv.Error(TOO_LONG)
            yield item[1]

    options: Any = {"delimiter": delimiter, "strict": True, "skipinitialspace": True}
    while True:
        taken.clear()
        try:
            cells = next(csv.reader(feed(), **options), None)
        except csv.Error as error:
            (number, line), *rest = taken
            again.extendleft(reversed(rest))
            if delimiter == "\t" and line.strip():  # many such files know no quoting
                yield _Cells(number, line.rstrip("\r\n").split("\t"))
            else:
                yield _Cells(number, [], f"not CSV ({error})")
            continue
        if cells is None:
            return
        yield _Cells(taken[0][0], cells)
