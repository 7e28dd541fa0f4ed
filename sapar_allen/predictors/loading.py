"""Load a model for a user, who is owed a message and not a traceback.

AllenNLP is imported late, since it may have yet to be installed.
"""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

from sapar_allen.compat.archives import ArchiveError
from sapar_allen.trees.textfile import InputError


def archive_file(name: str | PathLike) -> str:
    """Take an archive, or the folder of a finished run. Workers need the path to be absolute."""
    path = Path(name, "model.tar.gz") if Path(name).is_dir() else Path(name)
    if not path.is_file():
        raise FileNotFoundError(f"{path}: no such archive")
    return str(path.absolute())


def include_packages(names: Iterable[str]) -> None:
    from allennlp.common.util import import_module_and_submodules

    for name in names:
        try:
            import_module_and_submodules(name)
        except ModuleNotFoundError as error:
            raise InputError(f"--include-package {name}: {error}") from None


def open_archive(model: str, cuda_device: int = -1) -> Any:
    from allennlp.common.checks import ConfigurationError, check_for_gpu
    from allennlp.models import load_archive

    try:
        check_for_gpu(cuda_device)
        return load_archive(model, cuda_device=cuda_device)
    except (ConfigurationError, RuntimeError, FileNotFoundError) as error:
        raise ArchiveError(f"{model} could not be loaded: {error}") from None


def load_predictor(model: str, cuda_device: int, **options: Any) -> Any:
    from allennlp.common.checks import ConfigurationError
    from allennlp.predictors import Predictor

    try:
        return Predictor.from_archive(open_archive(model, cuda_device), extra_args=options)
    except ConfigurationError as error:
        raise ArchiveError(str(error)) from None
