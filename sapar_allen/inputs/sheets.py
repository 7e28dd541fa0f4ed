"""The rows of an Excel workbook or a Parquet file."""

import json
import logging
from collections.abc import Iterator
from itertools import islice
from typing import Any

from sapar_allen.documents.containers import check_zip, quietly, reading
from sapar_allen.errors import InputError
from sapar_allen.extras import require
from sapar_allen.inputs.headers import (
    MOST_TITLE_ROWS,
    TableRow,
    is_header,
    no_such_column,
    text_column,
    unique_names,
)
from sapar_allen.text.sentence import Source

logger = logging.getLogger(__name__)

MAX_WORKBOOK_MEGABYTES = 1000  # unpacked
MAX_ROW_GROUP_MEGABYTES = 4000
_ROWS_AT_ONCE = 64


def excel_rows(path: str, column: str | None) -> Iterator[TableRow]:
    """Yield the rows of each sheet that has the text column."""
    openpyxl = require("openpyxl", extra="documents")
    with reading(path, "Excel") as file:
        check_zip(file, path, MAX_WORKBOOK_MEGABYTES)
        with quietly():
            sheets = openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets
        others: dict[str, list[str]] = {}
        for sheet in sheets:
            sheet.reset_dimensions()  # some programs state them wrongly
            rows = enumerate(sheet.iter_rows(values_only=True), start=1)
            names = _header(rows, column)
            if not text_column(names, column):
                others[sheet.title] = names
                continue
            for number, cells in rows:
                if any(cell is not None for cell in cells):
                    keys = _keys(names, list(map(_plain, cells)), column)
                    source = Source(path, "row", number, sheet.title, len(sheets) > 1)
                    yield TableRow(source, keys)
    if len(others) == len(sheets):
        raise no_such_column(path, column, [name for names in others.values() for name in names])
    for title in (title for title, names in others.items() if names):
        logger.warning("%s: ignoring the sheet %s, which lacks the text column", path, title)


def parquet_rows(path: str, column: str | None) -> Iterator[TableRow]:
    """Yield each row of a Parquet file, reading a few at a time."""
    parquet = require("pyarrow.parquet", extra="documents")
    with reading(path, "Parquet") as file:
        if file.read(4) == b"PARE":
            raise InputError(f"{path} is encrypted. Save a copy that is not")
        table = parquet.ParquetFile(file)
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        if any(group.total_byte_size > MAX_ROW_GROUP_MEGABYTES * 10**6 for group in groups):
            raise InputError(
                f"{path} has a row group over the limit of {MAX_ROW_GROUP_MEGABYTES:,} MB unpacked"
            )
        if not (name := text_column(table.schema_arrow.names, column)):
            raise no_such_column(path, column, table.schema_arrow.names)
        rows = (row for batch in table.iter_batches(_ROWS_AT_ONCE) for row in batch.to_pylist())
        for number, row in enumerate(rows, start=1):
            if isinstance(row[name], bytes):  # as older writers store strings
                row[name] = row[name].decode("utf-8", "surrogateescape")
            yield TableRow(Source(path, "row", number), {key: _plain(row[key]) for key in row})


def _header(rows: Iterator[tuple[int, Any]], column: str | None) -> list[str]:
    """Return the first row that has the column, below any titles. Failing that, the fullest."""
    fullest: list[str] = []
    for _, cells in islice(rows, 1 + MOST_TITLE_ROWS):
        names = ["" if cell is None else str(cell).strip() for cell in cells]
        filled = list(filter(None, names))
        if is_header(names, column, len(fullest)):
            return unique_names(names)
        fullest = max(
            fullest, [name for name in filled if not text_column([name], column)], key=len
        )
    return fullest


def _keys(names: list[str], cells: list[Any], column: str | None) -> dict[str, Any]:
    """Return a row's cells by name.

    A cell beyond the header gets a numbered name, and a number in the text column is text.
    """
    keys = dict(zip(names, [*cells, *[None] * len(names)], strict=False))
    beyond = enumerate(cells[len(names) :], start=len(names) + 1)
    keys = {f"column_{number}": cell for number, cell in beyond if cell is not None} | keys
    name = text_column(names, column) or ""
    text = None if keys[name] in (None, "#N/A") else str(keys[name])
    return keys | {name: text and require("openpyxl.utils.escape").unescape(text)}


def _plain(value: Any) -> Any:
    """Return a cell as JSON can hold it. A date, for one, becomes text."""
    if isinstance(value, str | int | float | None):
        return value
    return json.loads(json.dumps(value, default=str), parse_constant=lambda _: None)
