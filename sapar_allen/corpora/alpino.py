"""Alpino's XML, in which the Alpino and Lassy treebanks of Dutch come."""

import logging
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree import ElementTree

from sapar_allen.corpora.crossing import Branch, function_tag, with_branches_raised
from sapar_allen.errors import InputError
from sapar_allen.files.lines import file_name, is_undecodable, wrong_encoding
from sapar_allen.patterns import lazy_re
from sapar_allen.trees.syntax import Entry
from sapar_allen.trees.tree import UNKNOWN_TAG, Tree

logger = logging.getLogger(__name__)

_BOUNDARY = lazy_re(r"(?=<alpino_ds)|(?<=</alpino_ds>)")


def alpino_entries(file: str | Path, lines: Iterable[str]) -> Iterator[Entry]:
    """Yield the tree of each `alpino_ds` element. Then report the branches that were raised."""
    raised = 0
    for start, text in _sentences(lines):
        try:
            tree, count = _tree(_element(text))
            raised += count
            yield Entry(file, start, tree)
        except InputError as error:
            yield Entry(file, start, None, str(error), malformed=True)
    if raised:
        logger.warning("%s: raised %d crossing branches", file_name(file), raised)


def _sentences(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Yield each sentence's first line and its XML, so that a fault in one costs no other."""
    start = 0
    parts: list[str] = []
    for number, line in enumerate(lines, start=1):
        for part in _BOUNDARY.split(line):
            if part.startswith("<alpino_ds"):
                if parts:  # the one before was never closed
                    yield start, "".join(parts)
                start, parts = number, [part]
            elif parts or "<node" in part:
                start = start if parts else number
                parts.append(part)
            if parts and part.endswith("</alpino_ds>"):
                yield start, "".join(parts)
                parts = []
    if parts:
        yield start, "".join(parts)


def _element(text: str) -> ElementTree.Element:
    if is_undecodable(text):
        raise InputError(wrong_encoding())
    try:
        sentence = ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        raise InputError(f"this sentence is not XML ({error}, from its start)") from None
    if sentence.tag != "alpino_ds":
        raise InputError("this `node` stands in no `alpino_ds`")
    return sentence


def _tree(sentence: ElementTree.Element) -> tuple[Tree, int]:
    """Return a sentence's tree, without the nodes that only point to another."""
    top = sentence.find("node")
    if top is None:
        raise InputError("this sentence has no `node`")
    branches = {
        node: Branch(node.get("cat", "").upper(), function_tag(node.get("rel", "")))
        for node in top.iter("node")
    }
    for node, branch in branches.items():
        branch.children = [branches[child] for child in node.findall("node")]
    leaves = [node for node in branches if node.get("word")]
    if not all(node.get("begin", "").isdecimal() for node in leaves):
        raise InputError("a word has no number as its `begin`")
    leaves.sort(key=lambda node: int(node.attrib["begin"]))
    for position, node in enumerate(leaves):
        branches[node].position = position
        branches[node].label = node.get("pt") or node.get("pos") or UNKNOWN_TAG
    return with_branches_raised(branches[top], [node.attrib["word"] for node in leaves])
