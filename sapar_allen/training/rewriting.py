"""What the commands share that write a changed copy of an archive."""

import tarfile
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sapar_allen.archive.finding import find_model, ready_model
from sapar_allen.archive.run_files import ARRAYS, FOLDER, WEIGHTS
from sapar_allen.archive.unpacking import unpack
from sapar_allen.archive.writing import write_members
from sapar_allen.errors import ArchiveError
from sapar_allen.graphs.parts import embedders_of, options_of
from sapar_allen.outputs import Source, claimed

_MEMBERS = ("config.json", "meta.json", FOLDER, "vocabulary", WEIGHTS, ARRAYS)


@contextmanager
def unpacked_for(model: str, output: Path, also_read: Iterable[Source] = ()) -> Iterator[Path]:
    """Yield a folder with the model's files, once it is clear that `output` may be written."""
    if output.is_file() and output.samefile(find_model(model)):
        raise ArchiveError(f"{output} is the model itself. Name a new file")
    with claimed(output, [find_model(model), *also_read]), tempfile.TemporaryDirectory() as name:
        if output.is_file() and output.stat().st_size and not tarfile.is_tarfile(output):
            raise ArchiveError(f"{output} is there already, and is no archive. Name a new file")
        unpack(ready_model(model), Path(name))
        try:
            yield Path(name)
        except ArchiveError as error:  # the user knows the model, and not our copy of it
            error.args = (str(error).replace(name, str(model)),)
            raise


def write_archive(folder: Path, output: Path) -> None:
    write_members({name: folder / name for name in _MEMBERS}, output)


def word_encoders(config: dict[str, Any], model: str) -> dict[str, dict[str, Any]]:
    """Return the options of each `transformer_words` embedder, by its key."""
    embedders = embedders_of(config).items()
    found = {key: x for key, x in embedders if options_of(x).get("type") == "transformer_words"}
    if not found:
        raise ArchiveError(f"{model} has no `transformer_words` encoder")
    return found
