"""Load a model for a command, which owes its user a message and not a traceback."""

from collections.abc import Iterable
from typing import Any

from allennlp.common.checks import ConfigurationError, check_for_gpu
from allennlp.common.util import import_module_and_submodules
from allennlp.models import Archive, load_archive
from allennlp.predictors import Predictor

from sapar_allen.compat.archives import ArchiveError
from sapar_allen.trees.textfile import InputError


def include_packages(names: Iterable[str]) -> None:
    for name in names:
        try:
            import_module_and_submodules(name)
        except ModuleNotFoundError as error:
            raise InputError(f"--include-package {name}: {error}") from None


def open_archive(model: str, cuda_device: int = -1) -> Archive:
    try:
        check_for_gpu(cuda_device)
        return load_archive(model, cuda_device=cuda_device)
    except (ConfigurationError, RuntimeError, FileNotFoundError) as error:
        raise ArchiveError(f"{model} could not be loaded: {error}") from None


def load_predictor(model: str, cuda_device: int, **options: Any) -> Predictor:
    try:
        return Predictor.from_archive(open_archive(model, cuda_device), extra_args=options)
    except ConfigurationError as error:
        raise ArchiveError(str(error)) from None
