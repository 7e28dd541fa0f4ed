"""Lines of text from a file, a compressed file or standard input."""

import codecs
import gzip
import io
import logging
import lzma
import os
import stat
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from more_itertools import peekable

from sapar_allen.errors import InputError
from sapar_allen.patterns import lazy_re
from sapar_allen.process import option_name

logger = logging.getLogger(__name__)

STANDARD_INPUT = "-"
MAX_LINE = 10_000_000  # characters in a line that is to be parsed. A long novel has a third of that
TOO_LONG = f"a line of over {MAX_LINE:,} characters. Break it into shorter ones"
_SURROGATE = lazy_re("[\ud800-\udfff]")
_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32",  # first, since it begins as the mark of UTF-16 does
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_BEYOND_CHANCE = 4  # characters of a multi-byte encoding, which also happen to be UTF-8
_being_written: list[os.stat_result] = []


class LongLine(str):
    """Stands for a line over the limit, which was passed over. It reads as a blank one."""

    size: int  # of the real line


def file_name(path: str | Path) -> str:
    """Return a file's name as a message gives it."""
    return "standard input" if str(path) == STANDARD_INPUT else str(path)


def place(path: str | Path, line: int) -> str:
    """Return a line's place as a message gives it."""
    return f"{file_name(path)}, line {line}"


@contextmanager
def never_reading(output: TextIO) -> Iterator[None]:
    """Refuse, within this block, to read the file that `output` goes to.

    That file would grow without end.
    """
    with suppress(OSError, ValueError):  # it may be closed, or no file
        status = os.fstat(output.fileno())
        if stat.S_ISREG(status.st_mode):
            _being_written.append(status)
    try:
        yield
    finally:
        _being_written.clear()


def refuse_reading_our_output(paths: Iterable[Path]) -> None:
    """Refuse now, before any work, a file or a folder that `never_reading` would refuse later."""
    if not _being_written:
        return
    for path in paths:
        files = path.rglob("*") if path.is_dir() else [path]
        for file in files:
            if file.is_file():
                _refuse_if_written(file, file.stat())


def _refuse_if_written(path: str | Path, status: os.stat_result) -> None:
    if any(os.path.samestat(status, written) for written in _being_written):
        raise InputError(
            f"standard output goes to {file_name(path)}, which is being read. Name a new file"
        )


def saved_lines(path: str | Path, encoding: str = "utf-8", limit: int = -1) -> Iterator[str]:
    """Yield a file's lines with their ends, just as they were saved.

    Bytes that do not fit the encoding are kept, for `is_undecodable` to find.

    Args:
        path: A file, a `.gz` or `.xz` file, or `-` for standard input.
        encoding: That of the file. A byte order mark wins over it.
        limit: The most characters in a line, or -1 for no limit. A longer line gives a `LongLine`.
    """
    try:
        with _opened(path) as binary:
            _refuse_if_written(path, os.fstat(binary.fileno()))
            start = binary.peek(4)
            encoding = next((_MARKS[mark] for mark in _MARKS if start.startswith(mark)), encoding)
            file = io.TextIOWrapper(binary, encoding, "surrogateescape", newline="")
            lines = peekable(_unless_utf8(_bounded_lines(file, limit), path, encoding))
            for line in lines:
                # Some programs on Windows end their lines in CR CR LF.
                if line[-1] == "\r" and lines.peek("") == "\r\n":
                    line += next(lines)
                yield line
    except (LookupError, UnicodeError) as error:
        raise InputError(f"{path}: {error}. Check {option_name('encoding')}") from None
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from None


def read_lines(path: str | Path, encoding: str = "utf-8", limit: int = -1) -> Iterator[str]:
    """Yield a file's lines with their ends, without byte order marks.

    One CR within a line of a file whose lines end in LF is a stray, and must not shift the line
    numbers. Any other CR ends a line. The arguments are those of `saved_lines`.
    """
    lines = peekable(saved_lines(path, encoding, limit))
    has_cr_lines = False
    for number, line in enumerate(lines, start=1):
        if line[-1] == "\r" and not has_cr_lines:
            # In a file whose only LF is its last character, an editor has added that.
            if lines.peek("").endswith("\n") and (number > 1 or len(lines[:2]) > 1):
                logger.warning("%s: a carriage return is read as a space", place(path, number))
                line += next(lines)
            else:
                has_cr_lines = True
        if line[0] == "\ufeff":  # not every line, since stripping turns a `LongLine` into a `str`
            line = line.lstrip("\ufeff")
        yield line


def _bounded_lines(file: TextIO, limit: int) -> Iterator[str]:
    """Yield lines, with a `LongLine` in place of each that is over the limit."""
    while line := file.readline(limit):
        if len(line) == limit and line[-1] != "\n":
            skipped = LongLine("\n")
            skipped.size = limit
            while line and line[-1] not in "\r\n":
                line = file.readline(2**20)
                skipped.size += len(line)
            line = skipped
        yield line


def is_undecodable(text: str) -> bool:
    """Say if a text that was read here holds bytes that did not fit its encoding."""
    return not text.isascii() and _SURROGATE.search(text) is not None


def wrong_encoding() -> str:
    """Return the message for a text that is not UTF-8, with what to do about it."""
    return (
        "the text is not UTF-8, or holds a NUL character. "
        f"Save it as UTF-8, or give its {option_name('encoding')}"
    )


def _opened(path: str | Path) -> io.BufferedReader | gzip.GzipFile | lzma.LZMAFile:
    """Open a file, a compressed file or standard input, for bytes."""
    if str(path) == STANDARD_INPUT:
        return open(sys.stdin.fileno(), "rb", closefd=False)
    if str(path).lower().endswith(".gz"):
        return gzip.open(path)
    if str(path).lower().endswith(".xz"):
        return lzma.open(path)
    return open(path, "rb")


def _unless_utf8(lines: Iterator[str], path: str | Path, encoding: str) -> Iterator[str]:
    """Yield the lines, but stop if text that is declared as, say, cp1252 is really UTF-8.

    It would decode to nonsense.
    """
    problem = f"is UTF-8, not {encoding}. Set {option_name('encoding')} to utf-8"
    if codecs.lookup(encoding).name.startswith("utf"):
        yield from lines
    elif str(path) != STANDARD_INPUT and Path(path).is_file():
        fits = [
            not is_undecodable(line)
            for line in saved_lines(path, limit=MAX_LINE)
            if not line.isascii()
        ]
        if 2 * sum(fits) > len(fits):
            raise InputError(f"{path} {problem}")
        yield from lines
    else:  # a pipe can be read only once
        for number, line in enumerate(lines, start=1):
            if _is_plainly_utf8(line, encoding):
                raise InputError(f"{place(path, number)} {problem}")
            yield line


def _is_plainly_utf8(line: str, encoding: str) -> bool:
    """Say if the bytes of a line that was read in another encoding are UTF-8, beyond chance."""
    saved = line.encode(encoding, "surrogateescape")
    if saved.isascii() or is_undecodable(saved.decode("utf-8", "surrogateescape")):
        return False
    extra_bytes = len(saved) - len(line)
    return extra_bytes == 0 or extra_bytes >= _BEYOND_CHANCE
