"""Refuse, by name, the formats that bracket notation would misread."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from sapar_allen.errors import InputError
from sapar_allen.files.lines import place
from sapar_allen.patterns import lazy_re
from sapar_allen.process import option_name
from sapar_allen.trees.tree import Tree

_CONVERT = "which sapar cannot read. Convert it to brackets with no crossing branches"
_OPENINGS = {
    r"<(graph|terminals)\b": f"TIGER XML, {_CONVERT}",
    r"(#\S* )?[\w‧]+\([A-Za-z]+:.*\)#": f"the Sinica Treebank's format, {_CONVERT}",
    r"#begin document|\S+\s+\d+\s+0\s+\S+\s+\S+\s+\(TOP[(*]": (
        "the CoNLL-2012 format. Give {reader}"
    ),
}
_LINES_TO_CHECK = 50  # that are not blank
_NUMBERED_WORD = lazy_re(r"(\d{1,5})=.*")
_HISTORICAL_EMPTY = lazy_re(r"\*(pro|con|exp|arb)\*")


def checked_lines(file: str | Path, lines: Iterable[str]) -> Iterator[str]:
    """Yield a file's lines, or raise an `InputError` if they open as another format does.

    The opening lines are held back until all are checked, so that no other message comes first.
    """
    remaining = iter(lines)
    opening = []
    count = 0
    for line in remaining:
        opening.append(line)
        text = line.strip()[:2000]
        if text:
            count += 1
        if text.startswith("(") or count > _LINES_TO_CHECK:
            break
        for start, name in _OPENINGS.items():
            if re.match(start, re.sub(r"^<\?xml.*?\?>", "", text)):
                what = name.format(reader=option_name("reader", "conll2012"))
                raise InputError(f"{place(file, len(opening))}: this is {what}")
    yield from opening
    yield from remaining


def refuse_discontinuous(tree: Tree, file: str | Path, line: int) -> None:
    """Raise an `InputError` for a tree in the notation for crossing branches.

    Such trees number their words, as in (VP (VB 0=Wake) (RP 2=up)).
    """
    if tree.words and "=" in tree.words[0]:
        numbered = [_NUMBERED_WORD.fullmatch(word) for word in tree.words]
        if {int(match[1]) for match in numbered if match} == set(range(len(numbered))):
            raise InputError(f"{place(file, line)}: these are discontinuous brackets, {_CONVERT}")


def refuse_markup(tree: Tree, file: str | Path, line: int) -> None:
    """Raise an `InputError` for a tree with leaves that are no words, naming the reader to use.

    The Penn historical corpora and MASC have such leaves.
    """
    ends_in_id = tree.tags[-1:] == ("ID",) and all(
        bracket.end < len(tree.words) for bracket in tree.brackets[1:]
    )
    has_markup = ends_in_id and bool(tree.brackets) and not tree.brackets[0].label
    if "CODE" in tree.tags or "NP-SBJ" in tree.tags:
        leaves = zip(tree.tags, tree.words, strict=True)
        if any(_is_markup(tag, word) for tag, word in leaves):
            has_markup = True
    if has_markup:
        raise InputError(
            f"{place(file, line)}: (ID ...), (CODE ...) or an empty subject would be read as a "
            f"word. For the Penn historical format, give {option_name('reader', 'psd')}. "
            f"For MASC, give {option_name('reader', 'masc')}"
        )


def _is_markup(tag: str, word: str) -> bool:
    """Say if a leaf is a corpus's comment, or an empty subject that lacks the tag -NONE-."""
    if tag == "CODE":
        return word[0] + word[-1] in ("<>", "{}")
    return tag == "NP-SBJ" and _HISTORICAL_EMPTY.match(word) is not None
