"""What the commands share that write a changed copy of an archive."""

import tarfile
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sapar_allen.archive.configs import read_config, word_encoders
from sapar_allen.archive.run_files import ARRAYS, FOLDER, WEIGHTS
from sapar_allen.archive.unpacking import unpack
from sapar_allen.archive.writing import write_members
from sapar_allen.errors import ArchiveError
from sapar_allen.files.outputs import Source, guarded_output
from sapar_allen.store.finding import path_for_torch, stored_path

_MEMBERS = ("config.json", "meta.json", FOLDER, "vocabulary", WEIGHTS, ARRAYS)


def _unpack_merged(model: str, folder: Path) -> None:
    """Unpack a model in the form that torch loads. A packed one has its adapters merged."""
    unpack(path_for_torch(model), folder)


@contextmanager
def unpacked_for(
    model: str,
    output: Path,
    also_read: Iterable[Source] = (),
    unpacker: Callable[[str, Path], None] = _unpack_merged,
) -> Iterator[Path]:
    """Yield a temporary folder with a model's files, once `output` is known to be safe to write.

    Args:
        model: A model's name or path.
        also_read: The command's other inputs, which `output` must not overwrite either.
        unpacker: Takes `model` and the folder, and fills the folder.
    """
    if output.is_file() and output.samefile(stored_path(model)):
        raise ArchiveError(f"{output} is the model itself. Name a new file")
    with (
        guarded_output(output, [stored_path(model), *also_read]),
        tempfile.TemporaryDirectory() as name,
    ):
        if output.is_file() and output.stat().st_size and not tarfile.is_tarfile(output):
            raise ArchiveError(f"{output} is there already, and is no archive. Name a new file")
        unpacker(model, Path(name))
        try:
            yield Path(name)
        except ArchiveError as error:  # the user knows the model, and not our copy of it
            error.args = (str(error).replace(name, str(model)),)
            raise


def write_archive(folder: Path, output: Path) -> None:
    """Write the model in a folder as an archive: its config, vocabulary, weights and `sapar/`."""
    write_members({name: folder / name for name in _MEMBERS}, output)


def check_has_encoder(folder: Path, model: str) -> None:
    """Raise an `ArchiveError` about `model` unless its folder has a pretrained encoder."""
    if not word_encoders(read_config(folder)):
        raise ArchiveError(f"{model} has no `transformer_words` encoder")
