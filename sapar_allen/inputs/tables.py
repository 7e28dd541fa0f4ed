"""Tables with a column of running text. Each sentence keeps the other columns."""

import math
from collections.abc import Iterator
from typing import Any

from sapar_allen.files.lines import (
    MAX_LINE,
    TOO_LONG,
    LongLine,
    is_undecodable,
    place,
    read_lines,
    wrong_encoding,
)
from sapar_allen.inputs.delimited import csv_rows, text_column
from sapar_allen.inputs.sheets import excel_rows, parquet_rows
from sapar_allen.inputs.readers import json_record
from sapar_allen.inputs.prose import read_cell_text
from sapar_allen.parsing.checking import NO_WORDS, Record
from sapar_allen.parsing.result import ANSWER_KEYS
from sapar_allen.parsing.rows import free_name
from sapar_allen.text.words import Segmenter

_OUR_KEYS = {*ANSWER_KEYS, "file", "row", "sentence_number", "offsets"}


def read_table(
    path: str, input_format: str, column: str | None, encoding: str, segmenter: Segmenter | None
) -> Iterator[Record]:
    """A row with no sentence gives an error record, so that no row is lost."""
    for number, row in enumerate(_rows(path, input_format, column, encoding), start=1):
        name = text_column(row.keys, column)
        others = {
            free_name(key, row.keys, {*_OUR_KEYS, *row.kept}): _finite(value)
            for key, value in row.keys.items()
            if key != name
        }
        kept = others | {"file": path, **row.kept, "row": number}
        text = _finite(row.keys[name]) if name else False
        if row.problem or not isinstance(text, str | None):
            problem = row.problem or f"there is no text under {column!r}"
            yield Record({}, row.where, problem, kept=kept)
        else:
            records = list(read_cell_text(text or "", row.where, kept, segmenter))
            yield from records or [Record({}, row.where, NO_WORDS, kept=kept, is_blank=True)]


def _rows(path: str, input_format: str, column: str | None, encoding: str) -> Iterator[Record]:
    if input_format == "xlsx":
        return excel_rows(path, column)
    if input_format == "parquet":
        return parquet_rows(path, column)
    return csv_rows(path, column, encoding) if input_format == "csv" else _json_rows(path, encoding)


def _finite(value: Any) -> Any:
    """Python writes NaN for a missing number, where JSON has null."""
    return None if isinstance(value, float) and math.isnan(value) else value


def _json_rows(path: str, encoding: str) -> Iterator[Record]:
    for number, line in enumerate(read_lines(path, encoding, MAX_LINE), start=1):
        if isinstance(line, LongLine) or is_undecodable(line):
            yield Record({}, place(path, number), wrong_encoding() if line.strip() else TOO_LONG)
        elif line.strip():
            yield json_record(line, place(path, number))
