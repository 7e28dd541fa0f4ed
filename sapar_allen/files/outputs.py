"""The guard on every file that a command writes: never over an input, by one run, and whole."""

import getpass
import hashlib
import os
import secrets
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sapar_allen.errors import InputError
from sapar_allen.files.lines import STANDARD_INPUT
from sapar_allen.patterns import lazy_re

Source = str | Path  # a file, a folder, or - for standard input

_WRITABLE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
_DESCRIPTORS = lazy_re(r"/dev/fd|/proc/\d+/fd")


@contextmanager
def guarded_output(output: Path, reads: Iterable[Source]) -> Iterator[None]:
    """Check that an output may be written, and keep other runs from it within this block.

    An `InputError` refuses a folder, a read-only file, a file that the command reads, and one that
    another run is writing.

    Args:
        output: The file to be written. A stream, such as a pipe, is not locked.
        reads: The files and folders that the command reads.
    """
    from filelock import FileLock, Timeout

    if output.is_dir():
        raise InputError(f"{output} is a folder. Name the file to write")
    if output.is_file() and _is_among(output.stat(), reads):
        raise InputError(f"{output} would be overwritten while it is read. Name a new file")
    if is_stream(output):
        yield
        return
    if not output.parent.is_dir():
        raise InputError(f"{output}: there is no folder {output.parent}")
    # Replacing a file needs no right to write to it, and root has every right.
    if output.exists() and not (os.access(output, os.W_OK) and output.stat().st_mode & _WRITABLE):
        raise InputError(f"{output} is read-only. Name another file")
    name = hashlib.sha256(os.fsencode(f"{_user()} {output.resolve()}")).hexdigest()[:24]
    lock = FileLock(Path(tempfile.gettempdir(), f"sapar-{name}.lock"))
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise InputError(f"another run is writing {output}") from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def written_whole(output: Path) -> Iterator[Path]:
    """Yield a path for a file or a folder, which takes the place of `output` if all goes well."""
    if is_stream(output) and not output.is_file():
        yield output
        return
    if is_stream(output):  # opening it for writing would erase what the shell means to keep
        with tempfile.TemporaryDirectory() as folder:
            unfinished = Path(folder, "output")
            yield unfinished
            with unfinished.open("rb") as written, output.open("ab") as stream:
                shutil.copyfileobj(written, stream)
        return
    target = output.resolve()  # a symbolic link stays one
    with _folder_beside(target) as beside:
        unfinished = beside / target.name
        yield unfinished
        put_in_place(unfinished, target)


@contextmanager
def _folder_beside(target: Path) -> Iterator[Path]:
    """Yield a hidden temporary folder beside a target.

    On Windows it is not private, as those of `tempfile` are. A file takes its permissions from the
    folder in which it is made, and would keep them when it is moved out.
    """
    folder = target.with_name(f".{target.name}.{secrets.token_hex(4)}.unfinished")
    folder.mkdir(0o777 if sys.platform == "win32" else 0o700)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def put_in_place(finished: Path, target: Path) -> None:
    """Move a finished file or folder to its target. A file that it replaces gives it its mode.

    A folder that it replaces is moved beside `finished`, for the caller to remove.
    """
    if target.is_dir():  # it cannot be replaced, so it goes with the temporary folder
        target.rename(finished.with_name(f"{finished.name}.old"))
    elif target.exists():
        shutil.copymode(target, finished)
    finished.replace(target)


def is_stream(output: Path) -> bool:
    """Say if an output is something to write into, which must not be replaced.

    /dev/null and a pipe are, and so is /dev/stdout, even where the shell has sent it to a file.
    """
    if not output.exists() or output.is_dir():
        return False
    while not _DESCRIPTORS.fullmatch(output.parent.resolve().as_posix()):
        if not output.is_symlink():
            return not output.is_file()
        output = output.parent / output.readlink()
    return True


def _is_among(file: os.stat_result, reads: Iterable[Source]) -> bool:
    """Say if a file is one of those that are read, or lies in a folder that is."""
    return any(os.path.samestat(file, other) for source in reads for other in _files_of(source))


def _files_of(source: Source) -> Iterator[os.stat_result]:
    """Yield the status of each file of a source.

    That holds the file's identity, which no link or other name can hide.
    """
    if str(source) == STANDARD_INPUT:
        with suppress(OSError, ValueError):  # it may be closed, or no file
            yield os.fstat(sys.stdin.fileno())
        return
    path = Path(source)
    files = path.rglob("*") if path.is_dir() else [path]
    yield from (file.stat() for file in files if file.is_file())


def _user() -> str:
    """Return who is running this, for the name of a lock file, which is its maker's alone."""
    return str(os.getuid()) if hasattr(os, "getuid") else getpass.getuser()
