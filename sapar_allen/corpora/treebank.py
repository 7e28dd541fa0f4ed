"""Read clean trees from a data path: a file, a folder, or a corpus folder with a `#split`."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import tee
from pathlib import Path
from typing import ClassVar

from sapar_allen.corpora.datapath import DataPath, named_part, tree_files, would_hold_trees
from sapar_allen.corpora.notations import converter_for
from sapar_allen.errors import InputError
from sapar_allen.files.lines import read_lines
from sapar_allen.process import option_name
from sapar_allen.trees.chunks import ROOT_LABELS
from sapar_allen.trees.cleaning import clean, strip_features
from sapar_allen.trees.constraints import check_marks
from sapar_allen.trees.foreign import refuse_markup
from sapar_allen.trees.square import with_round_brackets
from sapar_allen.trees.syntax import UNTAGGED_WORD, Entry, raw_entries
from sapar_allen.trees.tree import Tree

logger = logging.getLogger(__name__)


@dataclass
class Treebank:
    """Reads any treebank files. A subclass knows one corpus's file names, splits and quirks.

    The steps that a subclass can change are, in order: `files`, `lines`, `prepare`, `mend`, and
    after the standard clean-up, `reason_to_skip` and `adapt`.

    Attributes:
        encoding: That of the files.
        skip_bad_trees: Whether `read` warns of a malformed tree and goes on, or raises an error.
        drop_spare_s: Whether to remove the extra S that Genia has under every root.
        function_tags: Whether to keep them in the labels, as in NP-SBJ.
        traces: Whether to keep empty elements and indices.
        as_typed: Whether to keep bare words and the root's own name, and to read square brackets,
            as search and drawing do.
        file_name: The pattern of the corpus's file names, if no other corpus has such names.
        loose_lines: Whether its lines hold whole trees, at times with a surplus `)`.
        knows_markup: Whether `mend` deals with leaves that are no words, so that none is refused.
    """

    encoding: str = "utf-8"
    skip_bad_trees: bool = False
    drop_spare_s: bool = False
    function_tags: bool = False
    traces: bool = field(default=False, kw_only=True)
    as_typed: bool = field(default=False, kw_only=True, repr=False)

    file_name: ClassVar[re.Pattern[str] | None] = None
    loose_lines: ClassVar[bool] = False
    knows_markup: ClassVar[bool] = False

    def read(self, data_path: str | Path) -> Iterator[Tree]:
        """Yield the sentences' trees in order, then log how many were read and skipped."""
        return (tree for _, tree in self.read_by_file(data_path))

    def read_by_file(self, data_path: str | Path) -> Iterator[tuple[str | Path, Tree]]:
        """Yield each sentence's file and tree, then log how many were read and skipped."""
        return ((entry.file, tree) for entry, tree in self.read_with_entries(data_path))

    def read_with_entries(self, data_path: str | Path) -> Iterator[tuple[Entry, Tree]]:
        """Yield each sentence's entry and tree, then log how many were read and skipped."""
        path = DataPath.parse(data_path)
        files = self.some_files(path)
        skipped: Counter[str] = Counter()
        count = 0
        for entry in self._entries(files, path.split):
            if entry.tree is not None:
                count += 1
                yield entry, entry.tree
            elif not entry.malformed:
                skipped[entry.problem] += 1
            elif self.skip_bad_trees:
                logger.warning("skipping %s: %s", entry.where, entry.problem)
                skipped["malformed"] += 1
            else:
                raise InputError(
                    f"{entry.where}: {entry.problem}. "
                    f"To leave such trees out, set {option_name('skip_bad_trees')}"
                )
        reasons = "".join(f"; {reason}: {number}" for reason, number in skipped.items())
        summary = f"read {count} trees from {len(files)} files, skipped {skipped.total()}{reasons}"
        if not count:
            raise InputError(f"{data_path}: {summary}")
        logger.log(logging.WARNING if skipped else logging.INFO, "%s: %s", data_path, summary)
        published = self.published_size(path.split, files)
        if published not in (None, count):
            logger.warning(
                "%s: %d trees, but the standard split has %d, so scores may not be comparable",
                data_path,
                count,
                published,
            )

    def entries(self, data_path: str | Path) -> Iterator[Entry]:
        """Yield every tree's place, with the clean tree or the reason why there is none."""
        path = DataPath.parse(data_path)
        return self._entries(self.some_files(path), path.split)

    def entries_in(
        self, file: str | Path, lines: Iterable[str], split: str = ""
    ) -> Iterator[Entry]:
        """Yield the entries of one file's lines, each with a clean tree or why it has none."""
        for entry in self._raw_entries(file, lines):
            yield self._read_entry(entry, split)

    def cleaned(self, entry: Entry) -> Entry:
        """Return the entry of a tree that was given as an object, as if it had been read."""
        if entry.tree and "" in entry.tree.tags and not self.as_typed:
            return entry._replace(tree=None, problem=UNTAGGED_WORD, malformed=True)
        return self._read_entry(entry, split="")

    def files(self, path: DataPath) -> list[Path]:
        """Return the files to read. A split is a folder or a file of that name."""
        files = tree_files(path.location)
        return named_part(files, path) if path.split else files

    def lines(self, file: Path, split: str) -> Iterator[str]:
        """Return a file's lines. The split is for a corpus that has several splits in a file."""
        return read_lines(file, self.encoding)

    def prepare(self, line: str) -> str:
        """Return a line without what is no part of the bracket notation."""
        return strip_features(line)

    def mend(self, raw: Tree) -> Tree:
        """Make the corpus's own changes to a tree before the clean-up."""
        return raw

    def published_size(self, split: str, files: list[Path]) -> int | None:
        """Return how many trees the literature gives for this split, or None if it gives none."""
        return None

    def reason_to_skip(self, raw: Tree) -> str | None:
        """Return why a well-formed tree is not one of the corpus's sentences, or None if it is."""
        return None

    def adapt(self, tree: Tree, split: str) -> Tree:
        """Make the corpus's own changes to a clean tree."""
        below = tree.brackets[1:3]
        if self.drop_spare_s and len(below) == 2:
            whole = (0, len(tree.words))
            if below[0] == ("S", *whole) and below[1][1:] == whole:
                return replace(tree, brackets=tree.brackets[:1] + tree.brackets[2:])
        return tree

    def some_files(self, path: DataPath) -> list[Path]:
        """Return the files to read, or raise an `InputError` if there are none."""
        if files := self.files(path):
            return files
        split = f" for the split #{path.split}" if path.split else ""
        raise InputError(f"{path.location}: no treebank files there{split}")

    def sources(self, data_path: str, output: Path) -> list[Path]:
        """Return the files that would be read, unless `output` would be one of them next time."""
        path = DataPath.parse(data_path)
        if path.location.is_dir() and would_hold_trees(output, path):
            raise InputError(f"{output} would be read as a part of {data_path}. Write it elsewhere")
        return self.files(path)

    def _entries(self, files: list[Path], split: str) -> Iterator[Entry]:
        for file in files:
            yield from self.entries_in(file, self.lines(file, split), split)

    def _raw_entries(self, file: str | Path, lines: Iterable[str]) -> Iterator[Entry]:
        """Return a file's trees as they are written or, from another notation, converted."""
        lines, ahead = tee(lines)
        if convert := converter_for(ahead):
            return convert(file, lines)
        if self.as_typed:
            lines = with_round_brackets(lines)
        lines = map(self.prepare, lines)
        return raw_entries(file, lines, loose_lines=self.loose_lines, bare_words=self.as_typed)

    def _read_entry(self, entry: Entry, split: str) -> Entry:
        """Return a raw entry cleaned. Markup that this reader does not know stops the reading."""
        if entry.tree is None:
            return entry
        if not self.knows_markup:
            refuse_markup(entry.tree, entry.file, entry.line)
        return self._cleaned(entry, entry.tree, split)

    def _cleaned(self, entry: Entry, raw: Tree, split: str) -> Entry:
        """Return an entry with its tree cleaned, or with the problem that leaves it none."""
        try:
            tree = clean(self.mend(raw), function_tags=self.function_tags, traces=self.traces)
            check_marks(raw, tree)
            if not tree.words:
                return entry._replace(tree=None, problem="a tree with no words")
            if reason := self.reason_to_skip(raw):
                return entry._replace(tree=None, problem=reason)
            if self.as_typed and raw.brackets and raw.brackets[0].label.upper() in ROOT_LABELS:
                root = tree.brackets[0]._replace(label=raw.brackets[0].label)
                tree = replace(tree, brackets=(root, *tree.brackets[1:]))
            return entry._replace(tree=self.adapt(tree, split))
        except InputError as error:
            return entry._replace(tree=None, problem=str(error), malformed=True)
