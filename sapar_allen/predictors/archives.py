"""Open archives with AllenNLP, for a user who is owed a message and not a traceback."""

import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

import torch
from allennlp.common.checks import ConfigurationError, check_for_gpu
from allennlp.common.util import import_module_and_submodules
from allennlp.models import load_archive
from allennlp.models.archival import Archive

from sapar_allen.archive.unpacking import check_unpacked, unpack
from sapar_allen.decoding.backend import check_ensemble
from sapar_allen.errors import ArchiveError, InputError
from sapar_allen.patterns import lazy_re
from sapar_allen.predictors.backend import Member, TorchBackend
from sapar_allen.process import importing_advice

_UNREGISTERED = lazy_re(r"(\S+) (?:not in acceptable choices|is not a registered name)")


def include_packages(names: Iterable[str]) -> None:
    """Import the modules that `--include-package` names, so that their parts are registered."""
    for name in names:
        if name.endswith(".py") or "/" in name or name.startswith("."):
            raise InputError(f"--include-package {name}: give a name to import, such as my_parts")
        try:
            import_module_and_submodules(name)
        except ModuleNotFoundError as error:
            raise InputError(f"--include-package {name}: {error}") from None


def training_device(asked: int | None = None) -> int:
    """Return the device that AllenNLP trains on: the one asked for, the first GPU, or else -1."""
    if asked is not None:
        return asked
    return 0 if torch.cuda.device_count() else -1


def open_archive(path: Path, cuda_device: int = -1) -> Archive:
    """Return AllenNLP's `Archive` for a file or a folder, or raise an `ArchiveError`.

    Whatever model it claims to hold, the archive is checked first.
    """
    try:
        check_for_gpu(cuda_device)
        if path.is_dir():
            check_unpacked(path, path)
            return load_archive(path, cuda_device=cuda_device)
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            unpack(path, Path(folder))
            return load_archive(folder, cuda_device=cuda_device)
    except (ConfigurationError, RuntimeError, FileNotFoundError) as error:
        if unknown := _UNREGISTERED.search(str(error)):
            raise ArchiveError(
                f"{path} could not be loaded: no imported file registers its part {unknown[1]}. "
                f"Import your file first, {importing_advice()}"
            ) from None
        raise ArchiveError(f"{path} could not be loaded: {error}") from None


def load_member(path: Path, cuda_device: int) -> Member:
    """Return an archive's parser, in evaluation mode, with its reader."""
    archive = open_archive(path, cuda_device)
    if not hasattr(archive.validation_dataset_reader, "needs_pos_tags"):
        raise ArchiveError(f"{path} holds a model that is no parser of this package's")
    return Member(archive.model.eval(), archive.validation_dataset_reader)


def torch_backend(paths: Sequence[Path], cuda_device: int) -> TorchBackend:
    """Return a back end that runs one archive, or several as an ensemble."""
    first = load_member(paths[0], cuda_device)
    return ensemble_of(first, paths[1:], cuda_device)


def ensemble_of(first: Member, others: Sequence[Path], cuda_device: int) -> TorchBackend:
    """Return a back end that runs a loaded model together with the archives `others`.

    They must all be of one kind, and have the same labels.
    """
    partners = [load_member(path, cuda_device) for path in others]
    for path, partner in zip(others, partners, strict=True):
        if type(partner.model) is not type(first.model):
            raise ArchiveError(f"{path} cannot join the ensemble: it is another kind of model")
        check_ensemble(first.model.chains, partner.model.chains, path)
    return TorchBackend(first, *partners)
