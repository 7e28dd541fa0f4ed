"""The trees that `zh` learns from and is scored on."""

from pathlib import Path

from recipe import Benchmark, Inputs

from sapar_allen.corpora.treebank import Treebank
from sapar_allen.training.examples import Examples

_MCTB = "mctb_zh"


class ChineseTrees:
    """The Chinese part of the MCTB, as it was published."""

    def write(self, folder: Path, inputs: Inputs, stage: int) -> None:
        for split in ("train", "dev"):
            path = inputs.corpora / _MCTB / f"{split}.txt"
            Examples(str(path), Treebank()).copy_to(folder / split)


def chinese_benchmarks(corpora: Path, folder: Path) -> list[Benchmark]:
    """Return the benchmark of the model's card. Its test set needs no change."""
    return [Benchmark("chinese.py", [corpora / _MCTB / "test.txt"])]
