"""Write an archive whole, and quickly."""

import gzip
import io
import tarfile
from collections.abc import Mapping
from pathlib import Path

from sapar_allen.archive.manifest import MANIFEST, manifest_of
from sapar_allen.files.outputs import written_whole


def write_members(members: Mapping[str, Path], output: Path, *, for_sharing: bool = False) -> None:
    """Write an archive of files and folders, by their names in it, and add their manifest.

    Members that are absent are left out. Only an archive `for_sharing` is compressed, since whole
    weights would shrink by a fourteenth and take minutes. Such a one also names no owner or time.
    """
    with (
        written_whole(output) as unfinished,
        gzip.open(unfinished, "wb", compresslevel=9 if for_sharing else 0) as stream,
        tarfile.open(fileobj=stream, mode="w", dereference=True) as archive,
    ):
        for name, path in members.items():
            if path.exists():
                archive.add(path, name, filter=_anonymous if for_sharing else None)
        content = manifest_of(members)
        manifest = tarfile.TarInfo(MANIFEST)
        manifest.size = len(content)
        archive.addfile(manifest, io.BytesIO(content))


def _anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
    """Return a file's entry with its name and size alone."""
    plain = tarfile.TarInfo(member.name)
    plain.size = member.size
    return plain
