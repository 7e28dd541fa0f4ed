"""Where a packed archive is kept once it has been completed."""

import glob
import hashlib
import logging
import os
import shutil
from collections.abc import Callable
from pathlib import Path

import platformdirs

from sapar_allen.archive.manifest import MANIFEST, write_manifest
from sapar_allen.archive.unpacking import check_unpacked, unpack
from sapar_allen.errors import ArchiveError, DownloadError, SaparError
from sapar_allen.files.outputs import written_whole
from sapar_allen.version import VERSION

logger = logging.getLogger(__name__)


def cache_folder() -> Path:
    """Return the folder of the cache: SAPAR_CACHE, or else the platform's usual place."""
    if chosen := os.environ.get("SAPAR_CACHE"):
        return Path(chosen).expanduser().absolute()
    return platformdirs.user_cache_path("sapar_allen", appauthor=False)


def cached(archive: Path, form: str, finish: Callable[[Path], None]) -> Path:
    """Return the cache's folder for one form of a packed archive, and build it on first use.

    Args:
        form: `torch`, or the precision of an export.
        finish: Turns the folder of the unpacked archive into that form.
    """

    def build(folder: Path) -> None:
        unpack(archive, folder)
        finish(folder)

    digest = hashlib.sha256(archive.read_bytes()).hexdigest()
    return cached_as(archive, digest, form, build, "fetching the model's encoder")


def cached_as(
    archive: Path, digest: str, form: str, build: Callable[[Path], None], work: str
) -> Path:
    """Return the cache's folder for one form of a model, and build it if it is absent or damaged.

    Each release builds its own, so that a fault in an earlier one's graphs is not kept.

    Args:
        archive: The model as it is stored, after which the folder is named.
        digest: A hash that changes when the model does.
        form: `torch`, or the precision of an export.
        build: Fills an empty folder.
        work: Tells the user what takes the time.
    """
    stem = archive.name.partition(".")[0]
    folder = cache_folder() / f"{stem}-{VERSION}-{digest[:16]}-{form}"
    if _is_sound(folder):
        return folder
    try:
        _build_once(folder, build, work)
    except SaparError:
        raise
    except OSError as error:
        raise DownloadError(
            f"could not store {archive.name} in {folder.parent}: {error.strerror or error}. "
            "Make room there, or set SAPAR_CACHE to another folder"
        ) from error
    return folder


def _is_sound(folder: Path) -> bool:
    """Say if a folder holds a whole model that matches its manifest."""
    try:
        check_unpacked(folder, folder)
    except ArchiveError:
        return False
    return (folder / MANIFEST).is_file()


def _build_once(folder: Path, build: Callable[[Path], None], work: str) -> None:
    """Build a folder of the cache, so that it appears whole or not at all.

    Of several processes, one builds and the others wait.
    """
    from filelock import FileLock

    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_name(f"{folder.name}.lock")):
        if _is_sound(folder):
            return
        cause = "The cached model is damaged" if folder.exists() else "First use"
        logger.warning("%s: %s, and keeping it in %s", cause, work, folder)
        for leftover in folder.parent.glob(f".{glob.escape(folder.name)}.*.unfinished"):
            shutil.rmtree(leftover, ignore_errors=True)  # of a process that was killed
        with written_whole(folder) as unfinished:
            unfinished.mkdir()
            build(unfinished)
            write_manifest(unfinished)
            for file in filter(Path.is_file, unfinished.rglob("*")):
                with file.open("r+b") as written:
                    os.fsync(written.fileno())
