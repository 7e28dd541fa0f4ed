"""Where a data path points, and which files there hold trees."""

import logging
import os
import re
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Callable, Container, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from sapar_allen.errors import InputError
from sapar_allen.extras import require
from sapar_allen.files.lines import STANDARD_INPUT
from sapar_allen.patterns import lazy_re

logger = logging.getLogger(__name__)

_NLTK_SAMPLE = "nltk:treebank"
_TREE_FILE = lazy_re(
    r"\.(mrg|trees?|parse|ptb|penn|fid|txt|conllu|export)(\.gz|\.xz)?$", re.IGNORECASE
)
_UD_SPLIT = lazy_re(r".*-ud-(train|dev|test)(-\w+)?$")  # as in ru_x-ud-train-a.conllu
_NOT_DATA = lazy_re(
    r"^\.|^(\w+_)?(readme|licen[cs]e|copying)($|\.(?!mrg|tree|parse|ptb|penn|fid))", re.IGNORECASE
)


class DataPath(NamedTuple):
    """Where trees are read from: a file or a folder, and the split after any `#`."""

    location: Path
    split: str  # in lower case; empty for everything

    @classmethod
    def parse(cls, data_path: str | Path) -> "DataPath":
        """Read a path such as `corpus#dev`, or raise an `InputError` if it leads nowhere.

        A `#` is part of the name if a file or folder has that name. `nltk:treebank` is NLTK's
        sample of the Penn Treebank.
        """
        location = os.path.expanduser(data_path)
        split = ""
        if "#" in location and not os.path.exists(location):
            location, _, split = location.rpartition("#")
        if location == _NLTK_SAMPLE:
            location = _find_nltk_sample()
        if location != STANDARD_INPUT and not os.path.exists(location):
            raise InputError(f"{location or data_path}: no such file or folder")
        if split and not os.path.isdir(location):
            raise InputError(f"{data_path}: a split needs a folder, and this is a file")
        return cls(Path(location), split.lower())


def _find_nltk_sample() -> str:
    for root in require("nltk.data").path:
        folder = os.path.join(root, "corpora", "treebank", "combined")
        if os.path.isdir(folder):
            return folder
        if os.path.isfile(zipped := os.path.join(root, "corpora", "treebank.zip")):
            return os.path.join(_unzipped(zipped).name, "treebank", "combined")
    raise InputError(
        "NLTK's treebank sample was not found. Get it with `python -m nltk.downloader treebank`, "
        "or set NLTK_DATA to the folder that holds corpora/treebank"
    )


@cache
def _unzipped(path: str) -> tempfile.TemporaryDirectory[str]:
    """Unpack a zip file, once, into a folder that lasts as long as the process."""
    folder = tempfile.TemporaryDirectory()
    shutil.unpack_archive(path, folder.name)
    return folder


def files_below(folder: Path) -> list[Path]:
    """Return the files below a folder in order, without hidden ones and Office's lock files."""
    files = []
    visited = set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        if os.path.realpath(parent) in visited:  # through a link
            folders.clear()
            continue
        visited.add(os.path.realpath(parent))
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        files += [Path(parent, name) for name in names if not name.startswith((".", "~$"))]
    return sorted(files)


def all_files(folder: Path) -> list[Path]:
    """Return the files below a folder in order, without hidden ones, READMEs and licences."""
    return list(filter(is_data, files_below(folder)))


def is_data(file: Path) -> bool:
    """Say if a file's name is not that of a README, a licence or such."""
    return not _NOT_DATA.search(file.name)


def tree_files(location: Path) -> list[Path]:
    """Return a file itself, or a folder's files: those with a treebank's suffix, if any has one."""
    if not location.is_dir():
        return [location]
    for file in files_below(location):
        if _NOT_DATA.search(file.name) and _TREE_FILE.search(file.name):
            logger.warning("ignoring %s, whose name is a README's or a licence's", file)
    files = all_files(location)
    # A treebank of UD has each split's plain text beside its CoNLL-U.
    converted = {_stem(file) for file in files if unpacked_name(file).endswith(".conllu")}
    files = [file for file in files if file.suffix != ".txt" or _stem(file) not in converted]
    return prefer_suffixes(files, lambda file: bool(_TREE_FILE.search(file.name)))


