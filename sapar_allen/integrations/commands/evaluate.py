"""`allennlp evaluate`: for our models, it guards its files and prints its scores."""

import json
from argparse import Namespace
from typing import Any

from allennlp.commands import evaluate
from allennlp.common.params import parse_overrides

from sapar_allen.integrations.commands.guard import guarded
from sapar_allen.integrations.commands.running import runs_command
from sapar_allen.store.allennlp_io import is_our_archive


@runs_command("evaluate")
def run(args: Namespace) -> Any:
    """Score an archive on a treebank, and return the metrics. Others' archives run as usual."""
    if not is_our_archive(args.archive_file):
        return evaluate.evaluate_from_args(args)
    if args.batch_size:  # AllenNLP would give it to a loader that has a batch sampler too
        loader = {"validation_data_loader": {"batch_size": args.batch_size}}
        args.overrides = json.dumps(parse_overrides(args.overrides) | loader)
    outputs = ["output_file", "predictions_output_file"] if args.auto_names == "NONE" else []
    with guarded(args, outputs, _data_paths(args.input_file), [], separator=","):
        metrics = evaluate.evaluate_from_args(args)
    print(json.dumps(metrics, indent=2))
    return metrics


def _data_paths(argument: str) -> list[str]:
    """Return every path in the command's input, which is JSON or names parted by commas."""
    try:
        items = json.loads(f"[{argument}]")
    except ValueError:
        return argument.split(",")
    groups = (item.values() if isinstance(item, dict) else [item] for item in items)
    return [str(path) for group in groups for path in group]
