"""The rows of a Parquet file."""

import re
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from sapar_allen.documents.containers import reading
from sapar_allen.errors import InputError
from sapar_allen.extras import require
from sapar_allen.inputs.headers import TableRow, as_json, no_such_column, text_column
from sapar_allen.text.sentence import Source

MAX_ROW_GROUP_MEGABYTES = 4000
_ROWS_AT_ONCE = 64
_BUFFER_BYTES = 2**20  # with a buffer, the library reads a page at a time, and not a row group
_NO_VALUE = "__HIVE_DEFAULT_PARTITION__"


def parquet_rows(path: str, column: str | None) -> Iterator[TableRow]:
    """Yield each row of a Parquet file, reading a few at a time."""
    arrow = require("pyarrow", extra="documents")
    parquet = require("pyarrow.parquet", extra="documents")
    with reading(path, "Parquet", arrow.ArrowInvalid, OSError) as file:
        if file.read(4) == b"PARE":
            raise InputError(f"{path} is encrypted. Save a copy that is not")
        table = parquet.ParquetFile(file, buffer_size=_BUFFER_BYTES, pre_buffer=False)
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        if any(group.total_byte_size > MAX_ROW_GROUP_MEGABYTES * 10**6 for group in groups):
            raise InputError(
                f"{path} has a row group over the limit of {MAX_ROW_GROUP_MEGABYTES:,} MB unpacked"
            )
        names = table.schema_arrow.names
        if not (name := text_column(names, column)):
            raise no_such_column(path, column, names)
        partition = {key: value for key, value in _partition_of(path) if key not in names}
        batches = table.iter_batches(_ROWS_AT_ONCE)
        rows = (row for batch in batches for row in zip(*map(_values, batch.columns), strict=True))
        for number, row in enumerate(rows, start=1):
            cells = dict(zip(names, row, strict=True))
            if isinstance(cells[name], bytes):  # as older writers store strings
                cells[name] = cells[name].decode("utf-8", "surrogateescape")
            cells = {key: as_json(cell) for key, cell in cells.items()}
            yield TableRow(Source(path, "row", number), cells | partition)


def _partition_of(path: str) -> Iterator[tuple[str, str | int | None]]:
    """Yield the columns that a file's folders stand for, as in `year=2020/part-0.parquet`."""
    folders = (folder.name for folder in Path(path).absolute().parents)
    for folder in reversed(list(takewhile(re.compile(r"\w+=").match, folders))):
        key, value = map(unquote, folder.split("=", 1))
        if re.fullmatch(r"0|-?[1-9]\d{0,17}", value):
            yield key, int(value)
        else:
            yield key, None if value == _NO_VALUE else value


def _values(column: Any) -> list[Any]:
    """Return a column's values. Python's times have no nanoseconds, so such a time becomes text."""
    if "[ns" not in str(column.type):
        return column.to_pylist()
    try:
        return column.cast(_without_nanoseconds(column.type, as_text=False)).to_pylist()
    except require("pyarrow").ArrowInvalid:  # some would be lost
        return column.cast(_without_nanoseconds(column.type, as_text=True)).to_pylist()


def _without_nanoseconds(kind: Any, *, as_text: bool) -> Any:
    """Return an Arrow type with microseconds, or else text, wherever it had nanoseconds."""
    arrow = require("pyarrow")
    if arrow.types.is_struct(kind):
        kinds = {field.name: _without_nanoseconds(field.type, as_text=as_text) for field in kind}
        return arrow.struct(kinds)
    if arrow.types.is_list(kind) or arrow.types.is_large_list(kind):
        return arrow.large_list(_without_nanoseconds(kind.value_type, as_text=as_text))
    if getattr(kind, "unit", None) != "ns":
        return kind
    if as_text:
        return arrow.string()
    if arrow.types.is_timestamp(kind):
        return arrow.timestamp("us", kind.tz)
    return arrow.duration("us") if arrow.types.is_duration(kind) else arrow.time64("us")
