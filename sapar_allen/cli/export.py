"""Make a copy of a model that parses faster on a CPU, and without torch.

The copy runs on ONNX Runtime. It is an archive like any other, for `sapar parse`,
`allennlp predict` and `allennlp evaluate`, but it cannot be trained further. Its scores
are checked against the model's. If a part has no ONNX graph, the command names it, and
exports the pretrained encoder alone.

examples:
  sapar export model.tar.gz model-int8.tar.gz
  sapar export en en-fp32.tar.gz --precision fp32
"""

import argparse
import logging
from pathlib import Path

from sapar_allen.archive.runtime import PRECISIONS
from sapar_allen.cli.options.model import add_model_options, training_code


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the model, the archive to write, and its precision."""
    add_model_options(parser)
    parser.add_argument("output", metavar="OUTPUT", type=Path, help="the archive to write")
    parser.add_argument("--precision", choices=PRECISIONS, default="int8", help="default: int8")


def run(args: argparse.Namespace) -> None:
    """Write the exported copy, without the quantiser's log."""
    with training_code(args):
        from sapar_allen.exporting.export import export

        logging.getLogger().setLevel(logging.ERROR)  # the quantiser logs advice that does not apply
        export(args.model, args.output, args.precision)
