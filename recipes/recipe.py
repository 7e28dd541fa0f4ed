"""What a recipe for a ready model consists of. `ready_models.py` has the recipes themselves."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Protocol

from sapar_allen.trees.syntax import Typed


class Inputs(NamedTuple):
    """What a model's data is made from."""

    corpora: Path
    teacher: str | None  # the model that labels a student's text
    kept: Path  # a folder for what several stages need, and is slow to make


class StageData(Protocol):
    """The trees of one stage."""

    def write(self, folder: Path, inputs: Inputs, stage: int) -> None:
        """Write the folders train/ and dev/. The stage's number seeds any random choice."""


class Benchmark(NamedTuple):
    """A run of a script in benchmarks/, which is given a model and then these treebanks."""

    script: str
    treebanks: Sequence[Path]


@dataclass(frozen=True)
class Stage:
    """One run of training. Its rates warm up, and then fall to zero.

    Attributes:
        data: The trees that it learns, and those that check and calibrate it.
        epochs: How often it goes over the trees.
        rate_scale: What the config's rates are multiplied by, in any stage but the first.
        averaged: If true, its result is the mean of the weights at its start and at its end.
        thinning: The share of the encoder's time that `thinning.py` saves, before it starts.
        overrides: Changes to the config, as for `allennlp train`. Later stages inherit those
            to the model.
    """

    data: StageData
    epochs: int = 1
    rate_scale: float = 1.0
    averaged: bool = False
    thinning: float = 0.0
    overrides: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Recipe:
    """How one ready model is built.

    Attributes:
        config: What the first stage trains. Each later stage fine-tunes the one before it.
        data_variable: The environment variable by which the config finds its trees.
        stages: The stages, in order.
        later_overrides: Changes to the config for every stage but the first.
        benchmarks: Given the corpora and an empty folder for test sets, it says what to score.
        teacher: For a student, the name of the recipe whose model labels its text.
        typed_text: For a model with a splitter, it gives the sentences of each of the corpora's
            treebanks, from which that is learned after the last stage.
    """

    config: Path
    data_variable: str
    stages: Sequence[Stage]
    later_overrides: Mapping[str, object]
    benchmarks: Callable[[Path, Path], Sequence[Benchmark]]
    teacher: str | None = None
    typed_text: Callable[[Path], Sequence[Sequence[Typed]]] | None = None