def unpacked_name(file: Path) -> str:
    """Return a file's name in lower case, and without the suffix of its compression."""
    return file.name.lower().removesuffix(".gz").removesuffix(".xz")


def _stem(file: Path) -> Path:
    return file.with_name(unpacked_name(file)).with_suffix("")


def prefer_suffixes(files: list[Path], is_known: Callable[[Path], bool]) -> list[Path]:
    """Return the files of a known kind, or all if none is, and warn of what is left out.

    A gzip file is left out if its unpacked copy is beside it.
    """
    known = list(filter(is_known, files)) or files
    if others := sorted(set(files) - set(known)):
        logger.warning("ignoring %d files with other suffixes, such as %s", len(others), others[0])
    chosen = set(known)
    copies = {
        file for file in known if file.suffix.lower() == ".gz" and file.with_suffix("") in chosen
    }
    for copy in sorted(copies):
        logger.warning("ignoring %s, since %s is beside it", copy, copy.stem)
    return [file for file in known if file not in copies]


def would_hold_trees(file: Path, path: DataPath) -> bool:
    """Say if a file that is yet to be written would count among a folder's, or its split's."""
    folder, file = path.location.resolve(), file.resolve()
    if not file.is_relative_to(folder) or _NOT_DATA.search(file.name):
        return False
    is_in_split = not path.split or path.split in _stems(file.relative_to(folder).parts)
    takes_any_file = not any(_TREE_FILE.search(other.name) for other in all_files(folder))
    return is_in_split and (takes_any_file or bool(_TREE_FILE.search(file.name)))


def named_part(files: list[Path], path: DataPath) -> list[Path]:
    """Return the files that are named for the path's split, or lie in a folder that is.

    So `#dev` finds `dev.mrg`, `dev/a.mrg` and `en_x-ud-dev.conllu`. If the name occurs at several
    depths, the highest wins, and a tie is an error.
    """
    by_folder = defaultdict(list)
    for file in files:
        parts = file.relative_to(path.location).parts
        stems = _stems(parts)
        if path.split in stems:
            by_folder[parts[: stems.index(path.split)]].append(file)
    first, *others = sorted(by_folder, key=len) or [()]
    if others and len(others[0]) == len(first):
        places = " and ".join(str(path.location.joinpath(*parts)) for parts in (first, others[0]))
        raise InputError(f"both {places} have a part called {path.split}. Point at one of them")
    return by_folder[first]


def _stems(names: tuple[str, ...]) -> list[str]:
    """Return the names in a path, in lower case and without suffixes, as a split names them."""
    return [_UD_SPLIT.sub(r"\1", name.lower().partition(".")[0]) for name in names]


def corpus_files(folder: Path, name: re.Pattern[str]) -> list[tuple[re.Match[str], Path]]:
    """Return the files below a folder whose names, less `.gz`, match, each with its match."""
    found = ((name.fullmatch(unpacked_name(file)), file) for file in all_files(folder))
    return [(match, file) for match, file in found if match]


def refuse_copies(files: list[Path]) -> list[Path]:
    """Return the files, unless one is there twice, which would count its trees twice."""
    seen: dict[str, Path] = {}
    for file in files:
        first = seen.setdefault(unpacked_name(file), file)
        if first != file:
            raise InputError(f"{first} and {file} have the same name. Point at one copy's folder")
    return files


def file_numbers(split: str, named: Mapping[str, str]) -> Container[int]:
    """Return the numbers in a named split, or in ranges such as `1-270+400-1151`."""
    ranges = named.get(split, split)
    if not re.fullmatch(r"\d{1,5}(-\d{1,5})?(\+\d{1,5}(-\d{1,5})?)*", ranges):
        raise InputError(f"unknown split #{split}: use {', '.join(named)} or numbers, as in #1-99")
    bounds = [part.split("-") for part in ranges.split("+")]
    return {number for ends in bounds for number in range(int(ends[0]), int(ends[-1]) + 1)}
