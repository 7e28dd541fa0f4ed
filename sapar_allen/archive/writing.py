"""Write an archive whole, and quickly."""

import gzip
import io
import tarfile
from collections.abc import Mapping
from pathlib import Path

from sapar_allen.archive.manifest import MANIFEST, manifest_of
from sapar_allen.files.outputs import written_whole


def write_members(members: Mapping[str, Path], output: Path) -> None:
    """Take files and folders by their names in the archive, and leave out those that are absent.

    Nothing is compressed. Weights would shrink by a fourteenth, and a large model take minutes.
    """
    with (
        written_whole(output) as unfinished,
        gzip.open(unfinished, "wb", compresslevel=0) as stream,
        tarfile.open(fileobj=stream, mode="w", dereference=True) as archive,
    ):
        for name, path in members.items():
            if path.exists():
                archive.add(path, name)
        manifest, content = tarfile.TarInfo(MANIFEST), manifest_of(members)
        manifest.size = len(content)
        archive.addfile(manifest, io.BytesIO(content))
