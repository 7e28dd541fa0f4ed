"""Write the file of weights that AllenNLP reads. This needs torch, and not AllenNLP."""

import os
from collections.abc import Mapping
from pathlib import Path

import torch
from numpy import ndarray


def save_weights(weights: Mapping[str, ndarray], path: Path) -> None:
    with path.open("wb") as file:
        try:
            torch.save({name: torch.from_numpy(array) for name, array in weights.items()}, file)
        except RuntimeError as error:  # how torch reports a write that failed
            raise OSError(f"{path.name} could not be written. Is the disk full?") from error
        file.flush()
        os.fsync(file.fileno())
