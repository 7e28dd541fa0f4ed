"""A table's rows, and how its header and its column of text are found, in CSV and Excel alike."""

import json
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from sapar_allen.errors import InputError
from sapar_allen.process import option_name
from sapar_allen.text.sentence import Source

MOST_TITLE_ROWS = 10  # above a header
_USUAL_NAMES = ("text", "sentence")


class TableRow(NamedTuple):
    """A row below the header, with its cells by their columns' names."""

    source: Source
    cells: Mapping[str, Any] = {}
    problem: str = ""  # why it could not be read


def as_json(cell: Any) -> Any:
    """Return a cell as JSON can hold it. A date, for one, becomes text."""
    if isinstance(cell, str | int | float | None):
        return cell
    return json.loads(json.dumps(cell, default=str), parse_constant=lambda _: None)


def text_column(names: Collection[str], wanted: str | None) -> str | None:
    """Return the name of the column that has the text, or None if there is no such column.

    The exact name wins over one in another letter case, or with other white space.
    """
    if wanted in names:
        return wanted
    by_plain_name = {_plain(name): name for name in reversed(list(names))}
    choices = [_plain(wanted)] if wanted else _USUAL_NAMES
    return next((by_plain_name[choice] for choice in choices if choice in by_plain_name), None)


def is_header(names: Sequence[str], column: str | None, most_filled_above: int) -> bool:
    """Say if a row is the header: it names the text column, and only titles stand above it.

    A row above with two cells or more, and as many as this one, is no title. This one is then a
    row of data that happens to hold the column's name.
    """
    filled = sum(map(bool, names))
    return most_filled_above < max(2, filled) and text_column(names, column) is not None


def no_such_column(where: str, column: str | None, names: Sequence[str]) -> InputError:
    """Return the error for a table without its text column, which lists the columns it has."""
    found = ", ".join(dict.fromkeys(" ".join(name.split()) for name in names))[:200]
    return InputError(
        f"{where}: no column is called {column or 'text'}. "
        f"Give {option_name('text_column')} one of: {found}. "
        "If that is no header, remove the lines above the header"
    )


def unique_names(names: list[str]) -> list[str]:
    """Number each column that has no name, such as a data frame's index, or has another's."""
    while not names[-1]:
        names.pop()
    unique: list[str] = []
    for number, name in enumerate(names, start=1):
        if not name or name in unique:
            name = f"{name or 'column'}_{number}"
            while name in names or name in unique:
                name += "_"
        unique.append(name)
    return unique


def free_name(name: str, names: Collection[str], ours: Collection[str]) -> str:
    """Return a user's column's name, with `input_` before it if one of ours has that name."""
    free = name
    while free in ours or (free != name and free in names):
        free = f"input_{free}"
    return free


def users_columns(keys: Mapping[str, Any], ours: Collection[str]) -> dict[str, Any]:
    """Return the columns under names that none of `ours` has."""
    return {free_name(name, keys, ours): value for name, value in keys.items()}


def _plain(name: str) -> str:
    return " ".join(name.lower().split())
