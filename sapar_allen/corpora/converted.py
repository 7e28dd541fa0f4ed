"""The files and splits of treebanks that are not in brackets. Any reader can read one such file."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from sapar_allen.corpora.datapath import DataPath, corpus_files, named_part
from sapar_allen.corpora.treebank import Treebank


@dataclass
class _BySuffix(Treebank):
    """Takes only those of a folder's files that have the format's suffix."""

    file_name: ClassVar[re.Pattern[str]]

    def files(self, path: DataPath) -> list[Path]:
        """Return a folder's files of this format, or those of a split."""
        if not path.location.is_dir():
            return [path.location]
        found = [file for _, file in corpus_files(path.location, self.file_name)]
        return named_part(found, path) if path.split else found


@dataclass
class UniversalDependencies(_BySuffix):
    """Reads CoNLL-U, and converts its dependencies to phrases."""

    file_name = re.compile(r".*\.conllu")


@dataclass
class NegraExport(_BySuffix):
    """Reads Negra's export format, and raises its crossing branches."""

    file_name = re.compile(r".*\.(export|negra)")


@dataclass
class Alpino(_BySuffix):
    """Reads Alpino's XML, and raises its crossing branches."""

    file_name = re.compile(r".*\.xml")
