"""The records of a file of JSON: one on each line or, in a `.json` file, the items of an array."""

import json
from collections.abc import Iterator
from pathlib import Path

from sapar_allen.errors import InputError
from sapar_allen.files.lines import (
    MAX_LINE,
    TOO_LONG,
    LongLine,
    place,
    read_lines,
)
from sapar_allen.inputs.formats import suffix_of
from sapar_allen.inputs.items import Refusal
from sapar_allen.inputs.records import Record, record_on_line
from sapar_allen.text.sentence import Source

MAX_ARRAY = 100_000_000  # characters. An array is held in memory whole, as lines never are


def records_in(path: str, encoding: str) -> Iterator[tuple[Source, Record | Refusal]]:
    """Yield each record of a file with its place, or the refusal of one that cannot be read."""
    lines: Iterator[str]
    if (items := _array_in(path, encoding)) is not None:
        lines = (
            json.dumps({"sentence": one} if isinstance(one, str) else one, ensure_ascii=False)
            for one in items
        )
        unit = "item"
    else:
        lines, unit = read_lines(path, encoding, MAX_LINE), "line"
    for number, line in enumerate(lines, start=1):
        source = Source(path, unit, number)
        if isinstance(line, LongLine):
            yield source, Refusal.at(source, TOO_LONG)
        else:
            yield source, record_on_line(line, source)


def _array_in(path: str, encoding: str) -> list[object] | None:
    """Return the items of a `.json` file that is one array, and None for any other file.

    An object that is spread over many lines is an array of one.
    """
    if suffix_of(Path(path)) != ".json" or not Path(path).is_file():
        return None
    lines: list[str] = []
    size = 0
    has_begun = False
    for line in read_lines(path, encoding, MAX_ARRAY):
        if not has_begun and line.strip() and not isinstance(line, LongLine):
            if not (line.lstrip().startswith("[") or line.strip() == "{"):
                return None
            has_begun = True
        lines.append(line)
        size += len(line)
        if size > MAX_ARRAY or isinstance(line, LongLine):
            raise InputError(
                f"{path} is over the limit of {MAX_ARRAY:,} characters for one array. "
                "Save it as JSONL, with a record on each line"
            )
    try:
        whole = json.loads("".join(lines)) if has_begun else None
        return [whole] if isinstance(whole, dict) else whole
    except json.JSONDecodeError as error:
        if error.msg == "Extra data":  # so it is JSONL, whose first record is a wrong one
            return None
        raise InputError(f"{place(path, error.lineno)}: not JSON ({error.msg})") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not JSON ({error})") from None
