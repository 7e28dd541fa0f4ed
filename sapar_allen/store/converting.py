"""Keep a converted copy of a model of benepar's in the cache, and make it on first use."""

import hashlib
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from sapar_allen.archive.benepar import BENEPAR_WEIGHTS
from sapar_allen.archive.unpacking import MAX_BYTES, MAX_MEMBERS
from sapar_allen.compat.launcher import ensure_allennlp
from sapar_allen.errors import ArchiveError
from sapar_allen.store.cache import cached_as


def converted(path: Path, form: str) -> Path:
    """Return the converted model's folder. `form` is `torch`, or the precision of an export."""

    def build(folder: Path) -> None:
        ensure_allennlp("the first use of a model of benepar's")
        from sapar_allen.exporting.benepar import convert

        with _files_of(path) as source:
            try:
                convert(source, folder, None if form == "torch" else form)
            except ArchiveError as error:
                raise ArchiveError(f"{path}: {error}") from None

    # Such a model can have gigabytes, too many to read for a checksum at each start.
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    marks = [(str(file.resolve()), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    digest = hashlib.sha256(repr(marks).encode()).hexdigest()
    return cached_as(path, digest, form, build, "converting benepar's model")


@contextmanager
def _files_of(path: Path) -> Iterator[Path]:
    """Yield the folder with a model's files: its own, or a temporary one for a zip file."""
    if path.is_dir():
        yield path
        return
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        try:
            weights = _unzip(path, folder)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise ArchiveError(f"{path} is cut short, damaged or encrypted: {error}") from None
        yield weights.parent


def _unzip(path: Path, folder: str) -> Path:
    """Extract a zip file into a folder, and return the path of its file of weights.

    zipfile keeps each member inside the folder, and at the size that it states.
    """
    with zipfile.ZipFile(path) as archive:
        members = archive.infolist()
        if len(members) > MAX_MEMBERS or sum(member.file_size for member in members) > MAX_BYTES:
            raise ArchiveError(
                f"{path}: refused, because a model can have {MAX_MEMBERS:,} files, "
                f"and {MAX_BYTES // 10**9} GB in all"
            )
        found = [one for one in members if PurePosixPath(one.filename).name == BENEPAR_WEIGHTS]
        if len(found) != 1:
            raise ArchiveError(f"{path} is no model: a zip file must hold one {BENEPAR_WEIGHTS}")
        extracted = {member: archive.extract(member, folder) for member in members}
        return Path(extracted[found[0]])
