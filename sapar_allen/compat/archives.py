"""Have AllenNLP load our archives safely. Other people's load as they would without us."""

import json
import pickle
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from sapar_allen.archive.run_files import ARRAYS, FOLDER, PACKED, WEIGHTS
from sapar_allen.archive.unpacking import (
    check_all_but_weights,
    leaves_folder,
    members_of,
    name_of,
    opened,
    unpack,
)
from sapar_allen.archive.writing import write_members
from sapar_allen.compat.registry import NAMES
from sapar_allen.errors import ArchiveError


def check_before_unpacking(archival: Any) -> None:
    stock_extraction, stock_load = archival.extracted_archive, archival.load_archive

    def extracted_archive(path: str, cleanup: bool = True) -> Any:
        return (_checked_extraction if _is_ours(path) else stock_extraction)(path, cleanup)

    @wraps(stock_load)
    def load_archive(archive_file: Any, *args: Any, **kwargs: Any) -> Any:
        if Path(archive_file).is_dir() and is_our_archive(archive_file):
            check_all_but_weights(Path(archive_file), archive_file)
        return stock_load(archive_file, *args, **kwargs)

    archival.extracted_archive, archival.load_archive = extracted_archive, load_archive


def write_whole(archival: Any) -> None:
    """AllenNLP compresses for minutes, in place, and after Ctrl-C leaves our folder out."""
    stock_archive = archival.archive_model

    def archive_model(
        serialization_dir: Any,
        weights: str = "best.th",
        archive_path: Any = None,
        include_in_archive: list[str] | None = None,
    ) -> str:
        run = Path(serialization_dir)
        if not ((run / FOLDER / "format.json").is_file() and (run / weights).is_file()):
            return stock_archive(serialization_dir, weights, archive_path, include_in_archive)
        output = Path(archive_path or run)
        output = output / "model.tar.gz" if output.is_dir() else output
        names = ["config.json", "meta.json", FOLDER, "vocabulary"]
        names += [
            str(x.relative_to(run)) for name in include_in_archive or () for x in run.glob(name)
        ]
        write_members({name: run / name for name in names} | {WEIGHTS: run / weights}, output)
        return str(output)

    archival.archive_model = archive_model


def is_our_archive(path: str) -> bool:
    """Take what a user gave a command: a file, a folder, or something that does not exist."""
    config = Path(path, "config.json")
    if config.is_file() and _model_type(config.read_bytes()) in NAMES["Model"]:
        return True
    return Path(path, FOLDER).is_dir() or (Path(path).is_file() and _is_ours(path))


def _is_ours(path: str) -> bool:
    """A path that leaves the folder is in nobody's sound archive, so that one is checked too."""
    with opened(path) as archive:
        for member in members_of(archive):
            if name_of(member).partition("/")[0] == FOLDER or leaves_folder(member):
                return True
            config = (
                archive.extractfile(member)
                if name_of(member) == "config.json" and member.isfile()
                else None
            )
            if config and _model_type(config.read()) in NAMES["Model"]:
                return True
    return False


def _model_type(config: bytes) -> str:
    try:
        return str(json.loads(config)["model"]["type"])
    except (ValueError, LookupError, TypeError):
        return ""


@contextmanager
def _checked_extraction(path: str, cleanup: bool) -> Iterator[str]:
    folder = tempfile.mkdtemp()
    try:
        unpack(path, Path(folder))
        if Path(folder, PACKED).is_file():
            from sapar_allen.archive.packed import complete

            complete(Path(folder))
        yield folder
    except BaseException:
        cleanup = True
        raise
    finally:
        if cleanup:
            shutil.rmtree(folder, ignore_errors=True)


def load_tensors_only(nn_util: Any) -> None:
    stock_read = nn_util.read_state_dict

    def read_state_dict(path: str, *args: Any, **kwargs: Any) -> Any:
        if not Path(path).with_name(FOLDER).is_dir():
            return stock_read(path, *args, **kwargs)
        arrays = Path(path).with_name(ARRAYS)
        if arrays.is_file() and not Path(path).exists():
            return _as_torch(arrays)
        with tensors_only(path):
            return stock_read(path, *args, **kwargs)

    nn_util.read_state_dict = read_state_dict


def _as_torch(file: Path) -> dict[str, Any]:
    import torch

    from sapar_allen.archive.tensors import read_tensors

    return {name: torch.from_numpy(array) for name, array in read_tensors(file).items()}


@contextmanager
def tensors_only(path: str) -> Iterator[None]:
    """Read a file of weights within this. torch runs whatever one pickles, before version 2.6."""
    import torch

    try:
        if torch.__version__ < "2.6":
            if zipfile.is_zipfile(path):
                with zipfile.ZipFile(path) as weights:
                    if any(name.endswith("constants.pkl") for name in weights.namelist()):
                        raise pickle.UnpicklingError("TorchScript is code")
            torch.load(path, map_location="cpu", pickle_module=_TENSOR_PICKLE)
        yield
    except pickle.UnpicklingError:
        raise ArchiveError(
            f"{Path(path).name}: refused, because it holds something other than tensors"
        ) from None
    except (RuntimeError, EOFError, OSError) as error:
        if zipfile.is_zipfile(path) or not Path(path).is_file():
            raise
        raise ArchiveError(f"{Path(path).name} is cut short or damaged: {error}") from None


class _TensorUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        allowed = ("collections.OrderedDict", "torch._utils._rebuild_tensor_v2")
        if f"{module}.{name}" in allowed or (module == "torch" and name.endswith("Storage")):
            return super().find_class(module, name)
        raise pickle.UnpicklingError(f"{module}.{name} is not a tensor")


_TENSOR_PICKLE = SimpleNamespace(
    __name__="pickle",
    Unpickler=_TensorUnpickler,
    load=lambda file, **options: _TensorUnpickler(file, **options).load(),
)
