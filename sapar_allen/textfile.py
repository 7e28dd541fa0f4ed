"""Lines of text from a file, a gzip file or standard input."""

import gzip
import logging
import os
import re
import stat
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

from more_itertools import peekable

from sapar_allen.errors import InputError

logger = logging.getLogger(__name__)

STANDARD_INPUT = "-"
MAX_LINE = 10_000_000  # characters in a line that is to be parsed. A long novel has a third of that
TOO_LONG = f"a line of over {MAX_LINE:,} characters. Break it into shorter ones"
_SURROGATE = re.compile("[\ud800-\udfff]")
_UTF16_MARKS = ("\udcff\udcfe", "\udcfe\udcff")  # as UTF-8 reads them
_being_written: list[os.stat_result] = []


class LongLine(str):
    """Stands for a line over the limit, which was passed over. It reads as a blank one."""

    size: int  # of the real line


def place(path: str | Path, line: int) -> str:
    return f"{'standard input' if str(path) == STANDARD_INPUT else path}, line {line}"


@contextmanager
def never_reading(output: TextIO) -> Iterator[None]:
    """Within this, refuse the file that `output` goes to, which would grow without end."""
    with suppress(OSError, ValueError):  # it may be closed, or no file
        if stat.S_ISREG((status := os.fstat(output.fileno())).st_mode):
            _being_written.append(status)
    try:
        yield
    finally:
        _being_written.clear()


def saved_lines(path: str | Path, encoding: str = "utf-8", limit: int = -1) -> Iterator[str]:
    """Yield lines with their ends, as saved. Bad bytes are kept, for `is_undecodable` to find."""
    source = sys.stdin.fileno() if str(path) == STANDARD_INPUT else path
    options: Any = {"encoding": encoding, "errors": "surrogateescape", "newline": ""}
    try:
        with (
            gzip.open(path, "rt", **options)
            if str(path).lower().endswith(".gz")
            else open(source, closefd=source is path, **options)
        ) as file:
            if any(os.path.samestat(os.fstat(file.fileno()), x) for x in _being_written):
                raise InputError(f"standard output goes to {path}, which is read. Name a new file")
            lines = peekable(_bounded_lines(file, limit))
            if lines.peek("").startswith(_UTF16_MARKS):
                raise InputError(f"{path} is not UTF-8. Set the `encoding` option to utf-16")
            for line in lines:
                # Some programs on Windows end their lines in CR CR LF.
                yield line + next(lines) if line[-1] == "\r" and lines.peek("") == "\r\n" else line
    except (LookupError, UnicodeError) as error:
        raise InputError(f"{path}: {error}. Check the `encoding` option") from None
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from None


def read_lines(path: str | Path, encoding: str = "utf-8", limit: int = -1) -> Iterator[str]:
    """Yield lines without byte order marks.

    One CR within a line of a file whose lines end in LF is a stray, and must not shift the line
    numbers. Any other CR ends a line.
    """
    lines, has_cr_lines = peekable(saved_lines(path, encoding, limit)), False
    for number, line in enumerate(lines, start=1):
        if line[-1] == "\r" and not has_cr_lines:
            # In a file whose only LF is its last character, an editor has added that.
            if lines.peek("").endswith("\n") and (number > 1 or len(lines[:2]) > 1):
                logger.warning("%s: a carriage return is read as a space", place(path, number))
                line += next(lines)
            else:
                has_cr_lines = True
        yield line.lstrip("\ufeff") if line[0] == "\ufeff" else line


def _bounded_lines(file: TextIO, limit: int) -> Iterator[str]:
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
    return not text.isascii() and _SURROGATE.search(text) is not None


def refuse_utf8(path: Path, encoding: str) -> None:
    """Stop if a file declared as, say, GB18030 is UTF-8, which would often decode to nonsense."""
    if encoding.lower().startswith("utf") or not path.is_file():  # a pipe can be read only once
        return
    fits = [not is_undecodable(line) for line in read_lines(path) if not line.isascii()]
    if 2 * sum(fits) > len(fits):
        raise InputError(f"{path} is UTF-8, not {encoding}. Set the `encoding` option to utf-8")
