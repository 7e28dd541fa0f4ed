"""The `allennlp` command, which first installs AllenNLP if it is absent.

pip cannot be told to ignore one dependency's pins, so AllenNLP cannot be an ordinary dependency.
Its wheel then puts its own command in this one's place, which serves as well: the repairs come
from the import hook.
"""

import importlib
import os
import shlex
import subprocess
import sys
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path

from sapar_allen.errors import MissingLibraryError
from sapar_allen.extras import IS_LITE
from sapar_allen.process import is_own_command

WHEELS = Path(__file__).with_name("allennlp-wheels.txt")
OPT_OUT = "SAPAR_NO_INSTALL"


def ensure_allennlp(needed_for: str = "this") -> None:
    """Our own commands install the two pinned wheels. Anyone else is told what to run."""
    spec = find_spec("allennlp")
    if spec is not None and spec.origin is not None:  # a mere folder of that name has no origin
        return
    if IS_LITE:
        raise MissingLibraryError(
            f"{needed_for} needs torch and AllenNLP, which sapar_allen_lite leaves out. "
            "Install sapar_allen too: in a clone, run `pip install .`"
        )
    options = ["install", "--no-deps", "--require-hashes", "-r", str(WHEELS)]
    command = [sys.executable, "-m", "pip", *options]
    isolated = sys.prefix != sys.base_prefix or Path(sys.prefix, "conda-meta").is_dir()
    # The plain `find_spec` would tell setuptools that pip is running, and it then fails to import.
    if PathFinder.find_spec("pip") is None:
        raise MissingLibraryError(
            "AllenNLP is not installed, and this environment has no pip. With uv, run:\n"
            + shlex.join(["uv", "pip", *options, "--python", sys.executable])
        )
    if not (isolated and is_own_command()) or os.environ.get(OPT_OUT, "") not in ("", "0"):
        raise MissingLibraryError(
            f"AllenNLP is not installed. To install it, run:\n{shlex.join(command)}"
        )
    print(
        f"AllenNLP is absent: installing 2.10.1 and its models into {sys.prefix}", file=sys.stderr
    )
    result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if result.returncode:
        raise MissingLibraryError(
            f"{result.stderr}\nThe install failed. To try again, run:\n{shlex.join(command)}"
        )
    importlib.invalidate_caches()


def main() -> None:
    try:
        ensure_allennlp()
    except MissingLibraryError as error:
        sys.exit(str(error))
    from allennlp.__main__ import run

    run()
