"""The `allennlp` command, which first installs what training needs, if that is absent.

pip cannot be told to ignore one dependency's pins, so AllenNLP cannot be an ordinary dependency.
Its wheel then puts its own command in this one's place, which serves as well: the repairs come
from the import hook.
"""

import importlib
import os
import re
import shlex
import sys
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path

from sapar_allen.errors import MissingLibraryError
from sapar_allen.extras import install_advice
from sapar_allen.process import claim_process, is_own_command

WHEELS = Path(__file__).with_name("allennlp-wheels.txt")
OPT_OUT = "SAPAR_NO_INSTALL"


def ensure_allennlp(needed_for: str = "this") -> None:
    """Make sure that AllenNLP is installed, or raise a `MissingLibraryError`.

    Our own commands install the two pinned wheels. Anyone else is told what to run.

    Args:
        needed_for: What the message says needs torch and AllenNLP.
    """
    if _is_installed("allennlp"):
        return
    if _missing_for_training():
        advice = install_advice("train")
        raise MissingLibraryError(f"{needed_for} needs torch and AllenNLP. {advice}")
    _install("AllenNLP 2.10.1", ["--no-deps", "--require-hashes", "-r", str(WHEELS)])


def main() -> None:
    """Run the `allennlp` command, once all that it needs is installed."""
    claim_process(sys.argv[0])
    try:
        if not _is_installed("allennlp") and (missing := _missing_for_training()):
            _install("The extra `train`, with torch and transformers,", missing, is_large=True)
        ensure_allennlp()
    except MissingLibraryError as error:
        sys.exit(str(error))
    from allennlp.__main__ import run

    run()


def _is_installed(package: str) -> bool:
    spec = find_spec(package)
    return spec is not None and spec.origin is not None  # a mere folder of that name has no origin


def _missing_for_training() -> list[str]:
    """Return the requirements of the extra `train` that no installed library has the name of."""
    from importlib import metadata  # slow to import, and every parse imports this module

    listed = (line.partition(";") for line in metadata.requires("sapar_allen") or ())
    wanted = [needed.strip() for needed, _, marker in listed if re.search("train.$", marker)]
    return [
        needed
        for needed in wanted
        if not any(metadata.distributions(name=re.split("[<>=]", needed)[0]))
    ]


def _install(what: str, arguments: list[str], *, is_large: bool = False) -> None:
    """Run `pip install`, or raise a `MissingLibraryError` that gives the command to run.

    It installs only for our own commands, in a virtual or conda environment, and never if the user
    has opted out.

    Args:
        what: What messages call the packages.
        arguments: Those of `pip install`.
        is_large: Whether to warn of the size, and show pip's progress.
    """
    import subprocess  # every parse imports this module, and few install anything

    command = [sys.executable, "-m", "pip", "install", *arguments]
    isolated = sys.prefix != sys.base_prefix or Path(sys.prefix, "conda-meta").is_dir()
    # The plain `find_spec` would tell setuptools that pip is running, and it then fails to import.
    if PathFinder.find_spec("pip") is None:
        raise MissingLibraryError(
            f"{what} is not installed, and this environment has no pip. With uv, run:\n"
            + shlex.join(["uv", "pip", "install", *arguments, "--python", sys.executable])
        )
    has_opted_out = os.environ.get(OPT_OUT, "") not in ("", "0")
    if not (isolated and is_own_command()) or has_opted_out:
        raise MissingLibraryError(
            f"{what} is not installed. To install it, run:\n{shlex.join(command)}"
        )
    size = ". That can take several GB" if is_large else ""
    print(f"{what} is absent: installing it into {sys.prefix}{size}", file=sys.stderr)
    progress = sys.stderr if is_large else subprocess.PIPE
    result = subprocess.run(
        command, stdin=subprocess.DEVNULL, stdout=progress, stderr=subprocess.PIPE, text=True
    )
    if result.returncode:
        raise MissingLibraryError(
            f"{result.stderr}\nThe install failed. To try again, run:\n{shlex.join(command)}"
        )
    importlib.invalidate_caches()
