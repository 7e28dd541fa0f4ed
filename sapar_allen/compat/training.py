"""Repairs to `allennlp train`, and to its schedulers. Those to the command are for our models.

Our own checks and messages need torch, so they are imported by name, once a run is known as ours.
"""

import inspect
import json
import logging
import os
import re
import sys
import traceback
import warnings
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

from sapar_allen.archive.run_files import FOLDER
from sapar_allen.compat.imports import Overlay
from sapar_allen.compat.registry import NAMES
from sapar_allen.errors import SaparError

TRACEBACK = "SAPAR_TRACEBACK"
# Our own check knows which parameter groups may match nothing, and a recipe may want every epoch.
_NEEDLESS = ("does not match any parameter name", "patience was set to None")
_UNSET = re.compile(r"(?i)undefined external variable: (\w+)")
_ERASE_LINE = "\r\033[K"  # a progress bar may stand there


def know_bfloat16(util: Any) -> None:
    """Its masked softmax and its losses refuse bfloat16, which has the range of fp32."""
    tiny_value, torch = util.tiny_value_of_dtype, util.torch
    util.tiny_value_of_dtype = lambda x: tiny_value(torch.float if x == torch.bfloat16 else x)


def drop_verbose(schedulers: Any) -> None:
    """`reduce_on_plateau` passes `verbose`, which torch 2.7 removed."""
    torch = schedulers.torch
    module = torch.optim.lr_scheduler

    def plateau(*, verbose: bool, **options: Any) -> Any:
        return module.ReduceLROnPlateau(**options)

    optim = Overlay(torch.optim, lr_scheduler=Overlay(module, ReduceLROnPlateau=plateau))
    schedulers.torch = Overlay(torch, optim=optim)


def is_our_config(config: Mapping[str, Any]) -> bool:
    """There are two signs, since either key may be the one that is misspelt."""
    model = config.get("model")
    kind = model.get("type") if isinstance(model, dict) else None
    return str(kind) in NAMES["Model"] or config.get("include_in_archive") == [FOLDER]


def check_and_narrate(train: Any) -> None:
    stock_train, loop_class = train.train_model, train.TrainModel
    stock_run, stock_finish = loop_class.run, loop_class.finish

    def train_model(*args: Any, **kwargs: Any) -> Any:
        given = inspect.signature(stock_train).bind(*args, **kwargs).arguments
        if is_our_config(given["params"].params):
            recovered = Path(given["serialization_dir"]) if given.get("recover") else None
            _ours("config_checks").prepare_config(given["params"].params, recovered)
        return stock_train(*args, **kwargs)

    def run(loop: Any) -> Any:
        config = _our_config(loop.serialization_dir)
        if config and hasattr(loop.trainer, "_callbacks"):  # a trainer of the user's may have none
            _ours("config_checks").check_trainer(loop.trainer, config)
            loop.trainer._callbacks.append(_ours("console").Narrator(loop.serialization_dir))
        return stock_run(loop)

    def finish(loop: Any, metrics: dict[str, Any]) -> None:
        stock_finish(loop, metrics)
        if _our_config(loop.serialization_dir):
            _ours("console").say_best(metrics, loop.serialization_dir)
        if hasattr(loop.model, "remark_on_run"):
            loop.model.remark_on_run(metrics)

    train.train_model, loop_class.run, loop_class.finish = train_model, run, finish


def asked_for_more() -> bool:
    return bool(os.environ.get("ALLENNLP_LOG_LEVEL") or os.environ.get("ALLENNLP_DEBUG"))


def keep_the_console_short(common_logging: Any) -> None:
    """Only warnings and our own messages are shown. The log file gets everything."""
    stock_prepare = common_logging.prepare_global_logging

    def prepare_global_logging(serialization_dir: Any, *args: Any, **kwargs: Any) -> None:
        stock_prepare(serialization_dir, *args, **kwargs)
        if not _our_config(serialization_dir) or asked_for_more():
            return
        warnings.filterwarnings("ignore", "`torch.cuda.amp", FutureWarning, "allennlp")
        start = _ERASE_LINE if sys.stdout.isatty() and sys.stderr.isatty() else ""
        for handler in logging.getLogger().handlers:
            if not isinstance(handler, logging.FileHandler):
                handler.addFilter(_is_for_the_console)
                handler.setFormatter(logging.Formatter(f"{start}%(message)s"))

    common_logging.prepare_global_logging = prepare_global_logging


def shorten_mistakes(train: Any) -> None:
    """On the command line, a failure before the first batch gives a message with the key's path."""
    stock_command = train.train_model_from_args

    def train_model_from_args(args: Any) -> None:
        try:
            stock_command(args)
        except Exception as error:
            frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
            is_training = any(frame.f_code.co_name == "_try_train" for frame in frames)
            is_expected = isinstance(error, (SaparError, train.ConfigurationError))
            if os.environ.get(TRACEBACK) or (is_training and not is_expected):
                raise
            if not _is_our_command(train, args):
                raise
            message = str(error) if is_expected else f"{type(error).__name__}: {error}"
            if unset := _UNSET.search(message):
                sys.exit(f"{args.param_path} needs the environment variable {unset[1]}. Set it")
            sys.exit(
                f"{_key_path(frames)}{message.strip()}\n(For the traceback, set {TRACEBACK}=1)"
            )

    train.train_model_from_args = train_model_from_args


def _is_for_the_console(record: logging.LogRecord) -> bool:
    if any(text in str(record.msg) for text in _NEEDLESS):
        return False
    return record.levelno >= logging.WARNING or record.name.startswith("sapar_allen")


def _is_our_command(train: Any, args: Any) -> bool:
    try:
        return is_our_config(train.Params.from_file(args.param_path).params)
    except (RuntimeError, OSError) as error:  # jsonnet's trace names the files that it was in
        return "sapar_allen" in args.include_package or "chart_parser.libsonnet" in str(error)


def _key_path(frames: list[Any]) -> str:
    """Return the innermost part that was being built. AllenNLP's `Params` know their own path."""
    paths = [getattr(frame.f_locals.get("params"), "history", "") for frame in frames]
    path = next(filter(None, reversed(paths)), "")
    return f"{path.rstrip('.')}: " if path else ""


def _our_config(serialization_dir: Any) -> dict[str, Any] | None:
    file = Path(serialization_dir or "", "config.json")
    config = json.loads(file.read_bytes()) if serialization_dir and file.is_file() else {}
    return config if is_our_config(config) else None


def _ours(module: str) -> Any:
    return import_module(f"sapar_allen.training.{module}")
