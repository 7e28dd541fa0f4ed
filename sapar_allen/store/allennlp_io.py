"""How AllenNLP's own functions read and write our archives: safely, and whole.

Each public function takes the stock one first (see `compat/extension_points.py`), and leaves other
people's archives to it.
"""

import json
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from sapar_allen.archive.configs import is_our_config
from sapar_allen.archive.run_files import ARRAYS, FOLDER, PACKED, WEIGHTS
from sapar_allen.archive.tensors import read_tensors
from sapar_allen.archive.unpacking import (
    check_all_but_weights,
    leaves_folder,
    members_of,
    name_of,
    opened,
    unpack,
)
from sapar_allen.archive.writing import write_members
from sapar_allen.compat.weights import tensors_only
from sapar_allen.extras import require
from sapar_allen.store.packed import complete

Stock = Callable[..., Any]


def load_archive(stock: Stock, archive_file: str | Path, *args: Any, **kwargs: Any) -> Any:
    """Load a model as AllenNLP does, but first check it, if it is a folder of ours.

    An archive in one file is checked as it is extracted.
    """
    if Path(archive_file).is_dir() and is_our_archive(archive_file):
        check_all_but_weights(Path(archive_file), archive_file)
    return stock(archive_file, *args, **kwargs)


def extracted_archive(
    stock: Stock, resolved_archive_file: str, cleanup: bool = True
) -> AbstractContextManager[str]:
    """Return a context that gives an archive's temporary folder. Ours are checked too."""
    extraction = _checked_extraction if is_our_archive(resolved_archive_file) else stock
    return extraction(resolved_archive_file, cleanup)


def archive_model(
    stock: Stock,
    serialization_dir: str | Path,
    weights: str = "best.th",
    archive_path: str | Path | None = None,
    include_in_archive: list[str] | None = None,
) -> str:
    """Write a run's archive, whole and uncompressed, and return its path.

    AllenNLP's own compresses for minutes, in place, and after Ctrl-C leaves our folder out.
    """
    run = Path(serialization_dir)
    is_our_run = (run / FOLDER / "format.json").is_file()
    if not (is_our_run and (run / weights).is_file()):
        return stock(serialization_dir, weights, archive_path, include_in_archive)
    output = Path(archive_path or run)
    if output.is_dir():
        output = output / "model.tar.gz"
    names = ["config.json", "meta.json", FOLDER, "vocabulary"]
    for pattern in include_in_archive or ():
        names += [str(path.relative_to(run)) for path in run.glob(pattern)]
    write_members({name: run / name for name in names} | {WEIGHTS: run / weights}, output)
    return str(output)


def read_state_dict(stock: Stock, path: str, *args: Any, **kwargs: Any) -> Any:
    """Read a model's weights. Ours may be safetensors, and may hold nothing but tensors."""
    if not Path(path).with_name(FOLDER).is_dir():
        return stock(path, *args, **kwargs)
    arrays = Path(path).with_name(ARRAYS)
    if arrays.is_file() and not Path(path).exists():
        torch = require("torch", extra="train")
        return {name: torch.from_numpy(array) for name, array in read_tensors(arrays).items()}
    with tensors_only(path):
        return stock(path, *args, **kwargs)


def is_our_archive(path: str | Path) -> bool:
    """Say if a path is one of our models, and so must be checked before it is loaded.

    It is what a user gave a command: a file, a folder, or something that does not exist. A member
    whose path leaves the folder is in nobody's sound archive, so such an archive is checked too.
    """
    if not Path(path).is_file():
        config = Path(path, "config.json")
        return Path(path, FOLDER).is_dir() or (config.is_file() and _is_ours(config.read_bytes()))
    with opened(path) as archive:
        for member in members_of(archive):
            if name_of(member).partition("/")[0] == FOLDER or leaves_folder(member):
                return True
            is_config = name_of(member) == "config.json" and member.isfile()
            if is_config and (content := archive.extractfile(member)) and _is_ours(content.read()):
                return True
    return False


def _is_ours(config: bytes) -> bool:
    """Say if the bytes of a `config.json` are a config for one of our models."""
    try:
        return is_our_config(dict(json.loads(config)))
    except (ValueError, TypeError):
        return False


@contextmanager
def _checked_extraction(path: str, cleanup: bool) -> Iterator[str]:
    """Unpack and check an archive in a temporary folder, and complete it if it is packed.

    The folder is removed afterwards with `cleanup`, and always after an error.
    """
    folder = tempfile.mkdtemp()
    try:
        unpack(path, Path(folder))
        if Path(folder, PACKED).is_file():
            complete(Path(folder))
        yield folder
    except BaseException:
        cleanup = True
        raise
    finally:
        if cleanup:
            shutil.rmtree(folder, ignore_errors=True)
