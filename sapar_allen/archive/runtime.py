"""The folder `sapar/runtime/` of an archive that was exported whole."""

import json
from pathlib import Path
from typing import NamedTuple

from sapar_allen.archive.run_files import FOLDER
from sapar_allen.errors import ArchiveError

DESCRIPTION = f"{FOLDER}/runtime/runtime.json"
PRECISIONS = ("int8", "fp32")


class Runtime(NamedTuple):
    """What the graphs do not say of themselves."""

    encoder: str  # its key among the embedders
    tokenizer: str  # the name under which the run keeps it
    window: int
    precision: str
    by_length: bool  # span attention has a softmax for each length of n-gram

    def save(self, folder: Path) -> None:
        (folder / DESCRIPTION).write_text(json.dumps(self._asdict()), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> "Runtime":
        try:
            return cls(**json.loads((folder / DESCRIPTION).read_bytes()))
        except (ValueError, TypeError) as error:
            raise ArchiveError(f"the model's runtime.json is damaged: {error}") from None


def graph_path(folder: Path, name: str) -> Path:
    return (folder / DESCRIPTION).with_name(f"{name}.onnx")
