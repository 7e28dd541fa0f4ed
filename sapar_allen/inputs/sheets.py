"""The rows of an Excel workbook."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any

from sapar_allen.documents.containers import check_zip, quietly, reading
from sapar_allen.extras import require
from sapar_allen.inputs.headers import (
    MOST_TITLE_ROWS,
    TableRow,
    as_json,
    is_header,
    no_such_column,
    text_column,
    unique_names,
)
from sapar_allen.text.sentence import Source

logger = logging.getLogger(__name__)

MAX_WORKBOOK_MEGABYTES = 400  # unpacked
_ERRORS = ("#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!")
_NOT_SAVED = "this cell's formula has no saved value. Open the workbook in Excel, and save it"
# The library's streaming reader tells of neither of these, so they are found in the sheet's XML.
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_FORMULA_WITH_NO_VALUE = re.compile(
    rb'<c r="([A-Z]+\d+)"(?![^>]* t="str")[^>]*><f[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)

_Row = tuple[int, list[Any]]  # its number, from 1, and its cells


def excel_rows(path: str, column: str | None) -> Iterator[TableRow]:
    """Yield the rows of each sheet that has the text column."""
    openpyxl = require("openpyxl", extra="documents")
    with reading(path, "Excel", OSError) as file:
        check_zip(file, path, MAX_WORKBOOK_MEGABYTES)
        with quietly():
            sheets = openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets
        others: dict[str, list[str]] = {}
        for sheet in sheets:
            sheet.reset_dimensions()  # some programs state them wrongly
            merged, not_saved = _merged_and_not_saved(sheet)
            rows = enumerate(map(list, sheet.iter_rows(values_only=True)), start=1)
            names = _header(rows, column)
            if not (name := text_column(names, column)):
                others[sheet.title] = names
                continue
            place = names.index(name)
            for number, cells in _with_merged_values(rows, merged, place):
                source = Source(path, "row", number, sheet.title, len(sheets) > 1)
                keys = _keys(names, list(map(as_json, cells)), column)
                if (number, place + 1) in not_saved:
                    yield TableRow(source, keys, _NOT_SAVED)
                elif keys[name] in _ERRORS:
                    yield TableRow(source, keys, f"this cell's formula failed with {keys[name]}")
                elif any(cell is not None for cell in cells):
                    yield TableRow(source, keys)
    if len(others) == len(sheets):
        raise no_such_column(path, column, [name for names in others.values() for name in names])
    for title in (title for title, names in others.items() if names):
        logger.warning("%s: ignoring the sheet %s, which lacks the text column", path, title)


def _merged_and_not_saved(sheet: Any) -> tuple[list[tuple[int, ...]], set[tuple[int, int]]]:
    """Return a sheet's merged ranges, and the row and column of each formula that has no value.

    A range is its first column and row, and then its last, all from 1.
    """
    utilities = require("openpyxl.utils")
    with sheet._get_source() as source:
        xml = source.read()
    merged = [utilities.range_boundaries(found.decode()) for found in _MERGED.findall(xml)]
    cells = _FORMULA_WITH_NO_VALUE.findall(xml)
    return merged, {utilities.coordinate_to_tuple(cell.decode()) for cell in cells}


def _with_merged_values(
    rows: Iterator[_Row], merged: list[tuple[int, ...]], text_place: int
) -> Iterator[_Row]:
    """Yield the rows, with each merged cell's value in all its rows. A text is parsed only once."""
    starting = defaultdict(list)
    for column, first_row, _, last_row in merged:
        if column - 1 != text_place:
            starting[first_row].append((column - 1, last_row))
    running: dict[int, tuple[Any, int]] = {}  # by column: the value, and its last row
    for number, cells in rows:
        for place, last_row in starting.get(number, ()):
            running[place] = (cells[place] if place < len(cells) else None, last_row)
        running = {place: found for place, found in running.items() if number <= found[1]}
        if any(cell is not None for cell in cells):
            for place, (value, _) in running.items():
                cells += [None] * (place + 1 - len(cells))
                cells[place] = value
        yield number, cells


def _header(rows: Iterator[_Row], column: str | None) -> list[str]:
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
