"""The models that come with the package."""

import json
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).with_name("weights")
DEFAULT_MODEL = "en_fast"


class NamedModel(NamedTuple):
    """The description of a model that comes with the package, such as `en`."""

    name: str
    summary: str
    encoder: str  # its name on the Hugging Face hub, from which the first use fetches it
    encoder_megabytes: int
    scores: dict[str, float]  # F1, by test set
    precision: str = "int8"  # in which it runs on a CPU
    licence: str = "MIT"  # of its weights

    @property
    def file(self) -> Path:
        """Its packed archive, within the package."""
        return FOLDER / f"{self.name}.tar.gz"


def named_models() -> dict[str, NamedModel]:
    """Return the models that come with the package, by name.

    Each has a packed archive and a description, NAME.tar.gz and NAME.json.
    """
    files = sorted(FOLDER.glob("*.json"))
    return {file.stem: NamedModel(file.stem, **json.loads(file.read_bytes())) for file in files}
