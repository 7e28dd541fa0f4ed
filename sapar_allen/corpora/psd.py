"""The Penn historical corpora's .psd files, and those of their kin, such as IcePaHC."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar

from sapar_allen.corpora.datapath import DataPath, corpus_files, named_part
from sapar_allen.corpora.treebank import Treebank
from sapar_allen.patterns import lazy_re
from sapar_allen.trees.functions import bare_label
from sapar_allen.trees.syntax import Entry
from sapar_allen.trees.tree import Tree

_FILE = lazy_re(r".*\.psd")
_MARKUP = ("ID", "CODE", "LB", "METADATA", "VERSION")
_EMPTY = lazy_re(r"\*(\S+\*)?([-=]\d+)?|0([-=]\d+)?")
_COMMENT = lazy_re(r"^/(~?)\*\s*$.*?^\*\1/\s*$", re.MULTILINE | re.DOTALL)  # CorpusSearch's
_LEMMA_SHARE = 0.9  # of a file's words have a hyphen inside, if they are written word-lemma


@dataclass
class PennHistorical(Treebank):
    """Reads .psd files, without their ids, comments, empty elements and lemmas."""

    file_name = _FILE
    knows_markup: ClassVar[bool] = True

    def files(self, path: DataPath) -> list[Path]:
        """Return a folder's .psd files in a split, or if it has none, any treebank files."""
        if not path.location.is_dir():
            return super().files(path)
        found = [file for _, file in corpus_files(path.location, _FILE)]
        if not found:
            return super().files(path)
        return named_part(found, path) if path.split else found

    def entries_in(
        self, file: str | Path, lines: Iterable[str], split: str = ""
    ) -> Iterator[Entry]:
        """Return a file's entries, without comments, and without lemmas as in `word-lemma`.

        The file is read at once, since only the whole of it tells if it has lemmas.
        """
        text = "\n".join(line.rstrip("\r\n") for line in lines)
        text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
        entries = list(super().entries_in(file, text.split("\n"), split))
        words = [word for entry in entries if entry.tree for word in entry.tree.words]
        hyphenated = sum("-" in word[1:-1] for word in words)
        if hyphenated <= _LEMMA_SHARE * len(words):
            return iter(entries)
        return (
            entry._replace(tree=entry.tree and _without_lemmas(entry.tree)) for entry in entries
        )

    def mend(self, raw: Tree) -> Tree:
        """Tag what is no word as an empty element, so that the clean-up removes it."""
        tags = [
            "-NONE-" if _is_no_word(bare_label(tag), word) else tag
            for tag, word in zip(raw.tags, raw.words, strict=True)
        ]
        for label, start, end in raw.brackets:
            if label in _MARKUP:
                tags[start:end] = ["-NONE-"] * (end - start)
        return replace(raw, tags=tuple(tags))


def _is_no_word(tag: str, word: str) -> bool:
    return tag in _MARKUP or (tag != "NUM" and _EMPTY.fullmatch(word) is not None)


def _without_lemmas(tree: Tree) -> Tree:
    return replace(tree, words=tuple(map(_word_of, tree.words)))


def _word_of(leaf: str) -> str:
    """Return the word of a leaf that is written `word-lemma`.

    A word with hyphens mostly has as many in its lemma, so the middle one parts the two.
    """
    hyphens = [position for position in range(1, len(leaf) - 1) if leaf[position] == "-"]
    return leaf[: hyphens[len(hyphens) // 2]] if hyphens else leaf
