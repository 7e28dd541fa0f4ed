"""Each input format as a stream of records, one for each line of output."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from sapar_allen.corpora.tagfile import with_tags
from sapar_allen.corpora.treebank import Treebank
from sapar_allen.documents.kinds import DOCUMENTS
from sapar_allen.files.lines import MAX_LINE, TOO_LONG, LongLine, place, read_lines, saved_lines
from sapar_allen.inputs.prose import read_document, read_plain
from sapar_allen.parsing.checking import Record
from sapar_allen.text.words import Segmenter

FORMATS = ("text", "lines", "tokens", "jsonl", "csv", "trees", *DOCUMENTS, "xlsx", "parquet")
BLANK_LINE = "a blank line"
MAX_NESTING = 100  # of a JSON record. Sending a deeper one to a worker would overflow the stack
_LOOKS_LIKE_JSON = re.compile(r"""\{ ?(["']|\}$|$)|\[ ?(\{|\]$|"[^"]*" ?[,\]]|$)""")
_LOOKS_LIKE_A_TREE = re.compile(r"\( ?[A-Z1]* ?\([A-Z]+[-=\w]* .*\) ?\)$")


def read_input(
    path: str, input_format: str, treebank: Treebank, segmenter: Segmenter | None = None
) -> Iterator[Record]:
    """`treebank` gives the encoding of every format, and reads `trees`."""
    if input_format == "trees":
        for entry in treebank.entries(path):
            tree = entry.tree
            keys = {} if tree is None else {"tokens": tree.words, "pos_tags": tree.tags}
            is_blank = tree is None and not entry.malformed
            yield Record(keys, entry.where, entry.problem, escaped=True, is_blank=is_blank)
    elif input_format in DOCUMENTS:
        yield from read_document(path, input_format, treebank.encoding, segmenter)
    elif input_format == "text":
        lines = saved_lines(path, treebank.encoding, MAX_LINE)
        for record in read_plain(lines, lambda line: place(path, line), {"file": path}, segmenter):
            yield record._replace(problem=record.problem or _other_format(record.keys["sentence"]))
    else:
        for number, line in enumerate(read_lines(path, treebank.encoding, MAX_LINE), start=1):
            read = _too_long if isinstance(line, LongLine) else _READERS[input_format]
            yield read(line, place(path, number))


def read_with_tags(path: str, treebank: Treebank, tag_file: str) -> Iterator[Record]:
    """The model gets the file's tags. The trees keep their own, which EVALB needs."""
    for number, (tree, tags) in enumerate(with_tags(treebank.read(path), tag_file), start=1):
        keys = {"tokens": tree.words, "pos_tags": tags}
        yield Record(keys, f"{path}, tree {number}", escaped=True, gold_tags=tree.tags)


def read_any_lines(path: str) -> Iterator[Record]:
    """Yield a record for each line that is not blank. If the first is JSON, all must be."""
    read = None
    for number, line in enumerate(read_lines(path, limit=MAX_LINE), start=1):
        if isinstance(line, LongLine):
            yield _too_long(line, place(path, number))
        elif line.strip():
            read = read or (json_record if _LOOKS_LIKE_JSON.match(_outline(line)) else any_line)
            yield read(line, place(path, number))


def any_line(line: str, where: str) -> Record:
    """Read a line as JSON if it looks like JSON, and otherwise as a sentence."""
    if _LOOKS_LIKE_JSON.match(_outline(line)):
        return json_record(line, where)
    return Record({"sentence": line.strip()}, where)


def json_record(line: str, where: str) -> Record:
    if not line.strip():
        return Record({}, where, BLANK_LINE, is_blank=True)
    try:
        value = json.loads(line)
    except json.JSONDecodeError as error:
        return Record({}, where, f"not JSON ({error.msg} at column {error.colno})")
    except (ValueError, RecursionError) as error:
        return Record({}, where, f"not JSON ({error})")
    if not isinstance(value, dict):
        return Record({}, where, 'not a JSON object, such as {"sentence": "..."}')
    if line.count("[") + line.count("{") > MAX_NESTING and _is_too_deep(value):
        return Record({}, where, f"the record is nested over {MAX_NESTING} deep")
    return Record(value, where)


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_NESTING):
        members = (item.values() if isinstance(item, dict) else item for item in level)
        level = [item for own in members for item in own if isinstance(item, (dict, list))]
    return bool(level)


def _outline(line: str) -> str:
    """Return a line's two ends, with single spaces, so that a pattern's work is bounded."""
    line = line.strip()
    return " ".join((line if len(line) < 2000 else line[:1000] + line[-1000:]).split())


def _other_format(text: str) -> str:
    if text.lstrip()[:1] in ("{", "[", "("):
        for looks, name in ((_LOOKS_LIKE_JSON, "jsonl"), (_LOOKS_LIKE_A_TREE, "trees")):
            if looks.match(_outline(text)):
                return f"this is not plain text. Try --input-format {name}"
    return ""


def _too_long(line: str, where: str) -> Record:
    return Record({}, where, TOO_LONG)


_READERS: dict[str, Callable[[str, str], Record]] = {
    "lines": lambda line, where: Record({"sentence": line}, where, _other_format(line)),
    "tokens": lambda line, where: Record({"tokens": line.split()}, where),
    "jsonl": json_record,
}
