"""Tables with a column of running text. Each sentence keeps the other columns."""

import json
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from sapar_allen.documents.sieve import Sieve
from sapar_allen.files.lines import (
    is_undecodable,
    wrong_encoding,
)
from sapar_allen.inputs.delimited import csv_rows
from sapar_allen.inputs.headers import TableRow, free_name, text_column
from sapar_allen.inputs.items import Item, Refusal
from sapar_allen.inputs.json_files import records_in
from sapar_allen.inputs.parquet import parquet_rows
from sapar_allen.inputs.prose import read_cell_text
from sapar_allen.inputs.records import ANSWER_KEYS, refusal_if_unwritable
from sapar_allen.inputs.sheets import excel_rows
from sapar_allen.text.words import Segmenter

_OUR_KEYS = {*ANSWER_KEYS, "file", "row", "sentence_number", "offsets"}


def read_table(
    path: str,
    input_format: str,
    column: str | None,
    encoding: str,
    segmenter: Segmenter | None,
    sieve: Sieve,
) -> Iterator[Item]:
    """Yield the sentences of each row's text. A row with none gives a refusal, so none is lost."""
    for number, row in enumerate(_rows(path, input_format, column, encoding), start=1):
        name = text_column(row.cells, column)
        source = replace(row.source, columns=_other_cells(row, name), row=number)
        text = _none_for_nan(row.cells[name]) if name else None
        if refusal := refusal_if_unwritable(source):
            yield refusal
        elif row.problem:
            yield Refusal.at(source, row.problem)
        elif not (name and isinstance(text, str | None)):
            yield Refusal.at(source, f"there is no text under {column!r}")
        else:
            items = list(read_cell_text(text or "", source, segmenter, sieve))
            yield from items or [Refusal.blank(source)]


def _other_cells(row: TableRow, text_name: str | None) -> dict[str, Any]:
    """Return a row's cells but the text, under names that no key of a record has."""
    ours = {*_OUR_KEYS, "sheet"} if row.source.has_other_sheets else _OUR_KEYS
    return {
        free_name(name, row.cells, ours): _none_for_nan(cell)
        for name, cell in row.cells.items()
        if name != text_name
    }


def _rows(path: str, input_format: str, column: str | None, encoding: str) -> Iterator[TableRow]:
    if input_format == "xlsx":
        return excel_rows(path, column)
    if input_format == "parquet":
        return parquet_rows(path, column)
    if input_format == "csv":
        return csv_rows(path, column, encoding)
    return _json_rows(path, encoding)


def _none_for_nan(cell: Any) -> Any:
    """Return None for NaN, which Python writes for a missing number where JSON has null."""
    return None if isinstance(cell, float) and math.isnan(cell) else cell


def _json_rows(path: str, encoding: str) -> Iterator[TableRow]:
    for source, record in records_in(path, encoding):
        if isinstance(record, Refusal):
            if not record.is_blank:
                yield TableRow(source, problem=record.problem)
        elif is_undecodable(json.dumps(record, ensure_ascii=False)):
            yield TableRow(source, problem=wrong_encoding())
        else:
            yield TableRow(source, record)
