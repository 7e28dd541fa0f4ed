"""Make an int8 copy of a model, for faster parsing on a CPU.

The copy's pretrained encoder runs on ONNX Runtime (the extra `onnx`). It is an archive
like any other, for `sapar parse`, `allennlp predict` and `allennlp evaluate`, but it
cannot be trained further.

examples:
  sapar export model.tar.gz model-int8.tar.gz
  sapar parse model-int8.tar.gz sentences.txt
"""

import argparse
import logging
from pathlib import Path

from sapar_allen.cli.options.model import add_model_options, prepare_training_code


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_options(parser)
    parser.add_argument("output", metavar="OUTPUT", type=Path, help="the archive to write")


def run(args: argparse.Namespace) -> None:
    prepare_training_code(args)
    from sapar_allen.training.export import export_int8

    logging.getLogger().setLevel(logging.ERROR)  # the quantiser logs advice that does not apply
    export_int8(args.model, args.output)
