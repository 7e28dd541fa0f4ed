"""Dispatch to a subcommand. Only those that run a model import torch, and only once they run."""

import argparse
import io
import logging
import os
import signal
import sys
import warnings
from importlib import import_module

from sapar_allen.errors import InputError, SaparError
from sapar_allen.process import is_own_command
from sapar_allen.textfile import never_reading
from sapar_allen.version import VERSION

_COMMANDS = (
    *("parse", "serve", "models", "download", "draw", "search", "trees", "score", "compare"),
    *("agree", "ngrams", "attention", "finetune", "distill", "calibrate", "export", "pack"),
    "configs",
)


class _Closed(io.TextIOBase):
    """Stands for a standard stream that the shell has closed, for which Python has None."""

    def __init__(self, name: str) -> None:
        self._problem = f"standard {name} is closed"

    def fileno(self) -> int:
        raise InputError(self._problem)

    def write(self, text: str) -> int:
        raise InputError(self._problem)


def _stand_in_for_closed_streams() -> None:
    stand_ins = {"stdin": _Closed("input"), "stdout": _Closed("output"), "stderr": io.StringIO()}
    for name, stand_in in stand_ins.items():
        if getattr(sys, name) is None:
            setattr(sys, name, stand_in)


def main(argv: list[str] | None = None) -> None:
    _stand_in_for_closed_streams()
    parser = argparse.ArgumentParser(
        prog="sapar",
        description="Work with phrase-structure trees. To train a parser, use `allennlp train`.",
        epilog="`sapar COMMAND --help` gives examples.",
    )
    parser.add_argument("--version", action="version", version=f"sapar {VERSION}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    argv = sys.argv[1:] if argv is None else argv
    for name in argv[:1] if argv and argv[0] in _COMMANDS else _COMMANDS:  # each costs imports
        module = import_module(f"sapar_allen.cli.{name}")
        summary, _, details = (module.__doc__ or "").partition("\n\n")
        command = commands.add_parser(
            name,
            help=summary,
            description=summary,
            epilog=details,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    args, left_over = parser.parse_known_args(argv)
    if left_over:  # an option may stand between two paths, which only a subparser can allow
        chosen = commands.choices.get(argv[0])
        args = chosen.parse_intermixed_args(argv[1:]) if chosen else parser.parse_args(argv)

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")  # whatever the locale
    logging.basicConfig(format="%(message)s")
    logging.getLogger("sapar_allen").setLevel(logging.INFO)
    logging.getLogger("allennlp").setLevel(logging.WARNING)
    warnings.formatwarning = lambda message, *_: f"warning: {message}\n"
    if is_own_command():  # leave as for Ctrl-C, so that temporary files are removed
        signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        with never_reading(sys.stdout):
            args.run(args)
        sys.stdout.flush()
    except BrokenPipeError:  # as in `sapar trees ... | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except (SaparError, OSError) as error:
        sys.exit(f"sapar: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
