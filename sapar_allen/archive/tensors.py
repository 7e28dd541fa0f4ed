"""Files of tensors that can be read and written without torch."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import numpy
from numpy import ndarray

from sapar_allen.archive.run_files import ARRAYS, WEIGHTS
from sapar_allen.errors import ArchiveError


def read_tensors(file: Path) -> dict[str, ndarray]:
    """Return a safetensors file's tensors by name. Those in bfloat16 come as fp32, exactly."""
    import safetensors.numpy  # a classic environment may lack it

    with suppress(ModuleNotFoundError):  # and this, which only bfloat16 needs
        import ml_dtypes  # noqa: F401  (it teaches numpy that type)
    try:
        tensors = safetensors.numpy.load_file(file)
    except (safetensors.SafetensorError, TypeError) as error:
        raise ArchiveError(f"{file} cannot be read: {error}") from None
    for name, tensor in tensors.items():
        if tensor.dtype.name == "bfloat16":
            tensors[name] = tensor.astype(numpy.float32)
    return tensors


def write_tensors(tensors: Mapping[str, ndarray], file: Path) -> None:
    """Write arrays, by name, to a safetensors file."""
    import safetensors.numpy

    # The library would write a transposed array as it lies in memory.
    in_row_order = {name: numpy.asarray(tensors[name], order="C") for name in tensors}
    file.write_bytes(safetensors.numpy.save(in_row_order))


def save_arrays(weights: Mapping[str, ndarray], folder: Path) -> None:
    """Make these the weights of an unpacked archive."""
    write_tensors(weights, folder / ARRAYS)
    (folder / WEIGHTS).unlink(missing_ok=True)
