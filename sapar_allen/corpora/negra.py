"""Negra's export format, versions 3 and 4, in which Negra, TIGER and TüBa-D/Z come."""

import logging
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from sapar_allen.corpora.crossing import Branch, function_tag, with_branches_raised
from sapar_allen.errors import InputError
from sapar_allen.files.lines import file_name, is_undecodable, wrong_encoding
from sapar_allen.patterns import lazy_re
from sapar_allen.trees.syntax import Entry
from sapar_allen.trees.tree import Tree

logger = logging.getLogger(__name__)

_PHRASE = lazy_re(r"#([5-9]\d\d|\d{4,})")  # the phrases are numbered from 500
_ROOT = "0"
_NO_END = "this sentence has no #EOS"


def export_entries(file: str | Path, lines: Iterable[str]) -> Iterator[Entry]:
    """Yield the tree between each #BOS and #EOS. Then report the branches that were raised."""
    rows: list[list[str]] = []
    start = raised = 0  # the line of the open #BOS, if there is one
    is_in_table = False  # of tags or editors, between #BOT and #EOT
    for number, line in enumerate(lines, start=1):
        columns = re.split(r"(?:^|\s)%%", line)[0].split()
        keyword = columns[0] if columns else ""
        if keyword == "#BOS":
            if start:
                yield Entry(file, start, None, _NO_END, malformed=True)
            start, rows = number, []
        elif keyword == "#EOS" and start:
            try:
                tree, count = _tree(rows)
                raised += count
                yield Entry(file, start, tree)
            except InputError as error:
                yield Entry(file, start, None, str(error), malformed=True)
            start = 0
        elif keyword in ("#BOT", "#EOT") and not start:
            is_in_table = keyword == "#BOT"
        elif columns and start:
            rows.append(columns)
        elif keyword == "#EOS" and not is_in_table:
            yield Entry(file, number, None, "this #EOS has no #BOS", malformed=True)
    if start:
        yield Entry(file, start, None, _NO_END, malformed=True)
    if raised:
        logger.warning("%s: raised %d crossing branches", file_name(file), raised)


def _without_lemma(columns: list[str]) -> list[str]:
    """Return a row's label, morphology, edge and parent.

    Secondary edges come in pairs, so an even number of columns means that there are lemmas.
    """
    return columns[2:6] if len(columns) % 2 == 0 else columns[1:5]


def _tree(rows: list[list[str]]) -> tuple[Tree, int]:
    """Return a sentence's tree, and how many of its branches were raised."""
    phrases = {_ROOT: Branch("")}
    words: list[str] = []
    with_parents = []
    parents = {_without_lemma(row)[-1] for row in rows if len(row) >= 5}
    for columns in rows:
        if is_undecodable(columns[0]):
            raise InputError(wrong_encoding())
        if len(columns) < 5:
            raise InputError(f"the line of {columns[0]!r} has {len(columns)} columns, and needs 5")
        label, _, edge, parent = _without_lemma(columns)
        branch = Branch(label, function_tag(edge))
        numbered = _PHRASE.fullmatch(columns[0])
        if numbered and numbered[1] in parents:  # or else it is a word, such as the hashtag #2020
            phrases[numbered[1]] = branch
        else:
            branch.position = len(words)
            words.append(columns[0])
        with_parents.append((branch, parent))
    for branch, parent in with_parents:
        if parent not in phrases:
            raise InputError(f"there is no phrase #{parent}, which is named as a parent")
        phrases[parent].children.append(branch)
    return with_branches_raised(phrases[_ROOT], words)
