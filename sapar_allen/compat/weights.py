"""Read weights as tensors only. From torch 2.6 on, that is the default of `weights_only`."""

import pickle
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from sapar_allen.errors import ArchiveError


@contextmanager
def tensors_only(path: str) -> Iterator[None]:
    """Refuse a file of weights that holds more than tensors. Read the file within this block.

    Before version 2.6, torch runs whatever a file pickles, so there the file is tried out first. A
    refused or damaged file is an `ArchiveError`.
    """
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
    """An unpickler that builds only tensors and ordered dictionaries."""

    def find_class(self, module: str, name: str) -> Any:
        """Refuse every name that a file of plain tensors does not need."""
        allowed = ("collections.OrderedDict", "torch._utils._rebuild_tensor_v2")
        if f"{module}.{name}" in allowed or (module == "torch" and name.endswith("Storage")):
            return super().find_class(module, name)
        raise pickle.UnpicklingError(f"{module}.{name} is not a tensor")


_TENSOR_PICKLE = SimpleNamespace(
    __name__="pickle",
    Unpickler=_TensorUnpickler,
    load=lambda file, **options: _TensorUnpickler(file, **options).load(),
)
