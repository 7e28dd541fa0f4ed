"""Each input format as a stream of records, one for each line of output."""

import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from sapar_allen.corpora.tagfile import with_tags
from sapar_allen.corpora.treebank import Treebank
from sapar_allen.files.lines import MAX_LINE, TOO_LONG, LongLine, place, read_lines, saved_lines
from sapar_allen.parsing.records import Record
from sapar_allen.text.sentences import Unread, split_sentences
from sapar_allen.text.words import Segmenter

FORMATS = ("text", "lines", "tokens", "jsonl", "csv", "trees")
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
    elif input_format == "text":
        lines = saved_lines(path, treebank.encoding, MAX_LINE)
        for record in _document(lines, lambda line: place(path, line), {"file": path}, segmenter):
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


def read_text(
    text: str, where: str, kept: Mapping[str, Any], segmenter: Segmenter | None
) -> Iterator[Record]:
    """Yield a record for each sentence of a document in memory. Each gets the keys in `kept`."""
    return _document(io.StringIO(text, newline=""), lambda _: where, kept, segmenter)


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


def _document(
    lines: Iterable[str],
    where: Callable[[int], str],
    kept: Mapping[str, Any],
    segmenter: Segmenter | None,
) -> Iterator[Record]:
    for number, sentence in enumerate(split_sentences(lines, segmenter), start=1):
        own = {**kept, "sentence_number": number}
        if isinstance(sentence, Unread):
            yield Record({"sentence": ""}, where(sentence.line), sentence.problem, kept=own)
            continue
        starts = (sentence.start + offset for offset in sentence.found.offsets)
        own["offsets"] = [
            [start, start + len(word)]
            for start, word in zip(starts, sentence.found.words, strict=True)
        ]
        yield Record(
            {"sentence": sentence.text}, where(sentence.line), found=sentence.found, kept=own
        )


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
