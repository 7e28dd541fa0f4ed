"""What our own commands may do to their process. In a user's program, none of it is done."""

import atexit
import ctypes
import gc
import logging
import os
import platform
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

OWNER = "SAPAR_COMMAND_PID"  # a variable, so that the workers that a command spawns see it too
_OUR_PROGRAMS = ("sapar", "sapar_allen", "allennlp")
_M_TRIM_THRESHOLD, _M_MMAP_MAX, _M_ARENA_MAX = -1, -4, -8  # from glibc's malloc.h
_OBJECTS_BETWEEN_COLLECTIONS = 50_000

_speaks_of_flags = False


def claim_process(program: str) -> None:
    """Mark this process as our own, if `program` is `sapar` or `allennlp`.

    A command's `main` calls this with its first argument. A user's script can call the same `main`.
    """
    path = Path(program)
    name = path.parent.name if path.name == "__main__.py" else path.name
    if name.removesuffix(".exe") in _OUR_PROGRAMS:
        os.environ[OWNER] = str(os.getpid())


def is_own_command() -> bool:
    """Say if a command of ours has claimed this process, or the one that spawned it as a worker."""
    return os.environ.get(OWNER) in (str(os.getpid()), str(os.getppid()))


def speak_plainly() -> None:
    """Have messages and warnings printed as bare lines, with no logger's name or source line."""
    logging.basicConfig(format="%(message)s")
    logging.getLogger("sapar_allen").setLevel(logging.INFO)
    logging.getLogger("allennlp").setLevel(logging.WARNING)
    warnings.formatwarning = lambda message, *_: f"warning: {message}\n"


@contextmanager
def speaking_of_flags() -> Iterator[None]:
    """Within this, messages name an option by its flag, since their reader typed a command."""
    global _speaks_of_flags
    before, _speaks_of_flags = _speaks_of_flags, True
    try:
        yield
    finally:
        _speaks_of_flags = before


def option_name(name: str, value: str | None = None, *, in_python: str | None = None) -> str:
    """Spell an option as the reader of a message would give it: as a flag, or as in Python.

    Args:
        name: The option's name in Python, such as `input_format`.
        value: A value to show with it.
        in_python: What to say to a Python caller, who has no such option.
    """
    if _speaks_of_flags:
        return " ".join(filter(None, [f"--{name.replace('_', '-')}", value]))
    if in_python:
        return in_python
    return f'`{name}="{value}"`' if value else f"`{name}`"


def importing_advice() -> str:
    """Say how the reader of a message imports a file of their own classes."""
    return "by " + option_name("include_package", "NAME", in_python="an `import` of it")


def tune_for_starting() -> None:
    """Look for garbage less often from now on, since imports and loading make many objects."""
    if is_own_command():
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


def tune_for_parsing() -> None:
    """Set the allocator and the garbage collector for parsing, once the model is loaded."""
    if is_own_command():
        keep_few_kernels(4)
        keep_freed_memory()
        _set_allocator(_M_ARENA_MAX, 1)  # or each thread would keep the most that it ever needed
        gc.freeze()  # or every full collection would search all that the libraries have loaded
        if "torch" in sys.modules:
            atexit.register(gc.unfreeze)  # or triton would report its own objects as leaked


def tune_for_training() -> None:
    """Set the allocator for training on a CPU."""
    if is_own_command():
        keep_few_kernels(64)  # enough for one step. More would only fragment the heap
        keep_freed_memory()


def keep_freed_memory() -> None:
    """Have glibc reuse freed memory. Taking it anew for each batch costs page faults."""
    _set_allocator(_M_MMAP_MAX, 0)
    _set_allocator(_M_TRIM_THRESHOLD, 2**31 - 1)


def _set_allocator(setting: int, value: int) -> None:
    """Change a setting of glibc's allocator. With another C library, do nothing."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(setting, value)


def keep_few_kernels(count: int = 4) -> None:
    """Limit oneDNN's cache, which has a kernel for each shape of batch. Call this before any."""
    for name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(name, str(count))
