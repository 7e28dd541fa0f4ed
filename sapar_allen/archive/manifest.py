"""The list of a model's files, with their checksums. A model is checked whole against it."""

import json
import zlib
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from sapar_allen.archive.run_files import FOLDER
from sapar_allen.errors import ArchiveError

MANIFEST = f"{FOLDER}/manifest.json"
_UNLISTED = (MANIFEST, "config.json", "meta.json")  # people edit the last two, as AllenNLP allows


def manifest_of(members: Mapping[str, Path]) -> bytes:
    """Return a manifest as JSON: the size and checksum of each file among an archive's members.

    Args:
        members: Files and folders, by their names in the archive.
    """
    files = {}
    for name, path in members.items():
        contents = sorted(path.rglob("*")) if path.is_dir() else [path]
        for file in contents:
            if file.is_file() and not file.name.startswith("."):
                files[(name / file.relative_to(path)).as_posix()] = file
    sums = {name: _checksum(file) for name, file in files.items() if name not in _UNLISTED}
    return json.dumps(sums, indent=1).encode()


def write_manifest(folder: Path) -> None:
    """Write the manifest of an unpacked archive into its own folder."""
    (folder / MANIFEST).write_bytes(manifest_of({"": folder}))


def check_manifest(folder: Path, name: str | Path) -> None:
    """Raise an `ArchiveError` if a file that a folder's manifest lists is absent or changed.

    Archives before format version 3 have no manifest, and pass.

    Args:
        name: What messages call the model.
    """
    if not (folder / MANIFEST).is_file():
        return
    try:
        sums = dict(json.loads((folder / MANIFEST).read_bytes()))
    except (ValueError, TypeError):
        raise ArchiveError(f"{name} is damaged: {MANIFEST} cannot be read") from None
    for member, expected in sums.items():
        file = folder / member
        if not file.is_file():
            raise ArchiveError(f"{name} is damaged: it has no {member}")
        if _remembered_checksum(file, _identity(file)) != expected:
            raise ArchiveError(f"{name} is damaged: {member} is cut short, or was changed")


def _identity(file: Path) -> tuple[int, ...]:
    """Return numbers that change whenever a file is written or replaced."""
    status = file.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


@lru_cache(maxsize=256)
def _remembered_checksum(file: Path, identity: tuple[int, ...]) -> str:
    """Return a file's checksum, and read the file again only if its `identity` has changed.

    One load checks a folder in the cache twice.
    """
    return _checksum(file)


def _checksum(file: Path) -> str:
    """Return a file's size and CRC-32, as `SIZE:CRC`.

    It is meant to find damage, not forgery, and CRC-32 is the fastest at that.
    """
    total = 0
    with file.open("rb") as stream:
        while block := stream.read(2**20):
            total = zlib.crc32(block, total)
    return f"{file.stat().st_size}:{total:08x}"
