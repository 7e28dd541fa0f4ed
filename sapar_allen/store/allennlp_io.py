"""How AllenNLP's own functions read and write our archives: safely, and whole.

Each public function takes the stock one first (see `compat/extension_points.py`), and leaves other
people's archives to it.
"""

import json
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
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


def load_archive(stock: Stock, archive_file: Any, *args: Any, **kwargs: Any) -> Any:
    if Path(archive_file).is_dir() and is_our_archive(archive_file):
        check_all_but_weights(Path(archive_file), archive_file)
    return stock(archive_file, *args, **kwargs)


def extracted_archive(stock: Stock, resolved_archive_file: str, cleanup: bool = True) -> Any:
    extraction = _checked_extraction if is_our_archive(resolved_archive_file) else stock
    return extraction(resolved_archive_file, cleanup)


def archive_model(
    stock: Stock,
    serialization_dir: Any,
    weights: str = "best.th",
    archive_path: Any = None,
    include_in_archive: list[str] | None = None,
) -> str:
    """AllenNLP compresses for minutes, in place, and after Ctrl-C leaves our folder out."""
    run = Path(serialization_dir)
    if not ((run / FOLDER / "format.json").is_file() and (run / weights).is_file()):
        return stock(serialization_dir, weights, archive_path, include_in_archive)
    output = Path(archive_path or run)
    output = output / "model.tar.gz" if output.is_dir() else output
    names = ["config.json", "meta.json", FOLDER, "vocabulary"]
    for pattern in include_in_archive or ():
        names += [str(path.relative_to(run)) for path in run.glob(pattern)]
    write_members({name: run / name for name in names} | {WEIGHTS: run / weights}, output)
    return str(output)


def read_state_dict(stock: Stock, path: str, *args: Any, **kwargs: Any) -> Any:
    if not Path(path).with_name(FOLDER).is_dir():
        return stock(path, *args, **kwargs)
    arrays = Path(path).with_name(ARRAYS)
    if arrays.is_file() and not Path(path).exists():
        torch = require("torch", extra="train")
        return {name: torch.from_numpy(array) for name, array in read_tensors(arrays).items()}
    with tensors_only(path):
        return stock(path, *args, **kwargs)


def is_our_archive(path: str) -> bool:
    """Take what a user gave a command: a file, a folder, or something that does not exist.

    A path that leaves the folder is in nobody's sound archive, so that one is checked too.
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
    try:
        return is_our_config(dict(json.loads(config)))
    except (ValueError, TypeError):
        return False


@contextmanager
def _checked_extraction(path: str, cleanup: bool) -> Iterator[str]:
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
