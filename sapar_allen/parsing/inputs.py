"""Each input format as a stream of records, one for each line of output."""

import json
import re
from collections.abc import Callable, Iterator

from sapar_allen.corpora.treebank import Treebank
from sapar_allen.parsing.records import Record
from sapar_allen.text.sentences import split_sentences
from sapar_allen.textfile import place, read_lines

FORMATS = ("text", "lines", "tokens", "jsonl", "trees")
_LOOKS_LIKE_JSON = re.compile(r"""\s*(\{\s*(?:["']|\}\s*$|$)|\[\s*(\{|\]\s*$|"[^"]*"\s*[,\]]|$))""")
_LOOKS_LIKE_A_TREE = re.compile(r"\s*\(\s*[A-Z1]*\s*\([A-Z]+[-=\w]* .*\)\s*\)\s*$")


def read_input(path: str, input_format: str, treebank: Treebank) -> Iterator[Record]:
    """`treebank` gives the encoding of every format, and reads `trees`."""
    if input_format == "trees":
        for entry in treebank.entries(path):
            tree = entry.tree
            keys = {} if tree is None else {"tokens": tree.words, "pos_tags": tree.tags}
            yield Record(keys, entry.where, entry.problem, escaped=True)
        return
    lines = read_lines(path, treebank.encoding)
    numbered = split_sentences(lines) if input_format == "text" else enumerate(lines, start=1)
    for number, line in numbered:
        yield _READERS[input_format](line, place(path, number))


def read_any_lines(path: str) -> Iterator[Record]:
    """Yield a record for each line that is not blank. If the first is JSON, all must be."""
    read = None
    for number, line in enumerate(read_lines(path), start=1):
        if line.strip():
            read = read or (_json if _LOOKS_LIKE_JSON.match(line) else any_line)
            yield read(line, place(path, number))


def any_line(line: str, where: str) -> Record:
    """Read a line as JSON if it looks like JSON, and otherwise as a sentence."""
    if _LOOKS_LIKE_JSON.match(line):
        return _json(line, where)
    return Record({"sentence": line.strip()}, where)


def _json(line: str, where: str) -> Record:
    if not line.strip():
        return Record({}, where, "a blank line")
    try:
        value = json.loads(line)
    except json.JSONDecodeError as error:
        return Record({}, where, f"not JSON ({error.msg} at column {error.colno})")
    except (ValueError, RecursionError) as error:
        return Record({}, where, f"not JSON ({error})")
    if not isinstance(value, dict):
        return Record({}, where, 'not a JSON object, such as {"sentence": "..."}')
    return Record(value, where)


def _sentence(line: str, where: str) -> Record:
    for looks, name in ((_LOOKS_LIKE_JSON, "jsonl"), (_LOOKS_LIKE_A_TREE, "trees")):
        if looks.match(line):
            return Record({}, where, f"this is not plain text. Try --input-format {name}")
    return Record({"sentence": line}, where)


_READERS: dict[str, Callable[[str, str], Record]] = {
    "text": _sentence,
    "lines": _sentence,
    "tokens": lambda line, where: Record({"tokens": line.split()}, where),
    "jsonl": _json,
}
