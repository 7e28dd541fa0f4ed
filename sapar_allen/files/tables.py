"""Write rows as CSV, TSV or Parquet."""

import csv
import json
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

from more_itertools import chunked

from sapar_allen.errors import InputError
from sapar_allen.extras import require
from sapar_allen.files.outputs import written_whole
from sapar_allen.patterns import lazy_re

Row = dict[str, Any]  # the cells, by their columns' names

TABLE_SUFFIXES = (".csv", ".tsv", ".parquet")
_FORMULA = lazy_re(r"[=@\t\r]|[-+](?![\d.,]*([eE][-+]?\d+)?%?\Z)")  # a number is none
_ROWS_AT_ONCE = 10_000
_HOLDS = {  # the kinds of value that each of Parquet's types holds exactly
    "bool": {"bool"},
    "int64": {"small", "large", "negative", "large negative"},
    "uint64": {"small", "large", "largest"},
    "float64": {"float", "small", "negative"},
}


def is_table(output: Path | None) -> bool:
    """Say if an output's name ends in .csv, .tsv or .parquet."""
    return output is not None and output.suffix.lower() in TABLE_SUFFIXES


def check_table_output(output: Path | None) -> None:
    """Refuse a table's name if its suffix is unknown, or needs a library that is absent.

    Call this before the work that makes the rows.
    """
    suffix = output.suffix.lower() if output else ""
    if suffix not in (*TABLE_SUFFIXES, ".txt", ""):
        raise InputError(f"{output}: end a table's name in .csv, .tsv or .parquet")
    if suffix == ".parquet":
        require("pyarrow.parquet", extra="parquet")


def write_table(
    rows: Iterable[Mapping[str, Any]], ours: Sequence[str], output: Path | None
) -> None:
    """Write rows to a file in the format that its suffix names, or print them as CSV.

    The header must come first, so the rows wait in a file until all columns are known.

    Args:
        rows: The cells of each row, by column. Rows may differ in their columns.
        ours: The columns that always stand last. Any others that a row has come before them.
        output: The file, or None to print.
    """
    kinds: dict[str, set[str]] = {}
    with tempfile.TemporaryFile("w+", encoding="ascii") as waiting:
        for row in rows:
            for name, value in row.items():
                kinds.setdefault(name, set()).add(_kind_of(value))
            waiting.write(json.dumps(row) + "\n")
        waiting.seek(0)
        columns = [*(name for name in kinds if name not in ours), *ours]
        cells = ([row.get(name) for name in columns] for row in map(json.loads, waiting))
        if output is None:
            write_rows(columns, cells, sys.stdout, lineterminator="\n")
            return
        with written_whole(output) as path:
            if output.suffix.lower() == ".parquet":
                _write_parquet({name: kinds.get(name, set()) for name in columns}, cells, path)
                return
            delimiter = "\t" if output.suffix.lower() == ".tsv" else ","
            encoding = table_encoding(output)
            with path.open("w", encoding=encoding, errors="surrogateescape", newline="") as file:
                write_rows(columns, cells, file, delimiter=delimiter)


def table_encoding(output: Path) -> str:
    """Return the encoding of a table's file. Excel knows UTF-8 only by its byte order mark."""
    return "utf-8-sig" if output.suffix.lower() == ".csv" else "utf-8"


def write_rows(
    header: Iterable[str], rows: Iterable[Iterable[object]], file: TextIO, **dialect: Any
) -> None:
    """Write a header and rows as CSV. `dialect` has the options of `csv.writer`.

    Text that a spreadsheet would take for a formula gets an apostrophe before it.
    """
    writer = csv.writer(file, **dialect)
    writer.writerows(list(map(_csv_cell, row)) for row in chain([header], rows))


def _csv_cell(cell: object) -> object:
    """Return a cell as CSV should hold it: a list or a dict as JSON, and a formula disarmed."""
    if isinstance(cell, (list, dict)):
        cell = _as_text(cell)
    if isinstance(cell, str) and _FORMULA.match(cell):
        return f"'{cell}"
    return cell


def _as_text(cell: object) -> str | None:
    """Return a string or None as it is, and any other value as JSON."""
    if cell is None or isinstance(cell, str):
        return cell
    return json.dumps(cell, ensure_ascii=False)


def _kind_of(value: object) -> str:
    """Return the kind of a value, as `_HOLDS` names it."""
    if type(value) is not int:
        return type(value).__name__
    if not -(2**63) <= value < 2**64:
        return "str"
    if value < 0:
        return "negative" if value >= -(2**53) else "large negative"
    if value < 2**63:
        return "small" if value <= 2**53 else "large"
    return "largest"


def _write_parquet(kinds: dict[str, set[str]], rows: Iterator[list[Any]], path: Path) -> None:
    """Write rows as Parquet, given the kinds of the values in each column.

    A column is text unless one of Parquet's types holds all its values exactly.
    """
    arrow, parquet = require("pyarrow"), require("pyarrow.parquet")
    found = [own - {"NoneType"} or {"str"} for own in kinds.values()]
    types = [next((name for name in _HOLDS if own <= _HOLDS[name]), "string") for own in found]
    schema = arrow.schema(zip(kinds, types, strict=True))
    with parquet.ParquetWriter(path, schema) as writer:
        for chunk in chunked(rows, _ROWS_AT_ONCE):
            columns = [
                list(map(_as_text, cells) if kind == "string" else cells)
                for kind, cells in zip(types, zip(*chunk, strict=True), strict=True)
            ]
            writer.write_table(arrow.table(columns, schema=schema))
