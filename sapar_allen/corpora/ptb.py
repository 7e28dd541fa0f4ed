"""The Penn Treebank (LDC99T42): the Wall Street Journal, NLTK's sample of it, and Brown."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from sapar_allen.corpora.datapath import DataPath, corpus_files, file_numbers, refuse_copies
from sapar_allen.corpora.treebank import Treebank
from sapar_allen.patterns import lazy_re
from sapar_allen.trees.tree import Tree

_WSJ_FILE = lazy_re(r"wsj_(\d{4})\.(?:mrg|tree)", re.IGNORECASE)
_BROWN_FILE = lazy_re(r"c[a-r]\d\d\.mrg", re.IGNORECASE)
_SECTIONS = lazy_re(r"\d\d?([-+]\d\d?)*")  # as in 02-21
# File numbers: the first two of the four digits are the section.
_SPLITS = {"train": "200-2199", "dev": "2200-2299", "test": "2300-2399"}
_SIZES = {"train": 39_832, "dev": 1_700, "test": 2_416}
# NLTK's sample ends before section 02, so it has a split of its own.
_SAMPLE_END = 200
_SAMPLE_SPLITS = {"train": "1-159", "dev": "160-179", "test": "180-199"}
_SAMPLE_SIZES = {"train": 3_396, "dev": 273, "test": 245}


@dataclass
class PennTreebank(Treebank):
    """Reads the Penn Treebank's `wsj_` files, and those of its Brown corpus.

    A split is `train`, `dev`, `test`, `brown`, sections as in `#02-21`, or file numbers as in
    `#200-299`. In NLTK's sample, numbers are always those of files.
    """

    file_name = _WSJ_FILE

    def files(self, path: DataPath) -> list[Path]:
        """Return a split's files in order. With no split, that is the Journal, or else Brown."""
        if not path.location.is_dir():
            return [path.location]
        brown = [file for _, file in corpus_files(path.location, _BROWN_FILE)]
        wsj = [(int(name[1]), file) for name, file in corpus_files(path.location, _WSJ_FILE)]
        if path.split == "brown":
            return refuse_copies(brown)
        if not wsj and not path.split:
            return refuse_copies(brown) if brown else super().files(path)
        if path.split:
            is_sample = all(number < _SAMPLE_END for number, _ in wsj)
            wanted = file_numbers(path.split, _SAMPLE_SPLITS if is_sample else _SPLITS)
            names_sections = not is_sample and _SECTIONS.fullmatch(path.split)
            unit = 100 if names_sections else 1
            wsj = [(number, file) for number, file in wsj if number // unit in wanted]
        return refuse_copies([file for _, file in sorted(wsj)])

    def published_size(self, split: str, files: list[Path]) -> int | None:
        """Return the number of trees in a standard split of the corpus, or of NLTK's sample."""
        first = _WSJ_FILE.match(files[0].name)
        if first and int(first[1]) < _SAMPLE_END:
            return _SAMPLE_SIZES.get(split)
        return _SIZES.get(split)

    def adapt(self, tree: Tree, split: str) -> Tree:
        """Turn the undecided label PRT|ADVP into PRT, in the training split alone."""
        if split == "train":
            brackets = tuple(
                bracket._replace(label=bracket.label.replace("PRT|ADVP", "PRT"))
                for bracket in tree.brackets
            )
            tree = replace(tree, brackets=brackets)
        return super().adapt(tree, split)
