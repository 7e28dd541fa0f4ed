"""Dispatch to a subcommand. Only those that run a model import torch, and only once they run."""

import argparse
import glob
import io
import os
import signal
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any

from sapar_allen.errors import InputError, SaparError
from sapar_allen.files.lines import never_reading
from sapar_allen.process import (
    claim_process,
    is_own_command,
    speak_plainly,
    speaking_of_flags,
    tune_for_starting,
)
from sapar_allen.version import VERSION

_GROUPS = {
    "parsing": ("parse", "serve", "models", "download"),
    "working with trees": ("search", "measure", "draw", "trees"),
    "scoring and analysis": ("score", "compare", "table", "agree", "ngrams", "attention"),
    "making a model, with the extra `train`": (
        "train",
        "grid",
        "finetune",
        "distill",
        "calibrate",
        "export",
        "pack",
        "configs",
    ),
}
_COMMANDS = [name for names in _GROUPS.values() for name in names]


class _Closed(io.TextIOBase):
    """Stands for a standard stream that the shell has closed, for which Python has None."""

    def __init__(self, name: str) -> None:
        self._problem = f"standard {name} is closed"

    def fileno(self) -> int:
        """Raise an error that names the closed stream."""
        raise InputError(self._problem)

    def write(self, text: str) -> int:
        """Raise an error that names the closed stream."""
        raise InputError(self._problem)


def _stand_in_for_closed_streams() -> None:
    """Make a closed input or output give a message when used, and a closed stderr silent."""
    stand_ins = {"stdin": _Closed("input"), "stdout": _Closed("output"), "stderr": io.StringIO()}
    for name, stand_in in stand_ins.items():
        if getattr(sys, name) is None:
            setattr(sys, name, stand_in)


def _with_wildcards_expanded(argv: list[str]) -> list[str]:
    """Put the files that it matches in the place of an argument such as `*.txt`, on Windows.

    Elsewhere the shell has done that. An argument that matches no file stays as it is.
    """
    if sys.platform != "win32":
        return argv
    expanded = []
    for argument in argv:
        has_wildcard = "*" in argument or "?" in argument
        wildcards = argument.replace("[", "[[]")  # there, a square bracket is no wildcard
        files = sorted(glob.glob(wildcards)) if has_wildcard else []
        expanded += files or [argument]
    return expanded


def _chosen_command(argv: list[str]) -> tuple[Callable[..., None], argparse.Namespace]:
    """Return the `run` function of the subcommand that `argv` names, and its arguments.

    Only the command that is chosen is imported.
    """
    plain: Any = {"formatter_class": argparse.RawDescriptionHelpFormatter}
    if not (argv and argv[0] in _COMMANDS):
        parser = argparse.ArgumentParser("sapar", description=_overview(), **plain)
        parser.add_argument("--version", action="version", version=f"sapar {VERSION}")
        parser.add_argument(
            "command", choices=_COMMANDS, metavar="COMMAND", help="one of the above"
        )
        parser.parse_args(argv[:1])  # which ends the program
    module = import_module(f"sapar_allen.cli.{argv[0]}")
    summary, _, details = (module.__doc__ or "").partition("\n\n")
    parser = argparse.ArgumentParser(
        f"sapar {argv[0]}", description=summary, epilog=details, **plain
    )
    module.add_arguments(parser)
    args, left_over = parser.parse_known_args(argv[1:])
    if left_over:  # an option may stand between two paths
        args = parser.parse_intermixed_args(argv[1:])
    return module.run, args


def _overview() -> str:
    """Return the text of `sapar --help`, with the first line of each subcommand's docstring."""
    lines = ["Work with phrase-structure trees. `sapar COMMAND --help` gives examples."]
    for title, names in _GROUPS.items():
        lines += ["", f"{title}:"]
        for name in names:
            summary = (import_module(f"sapar_allen.cli.{name}").__doc__ or "").partition("\n")[0]
            lines.append(f"  {name:10} {summary}")
    return "\n".join([*lines, "", "To train from a config of your own, use `allennlp train`."])


def main(argv: list[str] | None = None) -> None:
    """Run the `sapar` command, and end the program with its exit status."""
    claim_process(sys.argv[0])
    tune_for_starting()
    _stand_in_for_closed_streams()
    arguments = _with_wildcards_expanded(sys.argv[1:] if argv is None else argv)
    try:
        _run(*_chosen_command(arguments))
    except KeyboardInterrupt:
        sys.exit(130)


def _run(run: Callable[..., None], args: argparse.Namespace) -> None:
    """Run a subcommand. If it fails in a way that a user can cause, end with a plain message."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # The same bytes, whatever the locale and the platform.
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape", newline="\n")
    speak_plainly()
    if is_own_command():  # leave as for Ctrl-C, so that temporary files are removed
        signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        with never_reading(sys.stdout), speaking_of_flags():
            run(args)
        sys.stdout.flush()
    except BrokenPipeError:  # as in `sapar trees ... | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except (SaparError, OSError) as error:
        sys.exit(f"sapar: {error}")
