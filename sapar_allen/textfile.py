"""Lines of text from a file, a gzip file or standard input."""

import gzip
import re
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sapar_allen.errors import InputError

STANDARD_INPUT = "-"
_SURROGATE = re.compile("[\ud800-\udfff]")


def place(path: str | Path, line: int) -> str:
    return f"{'standard input' if str(path) == STANDARD_INPUT else path}, line {line}"


def read_lines(path: str | Path, encoding: str = "utf-8") -> Iterator[str]:
    """Yield lines without byte order marks. Bad bytes are kept, for `is_undecodable` to find."""
    source = sys.stdin.fileno() if str(path) == STANDARD_INPUT else path
    options: Any = {"encoding": encoding, "errors": "surrogateescape", "newline": "\n"}
    try:
        with (
            gzip.open(path, "rt", **options)
            if str(path).lower().endswith(".gz")
            else open(source, closefd=source is path, **options)
        ) as file:
            for line in file:
                # A stray CR must not shift the line numbers. It ends lines only where no LF does.
                for part in [line] if line.endswith("\n") else line.removesuffix("\r").split("\r"):
                    yield part.lstrip("\ufeff")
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
    fits = [not is_undecodable(line) for line in read_lines(path) if not line.isascii()]
    if 2 * sum(fits) > len(fits):
        raise InputError(f"{path} is UTF-8, not {encoding}. Set the `encoding` option to utf-8")
