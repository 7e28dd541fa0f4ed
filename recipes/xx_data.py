"""The trees that `xx` learns from and is scored on, converted from Universal Dependencies."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from recipe import Benchmark, Inputs

from sapar_allen.corpora.converted import UniversalDependencies
from sapar_allen.corpora.datapath import DataPath
from sapar_allen.trees.syntax import Entry, Typed
from sapar_allen.trees.tree import Tree

_FAVOURED = "ar_"  # the names of its files begin so
# The last sentences of each treebank are for dev. The PUD treebanks translate one text, in one
# order, so no language learns what another is checked on.
_DEV_SENTENCES = 30


def split_treebanks(corpora: Path) -> Iterator[tuple[str, list[Entry], list[Entry]]]:
    """Yield each treebank's name, with its sentences for training and those for dev."""
    reader = UniversalDependencies(function_tags=True)
    for file in reader.some_files(DataPath.parse(corpora / "ud/train")):
        name = file.name.partition(".")[0]
        entries = [entry for entry, _ in reader.read_with_entries(file)]
        for_dev = min(_DEV_SENTENCES, len(entries) // 2)
        yield name, entries[:-for_dev], entries[-for_dev:]


@dataclass(frozen=True)
class UniversalTrees:
    """An equal share of each treebank, so that a small one is repeated and a large one is sampled.

    Attributes:
        words: How many words each treebank gives.
        favoured_times: Arabic gives so many times as many.
    """

    words: int
    favoured_times: int = 3

    def write(self, folder: Path, inputs: Inputs, stage: int) -> None:
        chance = random.Random(stage)
        for name, train, dev in split_treebanks(inputs.corpora):
            words = self.words * (self.favoured_times if name.startswith(_FAVOURED) else 1)
            _write(folder / f"train/{name}.trees", _drawn(_trees(train), words, chance))
            _write(folder / f"dev/{name}.trees", _trees(dev))


def _trees(entries: Sequence[Entry]) -> list[Tree]:
    return [entry.tree for entry in entries if entry.tree is not None]


def _drawn(trees: Sequence[Tree], words: int, chance: random.Random) -> list[Tree]:
    """Return trees with so many words in all. None comes again before all have come."""
    drawn: list[Tree] = []
    left: list[Tree] = []
    while words > 0:
        left = left or chance.sample(trees, len(trees))
        drawn.append(left.pop())
        words -= len(drawn[-1].words)
    return drawn


def _write(file: Path, trees: Sequence[Tree]) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("".join(f"{tree}\n" for tree in trees), encoding="utf-8")


def typed_sentences(corpora: Path) -> list[list[Typed]]:
    """Return each treebank's training sentences as they were typed, for the splitter."""
    treebanks = split_treebanks(corpora)
    return [[entry.typed for entry in train if entry.typed] for _, train, _ in treebanks]


def universal_benchmarks(corpora: Path, folder: Path) -> list[Benchmark]:
    """Return the benchmark of the model's card."""
    return [Benchmark("universal.py", [corpora / "ud/test"])]
