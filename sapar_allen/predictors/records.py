"""The predictor's input: lines to records, and a record to checked words and tags."""

import json
import re
from collections.abc import Iterator
from typing import Any

from sapar_allen.predictors.words import split_words
from sapar_allen.trees.textfile import InputError, is_undecodable, place, read_lines

# Records are sorted by length within a window. Its size is fixed, so that a resumed or distributed
# run forms the same batches as a plain one, and so gets the same floats.
WINDOW = 512

LOOKS_LIKE_JSON = re.compile(r"""\s*(\{\s*(["']|\}?\s*$)|\[\s*(\{|\]\s*$|"[^"]*"\s*[,\]]|$))""")
_HAN = re.compile("[\u4e00-\u9fff]")
_LONGEST_HAN_WORD = 15


class Record(dict[str, Any]):
    """A record from a file. It knows its place, and what was wrong if it could not be read."""

    where = ""
    problem = ""
    escaped = False  # its tokens are the leaves of a tree, and go back into one unchanged

    @classmethod
    def at(cls, where: str, problem: str = "", escaped: bool = False, /, **keys: Any) -> "Record":
        record = cls(keys)
        record.where, record.problem, record.escaped = where, problem, escaped
        return record


def json_record(line: str, where: str) -> Record:
    try:
        value = json.loads(line)
    except (ValueError, RecursionError) as error:
        reason = (
            f"{error.msg} at column {error.colno}"
            if isinstance(error, json.JSONDecodeError)
            else error
        )
        return Record.at(where, f"not JSON ({reason})" if line.strip() else "a blank line")
    if not isinstance(value, dict):
        return Record.at(where, 'not a JSON object, such as {"sentence": "..."}')
    return Record.at(where, **value)


def line_record(line: str, where: str) -> Record:
    """Read a line as JSON if it looks like JSON, and otherwise as a sentence."""
    if LOOKS_LIKE_JSON.match(line):
        return json_record(line, where)
    return Record.at(where, sentence=line.strip())


def read_records(path: str) -> Iterator[Record]:
    """Yield a record for each line that is not blank. If the first is JSON, all must be."""
    read = None
    for number, line in enumerate(read_lines(path), start=1):
        if line.strip():
            read = read or (json_record if LOOKS_LIKE_JSON.match(line) else line_record)
            yield read(line, place(path, number))


def words_and_tags(record: Any, max_words: int) -> tuple[list[str], list[str] | None]:
    if not isinstance(record, dict):
        raise InputError('a record must be an object, such as {"sentence": "..."}')
    if problem := getattr(record, "problem", ""):
        raise InputError(problem)
    if record.get("tokens") is not None:
        words = _strings(record, "tokens")
    elif isinstance(record.get("sentence"), str):
        words = _sentence_words(record["sentence"], max_words)
    else:
        raise InputError("a record needs `sentence`, a string, or `tokens`, a list of strings")
    if not words:
        raise InputError("there are no words to parse")
    _check_length(len(words), max_words)
    tags = None if record.get("pos_tags") is None else _strings(record, "pos_tags")
    if tags is not None and len(tags) != len(words):
        raise InputError(f"{len(tags)} `pos_tags` for {len(words)} words")
    return words, tags


def _sentence_words(sentence: str, max_words: int) -> list[str]:
    _check_text(sentence)
    chunks = sentence.split()
    _check_length(len(chunks), max_words)  # before the slower splitting
    if not sentence.isascii() and any(len(_HAN.findall(c)) > _LONGEST_HAN_WORD for c in chunks):
        raise InputError("Chinese text must be split into words first: give `tokens`")
    return split_words(sentence)


def _strings(record: dict[str, Any], key: str) -> list[str]:
    items = record[key]
    if not isinstance(items, (list, tuple)):
        raise InputError(f"`{key}` must be a list of strings")
    for number, item in enumerate(items, start=1):
        if not isinstance(item, str) or not item:
            found = "empty" if item == "" else f"of type {type(item).__name__}"
            raise InputError(f"`{key}` must be a list of strings, but item {number} is {found}")
    _check_text("".join(items))
    return list(items)


def _check_text(text: str) -> None:
    if is_undecodable(text) or "\0" in text:
        raise InputError("the text is not UTF-8, or holds a NUL character. Save it as UTF-8")


def _check_length(length: int, max_words: int) -> None:
    if length > max_words:
        raise InputError(
            f"{length} words, over the limit of {max_words}. Split the text, or raise `max_words`"
        )
