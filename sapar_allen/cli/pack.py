"""Make a small copy of a model, for sharing, with only the weights that were trained.

Whoever loads the copy fetches the encoder by its name, as for `en`. Changes to the
encoder take a byte each, or far less with adapters. Other weights take two.

examples:
  sapar pack runs/mine model.tar.gz
"""

import argparse
from pathlib import Path

from sapar_allen.cli.options.model import add_model_options, training_code


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the model, and the archive to write."""
    add_model_options(parser)
    parser.add_argument("output", metavar="OUTPUT", type=Path, help="the archive to write")


def run(args: argparse.Namespace) -> None:
    """Write the small copy, which takes AllenNLP."""
    with training_code(args):
        from sapar_allen.exporting.packing import pack

        pack(args.model, args.output)
