"""What the commands share that write a changed copy of an archive."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from allennlp.models.archival import archive_model

from sapar_allen.archive.finding import find_model, ready_model
from sapar_allen.archive.run_files import FOLDER, WEIGHTS
from sapar_allen.archive.unpacking import unpack
from sapar_allen.errors import ArchiveError


@contextmanager
def unpacked_for(model: str, output: Path) -> Iterator[Path]:
    """Yield a folder with the model's files, once it is clear that `output` may be written."""
    if output.is_dir():
        raise ArchiveError(f"{output} is a folder. Name the archive to write")
    if output.exists() and output.samefile(find_model(model)):
        raise ArchiveError(f"{output} is the model itself. Name a new file")
    with tempfile.TemporaryDirectory() as name:
        unpack(ready_model(model), Path(name))
        yield Path(name)


@contextmanager
def written_whole(output: Path) -> Iterator[Path]:
    """Yield a path to write to, which takes the place of `output` only if all goes well."""
    unfinished = output.with_name(f"{output.name}.{os.getpid()}.unfinished")
    try:
        yield unfinished
        unfinished.replace(output)
    finally:
        unfinished.unlink(missing_ok=True)


def write_archive(folder: Path, output: Path) -> None:
    with written_whole(output) as unfinished:
        archive_model(folder, WEIGHTS, unfinished, include_in_archive=[FOLDER])


def word_encoders(config: dict[str, Any], model: str) -> dict[str, dict[str, Any]]:
    """Return the options of each `transformer_words` embedder, by its key."""
    embedders = config["model"].get("text_field_embedder", {}).get("token_embedders", {})
    found = {key: x for key, x in embedders.items() if x.get("type") == "transformer_words"}
    if not found:
        raise ArchiveError(f"{model} has no `transformer_words` encoder")
    return found
