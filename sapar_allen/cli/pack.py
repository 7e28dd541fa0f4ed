"""Make a small copy of a model, for sharing, with only the weights that were trained.

It suits a model with adapters, or with a frozen encoder. Whoever loads the copy fetches the
encoder by its name, as for `en`. The weights are rounded to half precision.

examples:
  sapar pack runs/mine model.tar.gz
"""

import argparse
from pathlib import Path

from sapar_allen.cli.options.model import add_model_options, training_code


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_options(parser)
    parser.add_argument("output", metavar="OUTPUT", type=Path, help="the archive to write")


def run(args: argparse.Namespace) -> None:
    with training_code(args):
        from sapar_allen.training.packing import pack

        pack(args.model, args.output)
