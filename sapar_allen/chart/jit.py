"""Compile loops over arrays with numba."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

try:
    import numba
except ImportError:  # a classic environment, installed with --no-deps, may lack it
    numba = None  # type: ignore[assignment]

CAN_COMPILE = numba is not None


def compiled(function: Callable[..., None]) -> Any:
    """Sums may be reordered, so that they run on vectors."""
    if not CAN_COMPILE:  # a caller then takes another way, unless the plain loops are quick enough
        return function
    kernel = numba.njit(function, nogil=True, fastmath={"reassoc", "contract"}, error_model="numpy")
    with suppress(RuntimeError):  # with no folder to write in, each process compiles it
        kernel.enable_caching()
    return kernel
