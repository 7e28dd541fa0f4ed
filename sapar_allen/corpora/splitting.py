"""Find the parts of a treebank that are for training, for dev and for test."""

import logging
import re
from pathlib import Path

from sapar_allen.corpora.datapath import DataPath
from sapar_allen.corpora.treebank import Treebank
from sapar_allen.errors import InputError

logger = logging.getLogger(__name__)

# The words by which the name of a file or of its folder tells its split.
_SPLIT_WORDS = {
    "train": {"train", "training"},
    "dev": {"dev", "devel", "development", "val", "valid", "validation"},
    "test": {"test", "testing"},
}


def find_splits(treebank: Treebank, data_path: str) -> dict[str, list[str]]:
    """Return the data paths of `train`, `dev` and `test`. The last two may have none.

    A split that the reader knows, as in `corpus#dev`, comes first. Otherwise the files' names
    tell, as in `is-dev.psd`. If no file is for training, all are that are not for dev or test.
    """
    splits: dict[str, list[str]] = {split: [] for split in _SPLIT_WORDS}
    path = DataPath.parse(data_path)
    if path.split or not path.location.is_dir():
        return splits | {"train": [data_path]}

    all_files = treebank.some_files(path)
    taken: set[Path] = set()
    for split in splits:
        if files := treebank.files(path._replace(split=split)):
            splits[split] = [f"{data_path}#{split}"]
            taken.update(files)
    found_by_reader = [split for split, paths in splits.items() if paths]

    others: list[str] = []
    for file in all_files:
        if file in taken:
            continue
        named = _split_by_name(file.relative_to(path.location))
        if named is None:
            others.append(str(file))
        elif named in found_by_reader:
            logger.warning("ignoring %s, since there is a split named just %s", file, named)
        else:
            splits[named].append(str(file))

    if len(others) == len(all_files) and not taken:
        splits["train"] = [data_path]
    elif not splits["train"]:
        splits["train"] = others
    elif others:
        logger.warning("ignoring %d files that are in no split, such as %s", len(others), others[0])
    if not splits["train"]:
        raise InputError(f"{data_path} has trees for dev or test alone, and none to train on")
    return splits


def _split_by_name(file: Path) -> str | None:
    """Return the split that the outermost folder, or else the file itself, is named for."""
    for name in file.parts:
        words = set(re.findall("[a-z]+", name.lower()))
        named = [split for split, own in _SPLIT_WORDS.items() if words & own]
        if len(named) > 1:
            raise InputError(f"{file} is named for both {named[0]} and {named[1]}. Rename it")
        if named:
            return named[0]
    return None
