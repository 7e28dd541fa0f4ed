"""Alpino's XML, in which the Alpino and Lassy treebanks of Dutch come."""

import logging
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree import ElementTree

from sapar_allen.corpora.crossing import Branch, function_tag, with_branches_raised
from sapar_allen.errors import InputError
from sapar_allen.files.lines import file_name, is_undecodable, wrong_encoding
from sapar_allen.trees.syntax import Entry
from sapar_allen.trees.tree import UNKNOWN_TAG, Tree

logger = logging.getLogger(__name__)


def alpino_entries(file: str | Path, lines: Iterable[str]) -> Iterator[Entry]:
    """Yield the tree of each `alpino_ds` element. Then report the branches that were raised."""
    parser: ElementTree.XMLPullParser = ElementTree.XMLPullParser(["start", "end"])
    start = raised = blank = 0
    try:
        for number, line in enumerate(lines, start=1):
            if is_undecodable(line):
                yield Entry(file, number, None, wrong_encoding(), malformed=True)
                return
            if number == blank + 1:  # XML allows no white space before its declaration
                line = line.lstrip()
                blank += not line
            parser.feed(line)
            for event, element in parser.read_events():  # type: ignore[misc]
                if not isinstance(element, ElementTree.Element) or element.tag != "alpino_ds":
                    continue
                if event == "start":
                    start = number
                    continue
                try:
                    tree, count = _tree(element)
                    raised += count
                    yield Entry(file, start, tree)
                except InputError as error:
                    yield Entry(file, start, None, str(error), malformed=True)
                element.clear()
        parser.close()
    except ElementTree.ParseError as error:
        number = blank + error.position[0]
        yield Entry(file, number, None, f"this is not XML ({error})", malformed=True)
    if raised:
        logger.warning("%s: raised %d crossing branches", file_name(file), raised)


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
