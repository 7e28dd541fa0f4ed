"""The choice among the places where a gap could stand, by the weights of their features."""

import gzip
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat
from pathlib import Path
from typing import NamedTuple, Protocol

from sapar_allen.errors import ArchiveError
from sapar_allen.traces.nodes import Gap

KEPT_FILE = "sapar/traces.json.gz"  # in the archive of a model that learned its own
_UNSEEN_VERB = "?"


class Option(NamedTuple):
    """One answer to a question about a tree, such as where a question word belongs.

    Attributes:
        name: The question and the kind of answer. Each name has weights of its own.
        gap: The gap that this answer would give.
        features: What speaks for or against it.
        is_further_down: If true, the gap is somewhere within `gap.parent`, and more is to be asked.
    """

    name: str
    gap: Gap
    features: Sequence[str]
    is_further_down: bool = False


class Chooser(Protocol):
    """Answers the questions: by its weights, or in training by the treebank."""

    def choose(self, options: Sequence[Option], *, may_decline: bool = True) -> Option | None:
        """Return the best option, or None if there is none or it is best to take none."""

    def transitivity(self, verb: str) -> str:
        """Return a class for how often a verb, given by its stem, has an object."""


@dataclass(frozen=True)
class TraceModel:
    """What was learned from a treebank's empty elements.

    Attributes:
        weights: For each name of an option, its features' weights. Taking no option scores 0.
        verbs: For each verb's stem, a class from 0, for never with an object, to 4, for mostly.
    """

    weights: Mapping[str, Mapping[str, int]]
    verbs: Mapping[str, str]

    def choose(self, options: Sequence[Option], *, may_decline: bool = True) -> Option | None:
        """Return the option whose features weigh most. With `may_decline`, they must exceed 0."""
        best, highest = None, 0 if may_decline else float("-inf")
        for option in options:
            if weights := self.weights.get(option.name):
                score = sum(map(weights.get, option.features, repeat(0)))
                if score > highest:
                    best, highest = option, score
        return best

    def transitivity(self, verb: str) -> str:
        """Return a class for how often a verb, given by its stem, has an object."""
        return self.verbs.get(verb, _UNSEEN_VERB)

    def save(self, file: Path) -> None:
        """Write the model as compressed JSON. The same model gives the same bytes."""
        text = json.dumps({"weights": self.weights, "verbs": self.verbs}, sort_keys=True)
        file.write_bytes(gzip.compress(text.encode(), mtime=0))

    @classmethod
    def load(cls, file: Path) -> "TraceModel":
        """Read what `save` wrote."""
        try:
            return cls(**json.loads(gzip.decompress(file.read_bytes())))
        except (OSError, EOFError, ValueError, TypeError) as error:
            raise ArchiveError(f"the model's {file.name} is damaged: {error}") from None


def kept_trace_model(folder: str | Path | None) -> TraceModel | None:
    """Return the model of traces in a run or an unpacked archive, or None if it has none."""
    if folder is None or not Path(folder, KEPT_FILE).is_file():
        return None
    return TraceModel.load(Path(folder, KEPT_FILE))
