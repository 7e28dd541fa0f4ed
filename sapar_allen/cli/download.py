"""Prepare a named or shared model, and print its path.

After this, the model needs no network. The path stands alone: it can be copied to another
machine, and given to any command, AllenNLP's too. SAPAR_CACHE chooses where it is kept.

examples:
  sapar download en_fast
  allennlp predict "$(sapar download en_fast)" sentences.txt
"""

import argparse

from sapar_allen.cli.options.model import model_name
from sapar_allen.store.preparing import path_for_onnx_runtime


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the model's name, which is the only argument."""
    parser.add_argument(
        "model", metavar="NAME", type=model_name, help="en, en_fast, or hf://USER/REPO"
    )


def run(args: argparse.Namespace) -> None:
    """Fetch and prepare the model if need be, and print where it is."""
    print(path_for_onnx_runtime(args.model))
