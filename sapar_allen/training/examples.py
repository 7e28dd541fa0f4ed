"""Trees that are read once, and kept in a run for its trainer."""

from copy import copy
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

from sapar_allen.corpora.treebank import Treebank
from sapar_allen.trees.constraints import is_partial
from sapar_allen.trees.functions import functions_of


@dataclass(frozen=True)
class Examples:
    path: str  # a data path, or - for standard input
    treebank: Treebank
    tags: str | None = None  # a file of predicted POS tags

    def copy_to(self, folder: Path) -> list[bool]:
        """Write the clean trees, and say which are partial.

        Files with and without function tags stay apart, since the reader goes by the file.
        """
        treebank = copy(self.treebank)
        treebank.function_tags = True
        files = groupby(treebank.read_by_file(self.path), key=lambda pair: pair[0])
        are_partial: list[bool] = []
        folder.mkdir(parents=True, exist_ok=True)
        number, before = 0, None
        for trees in ([tree for _, tree in pairs] for _, pairs in files):
            has_functions = any(functions_of(x.label) for tree in trees for x in tree.brackets)
            number, before = number + (has_functions != before), has_functions
            with (folder / f"{number:06}.trees").open("a", encoding="utf-8") as file:
                file.writelines(f"{tree}\n" for tree in trees)
            are_partial += map(is_partial, trees)
        return are_partial

    def data_path(self, trees: str | Path) -> Any:
        """Return what a config gives the reader for these trees, wherever they are."""
        return (
            {"trees": str(trees), "tags": str(Path(self.tags).absolute())}
            if self.tags
            else str(trees)
        )
