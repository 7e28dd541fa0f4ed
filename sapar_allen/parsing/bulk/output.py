"""An output file that a killed run can continue.

While a run is unfinished, `OUTPUT.unfinished` describes it. The same run, started again, keeps the
whole lines that it finds. Any other run starts the file afresh.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO


def fingerprint(path: str | Path) -> list[Any]:
    """Return what changes when a file, or any file in a folder, does."""
    files = sorted(Path(path).rglob("*")) if Path(path).is_dir() else [Path(path)]
    return [
        [os.path.abspath(f), f.stat().st_size, f.stat().st_mtime_ns] for f in files if f.is_file()
    ]


@contextmanager
def resumable(
    path: Path, run: Any, *, resume: bool, in_blocks: bool = False
) -> Iterator[tuple[TextIO, int]]:
    """Yield the open file and how many sentences it has. `run` is None if it cannot be recognised.

    A sentence is a line or, with `in_blocks`, the lines up to a blank one.
    """
    marker = path.with_name(f"{path.name}.unfinished")
    description = json.dumps(run)
    is_plain = path.is_file() or not path.exists()  # and not, say, /dev/null
    same = run is not None and marker.is_file() and marker.read_text("ascii") == description
    done = _keep_whole_sentences(path, in_blocks) if (same or resume) and path.is_file() else 0
    with path.open("a" if done else "w", encoding="utf-8", newline="\n") as file:
        if is_plain and not same:
            marker.write_text(description, "ascii")
        yield file, done
    if is_plain:
        marker.unlink(missing_ok=True)


def _keep_whole_sentences(path: Path, in_blocks: bool) -> int:
    count = size = read = 0
    with path.open("r+b") as file:
        for line in file:
            read += len(line)
            if line == b"\n" or (line.endswith(b"\n") and not in_blocks):
                count, size = count + 1, read
        file.truncate(size)
    return count
