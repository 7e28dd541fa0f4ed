"""What an archive says of its graphs.

A packed archive keeps them without weights, in `sapar/graphs/`, with a `Plan`. An archive that was
exported whole keeps them ready to run, in `sapar/runtime/`, with a `Runtime`.
"""

import json
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from sapar_allen.archive.run_files import FOLDER
from sapar_allen.errors import ArchiveError

PLAN = f"{FOLDER}/graphs/plan.json"
DESCRIPTION = f"{FOLDER}/runtime/runtime.json"
PRECISIONS = ("int8", "fp32")
WEIGHT_PREFIX = "model."  # before the name of each input that stands for a weight

# The graphs of a chart parser. A head for phrases has one more, under its own key.
TABLES, SPANS, SPLITTER = "tables", "spans", "splitter"
TAGS_HEAD, FUNCTIONS_HEAD = "tags", "functions"
TAKEN_NAMES = (TABLES, SPANS, SPLITTER, TAGS_HEAD, FUNCTIONS_HEAD)


class Runtime(NamedTuple):
    """What it takes to run an exported model, beyond what its graphs say of themselves."""

    encoder: str  # its key among the embedders
    tokenizer: str  # the name under which the run keeps it
    window: int  # how many word pieces the encoder takes at once
    precision: str  # one of PRECISIONS
    both_ends: bool = False  # a word's vector has its first piece's state, as well as its last's
    heads: dict[str, list[str]] | None = None  # each one's labels. Format version 2 has None
    by_length: bool = False  # in version 2: attention has a softmax for each length of n-gram


class Plan(NamedTuple):
    """What it takes to export a packed model with no torch, beyond its outlines and weights."""

    encoders: dict[str, dict[str, Any]]  # by key, the options that `onnx_words` will have
    runtime: dict[str, Any] | None  # a `Runtime` but for its precision. None if torch is needed


_Description = TypeVar("_Description", Runtime, Plan)


def save_description(description: Runtime | Plan, folder: Path) -> None:
    """Write a `Runtime` or a `Plan` as JSON, at its place in an unpacked archive."""
    file = folder / (PLAN if isinstance(description, Plan) else DESCRIPTION)
    file.parent.mkdir(exist_ok=True)
    file.write_text(json.dumps(description._asdict()), encoding="utf-8")


def load_description(kind: type[_Description], folder: Path) -> _Description:
    """Read an unpacked archive's `Runtime` or `Plan`, whichever class `kind` is."""
    file = folder / (PLAN if kind is Plan else DESCRIPTION)
    try:
        return kind(**json.loads(file.read_bytes()))
    except (ValueError, TypeError) as error:
        raise ArchiveError(f"the model's {file.name} is damaged: {error}") from None


def graph_path(folder: Path, name: str) -> Path:
    """Return where an exported archive keeps the graph with this name, ready to run."""
    return (folder / DESCRIPTION).with_name(f"{name}.onnx")


def outline_path(folder: Path, name: str) -> Path:
    """Return where a packed archive keeps an outline, which is a graph without its weights.

    An encoder's is named `encoder-KEY`.
    """
    return (folder / PLAN).with_name(f"{name}.onnx")
