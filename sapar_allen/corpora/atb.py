"""The Arabic Treebank, parts 1 to 3 (LDC2003T06, LDC2004T02, LDC2005T20)."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from sapar_allen.corpora.arabic import arabic_script, short_tag
from sapar_allen.corpora.atb_split import PARTS, split_of
from sapar_allen.corpora.datapath import DataPath, corpus_files, refuse_copies
from sapar_allen.corpora.treebank import Treebank
from sapar_allen.errors import InputError
from sapar_allen.patterns import lazy_re
from sapar_allen.trees.tree import Tree

_FILE = lazy_re(rf"(?:{'|'.join(f'({part})' for part in PARTS)}).*\.tree", re.IGNORECASE)
_NULL_IN_A_WORD = lazy_re(r"(?<=[^\s()])\(null\)|\(null\)(?=[^\s()])")
_SIZES = {"train": 18_969, "dev": 2_302, "test": 2_337}


@dataclass
class ArabicTreebank(Treebank):
    """Reads the Arabic Treebank in Arabic script, with the Johns Hopkins split.

    Attributes:
        short_tags: Whether to map the long morphological tags to the augmented Bies set.
    """

    short_tags: bool = False

    file_name = _FILE
    loose_lines = True

    def prepare(self, line: str) -> str:
        """Remove each `(null)` that is part of a word, since it would be read as a bracket."""
        return _NULL_IN_A_WORD.sub("", line)

    def files(self, path: DataPath) -> list[Path]:
        """Return the files of a split or of the whole corpus, in order of part and name."""
        found = corpus_files(path.location, _FILE)
        if not found and not path.split:
            return super().files(path)
        if path.split and path.split not in _SIZES:
            raise InputError(f"unknown split #{path.split}: use {', '.join(_SIZES)}")
        # Both forms have the same file names. The paper reads the unvocalised one.
        unvocalised = [
            (name, file) for name, file in found if file.parent.name.lower() != "with-vowel"
        ]
        found = unvocalised or found
        # The group of `_FILE` that matched is the number of the part.
        parts = sorted((name.lastindex or 0, name[0].lower(), file) for name, file in found)
        return refuse_copies(
            [file for part, name, file in parts if path.split in ("", split_of(part, name))]
        )

    def published_size(self, split: str, files: list[Path]) -> int | None:
        """Return the number of trees in a standard split, or None for any other."""
        return _SIZES.get(split)

    def reason_to_skip(self, raw: Tree) -> str | None:
        """Skip a tagged word that stands outside any phrase."""
        return None if raw.brackets else "a lone leaf"

    def adapt(self, tree: Tree, split: str) -> Tree:
        """Put the words into Arabic script, and shorten the tags if that was asked for."""
        words = tuple(map(arabic_script, tree.words, tree.tags))
        tags = tuple(map(short_tag, tree.tags)) if self.short_tags else tree.tags
        return super().adapt(replace(tree, words=words, tags=tags), split)
