"""Make loading an archive safe. AllenNLP trusts its member names, its config and its pickles."""

import gzip
import json
import pickle
import shutil
import sys
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace
from typing import Any

_FILE_KEYS = ("_file", "_path", "directory", "model_name", "evalb_rules")


class ArchiveError(ValueError):
    """A model archive is damaged, unsafe, or from a later release."""


def check_before_unpacking(archival: Any) -> None:
    @contextmanager
    def extracted_archive(path: str, cleanup: bool = True) -> Iterator[str]:
        folder = tempfile.mkdtemp()
        try:
            unpack(path, Path(folder))
            yield folder
        except BaseException:
            cleanup = True
            raise
        finally:
            if cleanup:
                shutil.rmtree(folder, ignore_errors=True)

    archival.extracted_archive = extracted_archive


def unpack(path: str | Path, folder: Path) -> None:
    """Copy an archive's plain files into `folder`, refusing any other member."""
    try:
        with tarfile.open(path, "r:gz") as archive:
            for member in archive:
                name = PureWindowsPath(member.name)  # takes both kinds of slash, and drives
                if name.anchor or ".." in name.parts or not (member.isfile() or member.isdir()):
                    raise ArchiveError(
                        f"{path}: refused, because its member {member.name!r} is a link, "
                        "a device, or a path outside the archive"
                    )
                if source := archive.extractfile(member):
                    target = folder.joinpath(*name.parts)
                    target.parent.mkdir(parents=True, exist_ok=True)
                    with target.open("wb") as copy:
                        shutil.copyfileobj(source, copy)
            while archive.fileobj.read(2**16):  # gzip checks its sum at the very end
                pass
        config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    except (tarfile.TarError, EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise ArchiveError(f"{path} is cut short, damaged or no model archive: {error}") from None
    except (FileNotFoundError, json.JSONDecodeError, UnicodeError):
        raise ArchiveError(f"{path} is no model archive: it has no config.json in JSON") from None
    _refuse_calls(config, path)
    if not (folder / "weights.th").is_file():
        raise ArchiveError(f"{path} is no model archive: it has no weights.th")


def _refuse_calls(value: Any, path: str | Path, key: str = "") -> None:
    """AllenNLP would call any function that a `type`, or a string in a part's place, names."""
    if key == "trust_remote_code" and value:
        raise ArchiveError(f"{path}: refused, because its config sets trust_remote_code")
    if isinstance(value, dict):
        for name, inner in value.items():
            if key or not name.endswith(("trainer", "_data_path")):  # loading builds neither
                _refuse_calls(inner, path, name)
    elif isinstance(value, list):
        for inner in value:
            _refuse_calls(inner, path, key)
    elif isinstance(value, str) and "." in value and not _is_component(value):
        package = value.partition(".")[0]
        importable = package in sys.modules or (package.isidentifier() and find_spec(package))
        if key == "type" or (importable and not key.endswith(_FILE_KEYS)):
            raise ArchiveError(
                f"{path}: refused, because its config would import and call {value!r}. "
                "If that is a class of yours, import it first (--include-package)"
            )


def _is_component(dotted_name: str) -> bool:
    import torch
    from allennlp.common import FromParams, Registrable

    if any(dotted_name in names for names in Registrable._registry.values()):
        return True
    module, _, name = dotted_name.rpartition(".")
    found = getattr(sys.modules.get(module), name, None)
    return isinstance(found, type) and issubclass(found, (FromParams, torch.nn.Module))


class _TensorUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        allowed = ("collections.OrderedDict", "torch._utils._rebuild_tensor_v2")
        if f"{module}.{name}" in allowed or (module == "torch" and name.endswith("Storage")):
            return super().find_class(module, name)
        raise pickle.UnpicklingError(f"{module}.{name} is not a tensor")


def load_tensors_only(nn_util: Any) -> None:
    """torch runs whatever a weights file pickles, unless it is 2.6 or later."""
    torch = nn_util.torch
    read_state_dict = nn_util.read_state_dict
    tensor_pickle = SimpleNamespace(
        __name__="pickle",
        Unpickler=_TensorUnpickler,
        load=lambda file, **options: _TensorUnpickler(file, **options).load(),
    )

    def read_checked(path: str, *args: Any, **kwargs: Any) -> Any:
        try:
            if torch.__version__ < (2, 6):
                if zipfile.is_zipfile(path):
                    with zipfile.ZipFile(path) as weights:
                        if any(name.endswith("constants.pkl") for name in weights.namelist()):
                            raise pickle.UnpicklingError("TorchScript is code")
                torch.load(path, map_location="cpu", pickle_module=tensor_pickle)
            return read_state_dict(path, *args, **kwargs)
        except pickle.UnpicklingError:
            raise ArchiveError(
                f"{Path(path).name}: refused, because it holds something other than tensors"
            ) from None
        except (RuntimeError, EOFError, OSError) as error:
            if zipfile.is_zipfile(path) or not Path(path).is_file():
                raise
            raise ArchiveError(f"{Path(path).name} is cut short or damaged: {error}") from None

    nn_util.read_state_dict = read_checked
