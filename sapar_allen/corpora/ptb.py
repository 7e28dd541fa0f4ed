"""The Penn Treebank (LDC99T42): the Wall Street Journal, NLTK's sample of it, and Brown."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from sapar_allen.corpora.datapath import DataPath, corpus_files, file_numbers, refuse_copies
from sapar_allen.corpora.treebank import Treebank
from sapar_allen.trees.tree import Tree

_WSJ_FILE = re.compile(r"wsj_(\d{4})\.(?:mrg|tree)", re.IGNORECASE)
_BROWN_FILE = re.compile(r"c[a-r]\d\d\.mrg", re.IGNORECASE)
_SECTIONS = re.compile(r"\d\d?([-+]\d\d?)*")  # as in 02-21
# File numbers: the first two of the four digits are the section.
_SPLITS = {"train": "200-2199", "dev": "2200-2299", "test": "2300-2399"}
_SIZES = {"train": 39_832, "dev": 1_700, "test": 2_416}
# NLTK's sample ends before section 02, so it has a split of its own.
_SAMPLE_END = 200
_SAMPLE_SPLITS = {"train": "1-159", "dev": "160-179", "test": "180-199"}
_SAMPLE_SIZES = {"train": 3_396, "dev": 273, "test": 245}


@dataclass
class PennTreebank(Treebank):
    file_name = _WSJ_FILE

    def files(self, path: DataPath) -> list[Path]:
        if not path.location.is_dir():
            return [path.location]
        brown = [file for _, file in corpus_files(path.location, _BROWN_FILE)]
        wsj = [(int(name[1]), file) for name, file in corpus_files(path.location, _WSJ_FILE)]
        if path.split == "brown" or not (wsj or path.split):
            return refuse_copies(brown) if brown or path.split else super().files(path)
        if path.split:
            is_sample = all(number < _SAMPLE_END for number, _ in wsj)
            wanted = file_numbers(path.split, _SAMPLE_SPLITS if is_sample else _SPLITS)
            unit = 100 if not is_sample and _SECTIONS.fullmatch(path.split) else 1
            wsj = [(number, file) for number, file in wsj if number // unit in wanted]
        return refuse_copies([file for _, file in sorted(wsj)])

    def published_size(self, split: str, files: list[Path]) -> int | None:
        first = _WSJ_FILE.match(files[0].name)
        return (_SAMPLE_SIZES if first and int(first[1]) < _SAMPLE_END else _SIZES).get(split)

    def adapt(self, tree: Tree, split: str) -> Tree:
        if split == "train":
            brackets = tuple(
                bracket._replace(label=bracket.label.replace("PRT|ADVP", "PRT"))
                for bracket in tree.brackets
            )
            tree = replace(tree, brackets=brackets)
        return super().adapt(tree, split)
