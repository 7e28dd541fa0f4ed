"""Trees that are read once, and kept in a run for its trainer."""

import logging
import random
from copy import copy
from dataclasses import dataclass
from itertools import groupby, takewhile
from pathlib import Path

from sapar_allen.corpora.datapath import DataPath
from sapar_allen.corpora.tagfile import GOLD
from sapar_allen.corpora.treebank import Treebank
from sapar_allen.files.lines import STANDARD_INPUT
from sapar_allen.training.lengthening import long_trees
from sapar_allen.trees.constraints import is_partial
from sapar_allen.trees.functions import functions_of
from sapar_allen.trees.syntax import Typed

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Examples:
    """Trees that a user named for training or dev, with the way to read them."""

    path: str  # a data path, or - for standard input
    treebank: Treebank
    tags: str | None = None  # a file of predicted POS tags

    def files(self) -> list[Path]:
        """Return the files that hold the trees."""
        return self.treebank.files(DataPath.parse(self.path))

    def typed_sentences(self) -> list[Typed]:
        """Return the sentences as they were typed, or none if the treebank lacks their text."""
        if self.path == STANDARD_INPUT:  # which can be read only once
            return []
        entries = self.treebank.entries(self.path)
        typed = (entry.typed for entry in entries if entry.tree is not None)
        return [sentence for sentence in takewhile(bool, typed) if sentence]

    def copy_to(self, folder: Path) -> list[bool]:
        """Write the clean trees, and say which are partial.

        Files with and without function tags stay apart, since the reader goes by the file.
        """
        treebank = copy(self.treebank)
        treebank.function_tags = True
        files = groupby(treebank.read_by_file(self.path), key=lambda pair: pair[0])
        are_partial: list[bool] = []
        folder.mkdir(parents=True, exist_ok=True)
        number = 0
        had_functions = None
        for _, pairs in files:
            trees = [tree for _, tree in pairs]
            has_functions = any(
                functions_of(bracket.label) for tree in trees for bracket in tree.brackets
            )
            if has_functions != had_functions:
                number += 1
            had_functions = has_functions
            with (folder / f"{number:06}.trees").open("a", encoding="utf-8") as file:
                file.writelines(f"{tree}\n" for tree in trees)
            are_partial += map(is_partial, trees)
        return are_partial

    def data_path(self, trees: str | Path) -> str | dict[str, str]:
        """Return what a config gives the reader for these trees, wherever they are."""
        if not self.tags:
            return str(trees)
        tags = GOLD if self.tags == GOLD else str(Path(self.tags).absolute())
        return {"trees": str(trees), "tags": tags}


def add_long_trees(folder: Path) -> None:
    """Put grown trees beside each file of trees, so that a model stays sound on long sentences."""
    chance = random.Random(1)
    count = 0
    for file in sorted(folder.rglob("*.trees")):
        grown = long_trees(list(Treebank(function_tags=True).read(file)), chance)
        count += len(grown)
        if grown:
            lines = "".join(f"{tree}\n" for tree in grown)
            file.with_suffix(".long.trees").write_text(lines, encoding="utf-8")
    logger.info("Added %d long trees, grown from the phrases of the others", count)
