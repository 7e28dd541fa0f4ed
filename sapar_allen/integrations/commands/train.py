"""`allennlp train`: a failure before the first batch gives a message with the key's path."""

import os
import re
import sys
from typing import Any

from allennlp.commands import train
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError

from sapar_allen.archive.configs import is_our_config
from sapar_allen.errors import SaparError
from sapar_allen.integrations.commands.running import runs_command

TRACEBACK = "SAPAR_TRACEBACK"
_UNSET = re.compile(r"(?i)undefined external variable: (\w+)")


@runs_command("train")
def run(args: Any) -> None:
    try:
        train.train_model_from_args(args)
    except Exception as error:
        is_expected = isinstance(error, (SaparError, ConfigurationError))
        is_fault = getattr(error, "is_from_training", False) and not is_expected
        if os.environ.get(TRACEBACK) or is_fault or not _is_our_command(args):
            raise
        message = str(error).strip() if is_expected else f"{type(error).__name__}: {error}".strip()
        if unset := _UNSET.search(message):
            sys.exit(f"{args.param_path} needs the environment variable {unset[1]}. Set it")
        if path := getattr(error, "config_path", ""):
            message = f"{path}: {message}"
        sys.exit(f"{message}\n(For the traceback, set {TRACEBACK}=1)")


def _is_our_command(args: Any) -> bool:
    try:
        return is_our_config(Params.from_file(args.param_path).params)
    except (RuntimeError, OSError) as error:  # jsonnet's trace names the files that it was in
        return "sapar_allen" in args.include_package or "chart_parser.libsonnet" in str(error)
