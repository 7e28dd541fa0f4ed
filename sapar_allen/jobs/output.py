"""An output file that a killed run can continue.

While a run is unfinished, `OUTPUT.unfinished` describes it. The same run, started again, keeps the
whole sentences that it finds. A finished file is never written in place: its successor grows as
`OUTPUT.partial`, and replaces it at the end.
"""

import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

from sapar_allen.errors import InputError
from sapar_allen.files.outputs import put_in_place, written_whole


def fingerprint(paths: Iterable[Path]) -> list[Any]:
    """Return what changes when a file, or any file in a folder, does."""
    files = (
        file for path in paths for file in (sorted(path.rglob("*")) if path.is_dir() else [path])
    )
    return [
        [os.path.abspath(f), f.stat().st_size, f.stat().st_mtime_ns] for f in files if f.is_file()
    ]


def is_complete(path: Path) -> bool:
    """Say if an output exists, and no run has left it unfinished."""
    return path.exists() and not _marker_of(path).exists()


def _marker_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.unfinished")


@dataclass
class Run:
    """What a marker says of the run that left it."""

    options: str  # which decide what is written for a sentence
    files: list[Any] | None  # None if an input is no file, and so cannot be recognised


class ResumableFile:
    """An output file, with the marker that lets a killed run go on in it.

    A sentence is a line or, with `in_blocks`, the lines up to a blank one. `resume` says to go on
    even if the run that wrote the file cannot be recognised as this one.
    """

    def __init__(self, path: Path, run: Run, *, resume: bool, in_blocks: bool) -> None:
        self._path, self._run, self._in_blocks = path, run, in_blocks
        self._target = path.resolve()  # a symbolic link stays one
        self._marker = _marker_of(path)
        partial = self._target.with_name(f"{self._target.name}.partial")
        earlier = self._earlier_run()
        if resume and earlier and earlier.options != run.options:
            raise InputError(
                f"{path} was begun with other options. Leave out --resume to start anew"
            )
        self.continues = resume or (earlier == run and run.files is not None)
        if earlier is None and partial.exists():
            raise InputError(f"{partial} is in the way, and is not ours. Move it")
        is_finished = earlier is None and not resume and path.is_file() and path.stat().st_size
        self.file = partial if is_finished or partial.exists() else path
        self._kept_size, self._is_marked = 0, earlier is not None

    def kept_sentences(self) -> Iterator[str]:
        """Yield the whole sentences that an earlier run left."""
        if not (self.continues and self.file.is_file()):
            return
        lines: list[bytes] = []
        with self.file.open("rb") as file:
            for line in file:
                lines.append(line)
                if line == b"\n" or (line.endswith(b"\n") and not self._in_blocks):
                    self._kept_size += sum(map(len, lines))
                    yield b"".join(lines).decode(errors="replace")
                    lines = []
        if lines and not (self._kept_size or self._is_marked):
            raise InputError(f"{self.file} cannot be continued: it has no whole sentence. Move it")

    def open(self) -> TextIO:
        """Open the file for writing, after the sentences that were kept."""
        if not self.continues:  # first, or a kill could leave old lines under the new marker
            self._marker.unlink(missing_ok=True)
            if self.file.exists():
                os.truncate(self.file, 0)
        with written_whole(self._marker) as marker:
            marker.write_text(json.dumps(vars(self._run)), "ascii")
        file = self.file.open("a", encoding="utf-8", newline="\n")
        file.truncate(self._kept_size)
        return file

    def finish(self, *, has_parses: bool) -> None:
        """Put the file in its place. A run with no parses does not replace a finished file."""
        if self.file != self._path and not has_parses:
            self.file.unlink()
            self._marker.unlink()
            raise InputError(f"no sentence was parsed, so {self._path} stays as it was")
        if self.file != self._path:
            put_in_place(self.file, self._target)
        self._marker.unlink()

    def _earlier_run(self) -> Run | None:
        if not self._marker.is_file():
            return None
        try:
            return Run(**json.loads(self._marker.read_bytes()))
        except (ValueError, TypeError):
            raise InputError(f"{self._marker} is in the way, and is not ours. Move it") from None
