"""Compile loops over CPU tensors with numba."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numpy import ndarray
from torch import Tensor

try:
    import numba
except ImportError:  # a classic environment, installed with --no-deps, may lack it
    numba = None  # type: ignore[assignment]

CAN_COMPILE = numba is not None
Arrays = tuple[ndarray, ...]


def arrays(*tensors: Tensor) -> Arrays:
    return tuple(tensor.detach().contiguous().numpy() for tensor in tensors)


def compiled(function: Callable[..., None]) -> Any:
    """Sums may be reordered, so that they run on vectors."""
    if not CAN_COMPILE:  # callers then use torch, but `--include-package` imports every module
        return function
    kernel = numba.njit(function, nogil=True, fastmath={"reassoc", "contract"}, error_model="numpy")
    with suppress(RuntimeError):  # with no folder to write in, each process compiles it
        kernel.enable_caching()
    return kernel
