"""Settings for a whole process. They are made for our own commands, never for a user's program."""

import atexit
import ctypes
import gc
import os
import platform
import sys
from pathlib import Path

_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4  # from glibc's malloc.h
_OBJECTS_BETWEEN_COLLECTIONS = 50_000
_SAPAR = ("sapar", "sapar_allen")


def is_own_command() -> bool:
    """Say if this process, or the one that spawned it as a worker, is `sapar` or `allennlp`."""
    return _program() in (*_SAPAR, "allennlp")


def option_name(name: str) -> str:
    """Spell an option as the reader of a message would give it: as a flag, or as in Python."""
    return f"--{name.replace('_', '-')}" if _program() in _SAPAR else f"`{name}`"


def _program() -> str:
    program = Path(sys.argv[0] if sys.argv else "")
    name = program.parent.name if program.name == "__main__.py" else program.name
    return name.removesuffix(".exe")


def tune_for_starting() -> None:
    """Look for garbage less often from now on, since imports and loading make many objects."""
    if is_own_command():
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


def tune_for_parsing() -> None:
    """Call this once the model is loaded."""
    if is_own_command():
        keep_few_kernels(4)
        keep_freed_memory()
        gc.freeze()  # or every full collection would search all that the libraries have loaded
        if "torch" in sys.modules:
            atexit.register(gc.unfreeze)  # or triton would report its own objects as leaked


def tune_for_training() -> None:
    if is_own_command():
        keep_few_kernels(64)  # enough for one step. More would only fragment the heap
        keep_freed_memory()


def keep_freed_memory() -> None:
    """Have glibc reuse freed memory. Taking it anew for each batch costs page faults."""
    if platform.libc_ver()[0] == "glibc":
        library = ctypes.CDLL(None)
        library.mallopt(_M_MMAP_MAX, 0)
        library.mallopt(_M_TRIM_THRESHOLD, 2**31 - 1)


def keep_few_kernels(count: int = 4) -> None:
    """oneDNN keeps a kernel for each of the last 1,024 shapes of batch. Call this before any."""
    for name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(name, str(count))
