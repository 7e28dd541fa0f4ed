"""Records, the JSON that the doors take and give: reading one, and the keys that tell a source."""

import json
import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from sapar_allen.errors import InputError
from sapar_allen.inputs.items import Input, Item, Refusal
from sapar_allen.inputs.options import options_of_record
from sapar_allen.text.sentence import NO_SOURCE, Sentence, Source

Record = dict[str, Any]

ANSWER_KEYS = (  # of a result's record, beside those that tell its source
    *("trees", "tokens", "pos_tags", "constituents", "k_best", "hierplane_tree", "attention"),
    *("readings", "traces", "sentence_text", "error"),
)
BLANK_LINE = "a blank line"
MAX_NESTING = 100  # of a record. Sending a deeper one to a worker would overflow the stack
_WRITTEN_UNITS = ("paragraph", "page")  # a line is not written, since the offsets tell it


def load_record(line: str) -> Record:
    """Return the JSON object on a line, or raise an `InputError` that says why there is none."""
    try:
        value = json.loads(line)
    except json.JSONDecodeError as error:
        raise InputError(f"not JSON ({error.msg} at column {error.colno})") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"not JSON ({error})") from None
    if not isinstance(value, dict):
        raise InputError('not a JSON object, such as {"sentence": "..."}')
    if line.count("[") + line.count("{") > MAX_NESTING and _is_too_deep(value):
        raise InputError(f"the record is nested over {MAX_NESTING} deep")
    return value


def record_on_line(line: str, source: Source) -> Record | Refusal:
    """Return the record on a line of JSONL, or the refusal of a line that has none."""
    if not line.strip():
        return Refusal.blank(source, BLANK_LINE)
    try:
        return load_record(line)
    except InputError as error:
        return Refusal.at(source, str(error))


def item_of_record(record: object, source: Source = NO_SOURCE) -> Item:
    """Return a record's sentence with its own options, or the refusal of a bad record."""
    if not isinstance(record, Mapping):
        return Refusal.at(source, 'a record must be an object, such as {"sentence": "..."}')
    if "id" in record:
        source = replace(source, id=record["id"], has_id=True)
    if refusal := refusal_if_unwritable(source):
        return refusal

    tokens, text = record.get("tokens"), record.get("sentence")
    if tokens is not None or not isinstance(text, str):
        text = None
    try:
        if tokens is None and text is None:
            raise InputError(_why_no_sentence(record))
        words = () if tokens is None else checked_strings(tokens, "tokens")
        return Input(
            Sentence(words, text, source=source),
            options_of_record(record),
            is_saved_from_a_document="trees" in record and "file" in record,
        )
    except InputError as error:
        return Refusal(str(error), Sentence(text=text, source=source))


def checked_strings(items: object, key: str) -> list[str]:
    """Return the list of strings that a record has under `key`, or raise an `InputError`."""
    if not isinstance(items, (list, tuple)):
        raise InputError(f"`{key}` must be a list of strings")
    for number, item in enumerate(items, start=1):
        if not isinstance(item, str) or not item:
            found = "empty" if item == "" else f"of type {type(item).__name__}"
            raise InputError(f"`{key}` must be a list of strings, but item {number} is {found}")
    return list(items)


def refusal_if_unwritable(source: Source) -> Refusal | None:
    """Refuse a file's sentence if its `id` or one of its columns cannot be written as JSON."""
    if not (source.where and (source.has_id or source.columns)):
        return None
    columns = {name: cell for name, cell in source.columns.items() if _is_finite(cell)}
    if not _is_finite(source.id):
        key, source = "id", replace(source, id=None, has_id=False)
    elif len(columns) < len(source.columns):
        key = next(name for name in source.columns if name not in columns)
    else:
        return None
    problem = f"`{key}` holds a number that JSON cannot write, such as NaN"
    return Refusal.at(replace(source, columns=columns), problem)


def source_keys(source: Source) -> Record:
    """Return the keys by which a record or a table's row tells where its sentence came from."""
    keys: Record = {}
    if source.has_id:
        keys["id"] = source.id
    if source.input_path is not None:
        keys["file"] = source.input_path
    keys.update(source.columns)
    is_cut_from_a_file = source.sentence_number is not None or source.row is not None
    if is_cut_from_a_file and source.file is not None:
        keys.setdefault("file", source.file)
    if source.has_other_sheets:
        keys["sheet"] = source.sheet
    if source.row is not None:
        keys["row"] = source.row
    if source.sentence_number is not None:
        keys["sentence_number"] = source.sentence_number
    if source.unit in _WRITTEN_UNITS:
        keys[source.unit] = source.number
    return keys


def sentence_keys(sentence: Sentence) -> Record:
    """Return the keys of a sentence's source and, if it is from a document, its `offsets`."""
    keys = source_keys(sentence.source)
    if sentence.in_document is not None:
        keys["offsets"] = list(map(list, sentence.in_document))
    return keys


def _why_no_sentence(record: Mapping[str, Any]) -> str:
    if isinstance(record.get("error"), str):  # a record that had no parse before
        return record["error"]
    return "a record needs `sentence`, a string, or `tokens`, a list of strings"


def _is_too_deep(record: Record) -> bool:
    level: list[Any] = [record]
    for _ in range(MAX_NESTING):
        members = (item.values() if isinstance(item, dict) else item for item in level)
        level = [item for own in members for item in own if isinstance(item, (dict, list))]
    return bool(level)


def _is_finite(value: object) -> bool:
    if isinstance(value, dict):
        return all(map(_is_finite, value.values()))
    if isinstance(value, list):
        return all(map(_is_finite, value))
    return not isinstance(value, float) or math.isfinite(value)
