"""`allennlp train` for our configs: it finds them by name, needs no `-s`, and explains mistakes."""

import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from allennlp.commands import train
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError

from sapar_allen.archive.configs import is_our_config
from sapar_allen.errors import SaparError
from sapar_allen.integrations.commands.running import runs_command
from sapar_allen.training.runs import latest_run, new_run
from sapar_allen.training.shipped_configs import find_config, unset_variable_advice

TRACEBACK = "SAPAR_TRACEBACK"
_RUNS = Path("runs")


def _make_folder_optional(parser: ArgumentParser) -> None:
    """Let `-s` be left out. `run` still demands it for a config that is not ours."""
    (flag,) = (action for action in parser._actions if action.dest == "serialization_dir")
    flag.required = False
    flag.help = f"{flag.help} (default, for sapar_allen's configs: a new one in {_RUNS}/)"
    parser.set_defaults(refuse=parser.error)


@runs_command("train", _make_folder_optional)
def run(args: Namespace) -> None:
    """Train. A failure before the first batch gives a message, with the key's path."""
    typed = args.param_path
    args.param_path = find_config(typed)
    if args.serialization_dir is None and not _is_our_command(args):
        args.refuse("the following arguments are required: -s/--serialization-dir")
    try:
        _train(args)
    except Exception as error:
        is_expected = isinstance(error, (SaparError, ConfigurationError))
        is_fault = getattr(error, "is_from_training", False) and not is_expected
        if os.environ.get(TRACEBACK) or is_fault or not _is_our_command(args):
            raise
        if advice := unset_variable_advice(error):
            sys.exit(f"{typed} {advice}")
        message = str(error).strip()
        if not is_expected:
            message = f"{type(error).__name__}: {message}"
        if path := getattr(error, "config_path", ""):
            message = f"{path}: {message}"
        sys.exit(f"{message}\n(For the traceback, set {TRACEBACK}=1)")


def _train(args: Namespace) -> None:
    """Run AllenNLP's own command, with a folder that is named after the config if it has none."""
    first_choice = _RUNS / Path(args.param_path).stem
    if args.serialization_dir is not None:
        train.train_model_from_args(args)
    elif args.recover:
        args.serialization_dir, args.force = str(latest_run(first_choice)), False
        train.train_model_from_args(args)
    else:
        with new_run(first_choice) as folder:
            args.serialization_dir, args.force = str(folder), False
            train.train_model_from_args(args)


def _is_our_command(args: Namespace) -> bool:
    """Say if the config is one of ours, or seems to be where it cannot be read."""
    try:
        return is_our_config(Params.from_file(args.param_path).params)
    except (RuntimeError, OSError) as error:  # jsonnet's trace names the files that it was in
        return "sapar_allen" in args.include_package or "chart_parser.libsonnet" in str(error)
