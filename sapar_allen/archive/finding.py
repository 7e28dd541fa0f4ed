"""From what a user calls a model to something that loads."""

import hashlib
import logging
import os
import shutil
from pathlib import Path

from sapar_allen.archive import hub
from sapar_allen.archive.named import named_models
from sapar_allen.archive.run_files import PACKED, WEIGHTS
from sapar_allen.archive.unpacking import name_of, opened, unpack
from sapar_allen.errors import DownloadError, ModelNotFoundError, SaparError

logger = logging.getLogger(__name__)


def model_reference(name: str) -> str:
    """Check a name without fetching anything, and make a path absolute. A path that exists wins.

    A folder with no model in it does not hide a name, since `en` is a common folder for text.
    """
    path = Path(name)
    if (path / "model.tar.gz").is_file():
        return str(path.absolute() / "model.tar.gz")
    if path.is_file() or (path / WEIGHTS).is_file():
        return str(path.absolute())
    if name in named_models() or name.startswith(hub.PREFIX):
        return name
    where = path / "model.tar.gz" if path.is_dir() else path
    names = ", ".join(named_models())
    raise ModelNotFoundError(f"{where}: no such archive. The named models are: {names}")


def find_model(name: str) -> Path:
    """Return an archive, which may be packed, or the folder of an unpacked one."""
    reference = model_reference(name)
    if reference.startswith(hub.PREFIX):
        return hub.shared_archive(reference)
    return named_models()[reference].file if reference in named_models() else Path(reference)


def ready_model(name: str) -> Path:
    """Like `find_model`, but a packed archive gives its completed folder in the cache."""
    path = find_model(name)
    if path.is_dir() or not is_packed(path):
        return path
    digest = hashlib.sha256(path.read_bytes()).hexdigest()[:16]
    folder = cache_folder() / f"{path.name.partition('.')[0]}-{digest}"
    if not (folder / WEIGHTS).is_file():
        try:
            _build_once(path, folder)
        except SaparError:
            raise
        except OSError as error:
            raise DownloadError(
                f"could not store {name} in {folder.parent}: {error.strerror or error}. "
                "Make room there, or set SAPAR_CACHE to another folder"
            ) from error
    return folder


def is_packed(archive: Path) -> bool:
    with opened(archive) as members:
        known = (name for name in map(name_of, members) if name in (PACKED, WEIGHTS))
        return next(known, None) == PACKED


def cache_folder() -> Path:
    if chosen := os.environ.get("SAPAR_CACHE"):
        return Path(chosen).expanduser().absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "sapar_allen")


def _build_once(archive: Path, folder: Path) -> None:
    """The folder appears whole or not at all. Of several processes, one builds and others wait."""
    from filelock import FileLock

    from sapar_allen.archive.packed import complete

    folder.parent.mkdir(parents=True, exist_ok=True)
    unfinished = folder.with_name(f"{folder.name}.unfinished")
    with FileLock(folder.with_name(f"{folder.name}.lock")):
        if (folder / WEIGHTS).is_file():
            return
        logger.warning("First use: fetching the model's encoder, and keeping it in %s", folder)
        shutil.rmtree(unfinished, ignore_errors=True)  # left by a process that was killed
        shutil.rmtree(folder, ignore_errors=True)  # or by a user who deleted the large file
        try:
            unfinished.mkdir()
            unpack(archive, unfinished)
            complete(unfinished)
            unfinished.rename(folder)
        finally:
            shutil.rmtree(unfinished, ignore_errors=True)
