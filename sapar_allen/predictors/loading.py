"""Load a model for a command, which owes its user a message and not a traceback."""

from pathlib import Path
from typing import Any

from allennlp.common.checks import ConfigurationError, check_for_gpu
from allennlp.models import Archive, load_archive
from allennlp.predictors import Predictor

from sapar_allen.compat.archives import ArchiveError


def open_archive(model: str, cuda_device: int = -1) -> Archive:
    """`model` is an archive, or the folder of a finished run."""
    packed = Path(model, "model.tar.gz")
    try:
        check_for_gpu(cuda_device)
        return load_archive(str(packed) if packed.is_file() else model, cuda_device=cuda_device)
    except (ConfigurationError, RuntimeError, FileNotFoundError) as error:
        raise ArchiveError(f"{model} could not be loaded: {error}") from None


def load_predictor(model: str, cuda_device: int, **options: Any) -> Predictor:
    try:
        return Predictor.from_archive(open_archive(model, cuda_device), extra_args=options)
    except ConfigurationError as error:
        raise ArchiveError(str(error)) from None
