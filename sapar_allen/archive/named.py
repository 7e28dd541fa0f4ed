"""The models that come with the package."""

import json
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).with_name("weights")
DEFAULT_MODEL = "en_fast"


class NamedModel(NamedTuple):
    name: str
    summary: str
    encoder: str
    encoder_megabytes: int
    scores: dict[str, float]  # F1, by test set
    precision: str = "int8"  # in which it runs on a CPU

    @property
    def file(self) -> Path:
        return FOLDER / f"{self.name}.tar.gz"


def named_models() -> dict[str, NamedModel]:
    """Each has a packed archive and a description, NAME.tar.gz and NAME.json."""
    files = sorted(FOLDER.glob("*.json"))
    return {file.stem: NamedModel(file.stem, **json.loads(file.read_bytes())) for file in files}
