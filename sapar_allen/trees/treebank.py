"""Clean trees from a data path: a file, a folder, or a corpus folder with a `#split`."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar

from sapar_allen.trees.cleaning import clean, strip_features
from sapar_allen.trees.datapath import DataPath, tree_files
from sapar_allen.trees.records import split_records
from sapar_allen.trees.syntax import parse_trees
from sapar_allen.trees.textfile import InputError, read_lines, refuse_utf8
from sapar_allen.trees.tree import Tree

logger = logging.getLogger(__name__)


@dataclass
class Treebank:
    """Any bracketed files. A subclass knows one corpus's file names, splits and quirks."""

    encoding: str = "utf-8"
    skip_bad_trees: bool = False
    drop_spare_s: bool = False  # Genia has an extra S under every root

    allow_surplus: ClassVar[bool] = False

    def read(self, data_path: str | Path) -> Iterator[Tree]:
        """Yield the trees in order, then log how many were read and skipped."""
        path = DataPath.parse(data_path)
        files = self.files(path)
        if not files:
            raise InputError(f"{data_path}: no treebank files there")
        skipped: Counter[str] = Counter()
        count = 0
        for file in files:
            for tree in self._read_file(file, skipped):
                count += 1
                yield self.adapt(tree, path.split)
        reasons = "".join(f", {number} {reason}" for reason, number in skipped.items())
        summary = f"read {count} trees from {len(files)} files, skipped {skipped.total()}{reasons}"
        if not count:
            raise InputError(f"{data_path}: {summary}")
        logger.log(logging.WARNING if skipped else logging.INFO, "%s: %s", data_path, summary)
        published = self.published_size(path.split, files)
        if published not in (None, count):
            logger.warning(
                "%s: %d trees, but the standard split has %d, so scores may not be comparable",
                *(data_path, count, published),
            )

    def files(self, path: DataPath) -> list[Path]:
        """Return the files to read. A split is a folder or a file of that name."""
        files = tree_files(path.location)
        if not path.split:
            return files
        return [
            file
            for file in files
            for parts in [file.relative_to(path.location).parts]
            if any(part.lower().partition(".")[0] == path.split for part in parts)
        ]

    def published_size(self, split: str, files: list[Path]) -> int | None:
        return None

    def reason_to_skip(self, raw: Tree) -> str | None:
        """Say why a well-formed tree is not one of the corpus's sentences."""
        return None

    def adapt(self, tree: Tree, split: str) -> Tree:
        """Make the corpus's own changes to a clean tree."""
        below = tree.brackets[1:3]
        if self.drop_spare_s and len(below) == 2:
            whole = (0, len(tree.words))
            if below[0] == ("S", *whole) and below[1][1:] == whole:
                return replace(tree, brackets=tree.brackets[:1] + tree.brackets[2:])
        return tree

    def _read_file(self, file: Path, skipped: Counter[str]) -> Iterable[Tree]:
        refuse_utf8(file, self.encoding)
        for record in split_records(map(strip_features, read_lines(file, self.encoding))):
            try:
                raw_trees = parse_trees(record.text, allow_surplus=self.allow_surplus)
                trees = [clean(raw) for raw in raw_trees]
            except InputError as error:
                message = f"{file}, line {record.line}: {error}"
                if not self.skip_bad_trees:
                    raise InputError(f"{message}. `skip_bad_trees` leaves such trees out") from None
                logger.warning("skipping %s", message)
                skipped["malformed"] += 1
                continue
            for raw, tree in zip(raw_trees, trees, strict=True):
                if reason := (self.reason_to_skip(raw) if tree.words else "with no words"):
                    skipped[reason] += 1
                else:
                    yield tree
