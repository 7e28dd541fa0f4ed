"""Lines of text from a file, a gzip file or standard input."""

import gzip
import re
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path

STANDARD_INPUT = "-"
_SURROGATE = re.compile("[\ud800-\udfff]")


class InputError(ValueError):
    """Something is wrong with a user's file or record. The message says where and what."""


def place(path: str | Path, line: int) -> str:
    return f"{'standard input' if str(path) == STANDARD_INPUT else path}, line {line}"


def read_lines(path: str | Path, encoding: str = "utf-8") -> Iterator[str]:
    """Yield lines without byte order marks. Bad bytes are kept, for `is_undecodable` to find."""
    source = sys.stdin.fileno() if str(path) == STANDARD_INPUT else path
    try:
        with (
            gzip.open(path, "rt", encoding=encoding, errors="surrogateescape")
            if str(path).lower().endswith(".gz")
            else open(source, encoding=encoding, errors="surrogateescape", closefd=source is path)
        ) as file:
            for line in file:
                yield line.lstrip("\ufeff")
    except (LookupError, UnicodeError) as error:
        raise InputError(f"{path}: {error}. Check the `encoding` option") from None
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from None


def is_undecodable(text: str) -> bool:
    return not text.isascii() and _SURROGATE.search(text) is not None


def refuse_utf8(path: Path, encoding: str) -> None:
    """Stop if a file declared as, say, GB18030 is UTF-8, which would often decode to nonsense."""
    if encoding.lower().startswith("utf") or not path.is_file():  # a pipe can be read only once
        return
    only_ascii = True
    for line in read_lines(path):
        if is_undecodable(line):
            return
        only_ascii = only_ascii and line.isascii()
    if not only_ascii:
        raise InputError(f"{path} is UTF-8, not {encoding}. Set the `encoding` option to utf-8")
