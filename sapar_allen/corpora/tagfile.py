"""Predicted POS tags from a side file, matched to a treebank's trees by order."""

import re
from collections.abc import Iterable, Iterator

from sapar_allen.errors import InputError
from sapar_allen.files.lines import is_undecodable, read_lines
from sapar_allen.patterns import lazy_re
from sapar_allen.trees.escapes import plain_text
from sapar_allen.trees.tree import Tree

GOLD = "gold"  # in the place of a file, this asks for the trees' own tags
# A tag such as NOUN_PROP has a `_` too, but after no small letter and nothing outside ASCII.
_HAS_A_WORD = lazy_re(r"(?=[^_/]*[a-z\x80-\U0010ffff]|[^A-Z]).+[_/][^_/a-z]+")


def with_tags(trees: Iterable[Tree], path: str) -> Iterator[tuple[Tree, list[str]]]:
    """Yield each tree with its tags from a file, which has one line for each tree.

    Args:
        trees: Clean trees, in the file's order.
        path: A file of tags, or of word_TAG or word/TAG items. `GOLD` gives the trees' own tags.
    """
    if path == GOLD:
        yield from ((tree, list(tree.tags)) for tree in trees)
        return
    lines = ((number, line) for number, line in enumerate(read_lines(path), 1) if line.strip())
    for count, tree in enumerate(trees, start=1):
        number, line = next(lines, (0, ""))
        if not number:
            raise InputError(f"{path}: ends after {count - 1} sentences, but the trees go on")
        if is_undecodable(line):
            raise InputError(f"{path}, line {number}: not UTF-8")
        items = re.findall(r"\S+", line, re.ASCII)
        if len(items) != len(tree.words):
            raise InputError(
                f"{path}, line {number}: {len(items)} tags, but tree {count} has {len(tree.words)} "
                "words. The file needs one line a tree, and no tags for empty elements"
            )
        yield tree, _without_words(items, tree, f"{path}, line {number}")
    for number, _ in lines:
        raise InputError(f"{path}, line {number}: more sentences than there are trees")


def _without_words(items: list[str], tree: Tree, where: str) -> list[str]:
    """Return the tags among a line's items. Any words in them must be those of the tree."""
    tags = [_tag_in(item, word) for item, word in zip(items, tree.words, strict=True)]
    if not any(tags) and not all(map(_HAS_A_WORD.fullmatch, items)):
        return items
    for item, word, tag in zip(items, tree.words, tags, strict=True):
        if not tag:
            raise InputError(f"{where}: {item!r} does not tag the tree's word {word!r}")
    return [tag for tag in tags if tag]


def _tag_in(item: str, word: str) -> str | None:
    """Return the tag of an item that is this word with `_TAG` or `/TAG`, or else None."""
    for spelling in (word, plain_text(word)):
        if item.startswith((f"{spelling}_", f"{spelling}/")):
            return item[len(spelling) + 1 :]
    return None
