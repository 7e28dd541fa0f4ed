"""Run the long steps of a build, each in a process that gives its memory back when it ends."""

import os
import shlex
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TextIO

from sapar_allen.errors import SaparError


def call(
    *arguments: str | Path,
    variables: Mapping[str, str] | None = None,
    output: TextIO | None = None,
) -> None:
    """Run Python with these arguments, and with these further environment variables."""
    command = [sys.executable, *map(str, arguments)]
    environment = {**os.environ, **(variables or {})}
    if subprocess.run(command, env=environment, stdout=output).returncode:
        raise SaparError(f"this step failed: {shlex.join(command)}")
