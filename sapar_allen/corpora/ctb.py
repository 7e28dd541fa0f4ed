"""The Chinese Treebank 5 (LDC2005T01), with the split used for constituency parsing."""

import re
from dataclasses import dataclass
from pathlib import Path

from sapar_allen.corpora.datapath import DataPath, corpus_files, file_numbers, refuse_copies
from sapar_allen.corpora.treebank import Treebank
from sapar_allen.patterns import lazy_re

_FILE = lazy_re(r"chtb_(\d{3,4})\.(?:fid|nw|mz|bn|bc|wb|df|sc|cs)(?:\.utf8)?", re.IGNORECASE)
_SPLITS = {"train": "1-270+440-1151", "dev": "301-325", "test": "271-300"}
# The usually quoted sizes. The paper's code, which loses malformed trees, has 17,485, 350 and 348.
_SIZES = {"train": 17_544, "dev": 352, "test": 348}


@dataclass
class ChineseTreebank(Treebank):
    """Reads the Chinese Treebank's `chtb_` files. A split is a name, or numbers as in `#1-270`."""

    encoding: str = "gb18030"

    file_name = _FILE

    def files(self, path: DataPath) -> list[Path]:
        """Return the bracketed files of a split or of the whole corpus, in order of number."""
        found = sorted((int(name[1]), file) for name, file in corpus_files(path.location, _FILE))
        if not found and not path.split:
            return super().files(path)
        # A release also holds the raw, segmented and tagged text, under the same names.
        bracketed = [
            (number, file) for number, file in found if file.parent.name.lower() == "bracketed"
        ]
        found = bracketed or found
        if path.split:
            wanted = file_numbers(path.split, _SPLITS)
            found = [(number, file) for number, file in found if number in wanted]
        return refuse_copies([file for _, file in found])

    def published_size(self, split: str, files: list[Path]) -> int | None:
        """Return the number of trees in a standard split, or None for any other."""
        return _SIZES.get(split)
