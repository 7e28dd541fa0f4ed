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
    if not CAN_COMPILE:  # the scorer then takes another way
        return function
    kernel = numba.njit(function, nogil=True, fastmath={"reassoc", "contract"}, error_model="numpy")
    with suppress(RuntimeError):  # with no folder to write in, each process compiles it
        kernel.enable_caching()
    return kernel
