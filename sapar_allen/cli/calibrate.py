"""Copy a chart parser, with its confidence fitted to a treebank.

Training with the shipped configs does this on the dev set. Use this command for
another domain, or for a model that is not calibrated. Give trees that
the model was not trained on: a few hundred are enough. The best trees do not change.

examples:
  sapar calibrate model.tar.gz my_corpus#dev calibrated.tar.gz
"""

import argparse
from pathlib import Path

from sapar_allen.cli.options.model import add_model_options, training_code
from sapar_allen.cli.options.treebank import add_treebank_options, chosen_treebank


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the model, the trees to fit it to, and the archive to write."""
    add_model_options(parser)
    parser.add_argument("dev", metavar="DEV")
    parser.add_argument("output", metavar="OUTPUT", type=Path, help="the archive to write")
    parser.add_argument("--tags", metavar="FILE", help="predicted POS tags for the model, or gold")
    add_treebank_options(parser, "reading DEV", can_skip=True)


def run(args: argparse.Namespace) -> None:
    """Fit the model's temperature to the trees, and write the copy."""
    with training_code(args):
        from sapar_allen.training.calibration import calibrate
        from sapar_allen.training.examples import Examples

        dev = Examples(args.dev, chosen_treebank(args, args.dev), args.tags)
        calibrate(args.model, dev, args.output)
