"""`allennlp predict` and `allennlp evaluate`, for our archives: guarded files, and final scores."""

import json
import logging
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from sapar_allen.compat.archives import is_our_archive
from sapar_allen.compat.imports import Overlay
from sapar_allen.compat.training import asked_for_more
from sapar_allen.corpora.datapath import DataPath
from sapar_allen.corpora.tagfile import GOLD
from sapar_allen.errors import IncompleteError, InputError, SaparError
from sapar_allen.outputs import Source, claimed, is_stream, written_whole
from sapar_allen.process import is_own_command

GOLD_TAGS = (
    "this model takes POS tags, and the gold ones would flatter it. Give the data as "
    """'{"trees": "PATH", "tags": "FILE"}', with predicted tags, or with "gold" for FILE"""
)


def guard_predict(predict: Any) -> None:
    stock_command = predict._predict

    def _predict(args: Any) -> None:
        if not is_our_archive(args.archive_file):
            stock_command(args)
            return
        options = json.loads(args.predictor_args.strip() or "{}")
        models = [options.get("tagger"), options.get("head_rules"), *options.get("ensemble", ())]
        with _guarded(args, ["output_file"], [args.input_file], models):
            stock_command(args)

    predict._predict = _predict


def repair_evaluate(evaluate: Any) -> None:
    stock_command, stock_loader = evaluate.evaluate_from_args, evaluate.DataLoader

    def from_params(params: Any, reader: Any, data_path: Any) -> Any:
        if getattr(reader, "needs_pos_tags", None) is not None and params.get("batch_size", None):
            params.pop("batch_sampler", None)  # so that --batch-size can take its place
        if getattr(reader, "needs_pos_tags", False) and not isinstance(data_path, dict):
            raise InputError(GOLD_TAGS)
        return stock_loader.from_params(params=params, reader=reader, data_path=data_path)

    def evaluate_from_args(args: Any) -> Any:
        if not is_our_archive(args.archive_file):
            return stock_command(args)
        outputs = ["output_file", "predictions_output_file"] if args.auto_names == "NONE" else []
        with _guarded(args, outputs, _data_paths(args.input_file), [], separator=","):
            metrics = stock_command(args)
        print(json.dumps(metrics, indent=2))
        return metrics

    evaluate.DataLoader = Overlay(stock_loader, from_params=from_params)
    evaluate.evaluate_from_args = evaluate_from_args


def _data_paths(argument: str) -> list[str]:
    try:
        items = json.loads(f"[{argument}]")
    except ValueError:
        return argument.split(",")
    return [str(x) for item in items for x in (item.values() if isinstance(item, dict) else [item])]


@contextmanager
def _guarded(
    args: Any, options: list[str], inputs: list[str], models: list[Any], separator: str = "\0"
) -> Iterator[None]:
    """Where an output exists, its option names a stand-in until the command has ended well."""
    if is_own_command() and not asked_for_more():  # AllenNLP would list every option of the model
        logging.getLogger("allennlp").setLevel(logging.WARNING)
    incomplete, stand_ins = None, {}
    try:
        with ExitStack() as stack:
            local = [x for x in inputs if "://" not in x and x != GOLD]
            reads: list[Source] = [DataPath.parse(x).location for x in local]
            reads += filter(None, [args.archive_file, args.weights_file, *models])
            for option in filter(vars(args).get, options):
                outputs = [Path(name) for name in getattr(args, option).split(separator)]
                for output in outputs:
                    stack.enter_context(claimed(output, reads))
                    if output.exists():
                        stand_ins[output] = stack.enter_context(written_whole(output))
                setattr(args, option, separator.join(str(stand_ins.get(x, x)) for x in outputs))
            try:
                yield
            except IncompleteError as error:
                incomplete = error
            for output, stand_in in stand_ins.items():
                if not is_stream(output) and output.stat().st_size and not stand_in.stat().st_size:
                    raise InputError(f"no sentence was parsed, so {output} stays as it was")
    except SaparError as error:
        sys.exit(str(error))
    if incomplete:
        sys.exit(str(incomplete))
