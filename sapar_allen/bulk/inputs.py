"""Each input format as a stream of records, one for each line of output."""

import re
from collections.abc import Callable, Iterator

from sapar_allen.predictors.records import LOOKS_LIKE_JSON, Record, json_record
from sapar_allen.predictors.words import split_sentences
from sapar_allen.trees.textfile import place, read_lines
from sapar_allen.trees.treebank import Treebank

FORMATS = ("text", "lines", "tokens", "jsonl", "trees")
_LOOKS_LIKE_A_TREE = re.compile(r"\s*\(\s*[A-Z1]*\s*\([A-Z]+[-=\w]* .*\)\s*\)\s*$")


def read_input(path: str, input_format: str, treebank: Treebank) -> Iterator[Record]:
    """`treebank` gives the encoding of every format, and reads `trees`."""
    if input_format == "trees":
        for entry in treebank.entries(path):
            tree = entry.tree
            keys = {} if tree is None else {"tokens": tree.words, "pos_tags": tree.tags}
            yield Record.at(entry.where, entry.problem, True, **keys)
        return
    lines = read_lines(path, treebank.encoding)
    numbered = split_sentences(lines) if input_format == "text" else enumerate(lines, start=1)
    for number, line in numbered:
        yield _READERS[input_format](line, place(path, number))


def _sentence(line: str, where: str) -> Record:
    for looks, name in ((LOOKS_LIKE_JSON, "jsonl"), (_LOOKS_LIKE_A_TREE, "trees")):
        if looks.match(line):
            return Record.at(where, f"this is not plain text. Try --input-format {name}")
    return Record.at(where, sentence=line)


_READERS: dict[str, Callable[[str, str], Record]] = {
    "text": _sentence,
    "lines": _sentence,
    "tokens": lambda line, where: Record.at(where, tokens=line.split()),
    "jsonl": json_record,
}
