"""Compile loops over CPU tensors with numba. Importing this fails where numba is missing."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba
from numpy import ndarray
from torch import Tensor

Arrays = tuple[ndarray, ...]


def arrays(*tensors: Tensor) -> Arrays:
    return tuple(tensor.detach().contiguous().numpy() for tensor in tensors)


def compiled(function: Callable[..., None]) -> Any:
    """Sums may be reordered, so that they run on vectors."""
    kernel = numba.njit(function, nogil=True, fastmath={"reassoc", "contract"}, error_model="numpy")
    with suppress(RuntimeError):  # with no folder to write in, each process compiles it
        kernel.enable_caching()
    return kernel
