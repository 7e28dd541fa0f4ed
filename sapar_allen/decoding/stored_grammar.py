"""The file in which a model keeps its grammar, as the counts that it is made from."""

import json
import tarfile
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Any

from sapar_allen.archive.named import named_models
from sapar_allen.archive.run_files import FOLDER, write_once
from sapar_allen.decoding.counts import Counts
from sapar_allen.decoding.grammar import Grammar
from sapar_allen.errors import ArchiveError

GRAMMAR = f"{FOLDER}/grammar.json"
_LENDERS = {"VBZ": "en", "DEG": "zh"}  # ready models, by a tag that only their treebank has


def kept_grammar(folder: str | Path | None) -> Grammar | None:
    """Return the grammar of a run or an unpacked archive, if it has one."""
    if folder is None or not Path(folder, GRAMMAR).is_file():
        return None
    return Grammar(_counts_in(Path(folder, GRAMMAR).read_bytes()))


def save_grammar(folder: str | Path, grammar: Grammar) -> None:
    """Write a grammar's counts into a run or an unpacked archive, in the place of any others.

    The labels of a pair or a chain are parted by spaces.
    """
    written = {
        "pairs": {" ".join(pair): count for pair, count in grammar.counts.pairs.items()},
        "chains": {" ".join(chain): count for chain, count in grammar.counts.chains.items()},
    }
    Path(folder, GRAMMAR).unlink(missing_ok=True)
    write_once(Path(folder, GRAMMAR), json.dumps(written, indent=0, sort_keys=True))


def borrowed_grammar(tags: tuple[str, ...]) -> Grammar | None:
    """Return the grammar of the ready model that has these POS tags, for a model with none."""
    for tag, name in _LENDERS.items():
        if tag in tags:
            return _grammar_of_ready_model(name)
    return None


@cache
def _grammar_of_ready_model(name: str) -> Grammar | None:
    """Return the grammar of a model that comes with the package.

    It is read straight from the packed archive, so that the model's encoder is not fetched.
    """
    with tarfile.open(named_models()[name].file) as archive:
        for member in archive:
            if member.name == GRAMMAR and (file := archive.extractfile(member)):
                return Grammar(_counts_in(file.read()))
    return None


def _counts_in(content: bytes) -> Counts:
    """Read the content of a grammar's file. Raises an `ArchiveError` if it is damaged."""
    try:
        tables = json.loads(content)
        counts = Counts(_table(tables["pairs"]), _table(tables["chains"]))
        if set(map(len, counts.pairs)) - {3}:
            raise ValueError("a pair is not a phrase and two of its children")
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise ArchiveError(f"the model's {GRAMMAR} is damaged: {error!r}") from None
    return counts


def _table(written: dict[str, int]) -> Counter[Any]:
    """Return counts by tuples of labels, from counts by labels that are parted by spaces."""
    if not all(isinstance(count, int) and count > 0 for count in written.values()):
        raise ValueError("a count is no whole number above 0")
    return Counter({tuple(labels.split(" ")): count for labels, count in written.items()})
