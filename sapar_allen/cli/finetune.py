"""Adapt a trained parser to another treebank, which may have new labels and n-grams.

The model, the optimizer and the batches are the archive's. Its rates are scaled, and
decay to zero. The trees can be partial. The result, RUN/model.tar.gz, stands alone.

With --dev, the best epoch is kept, unless the model was better before, and confidence
is calibrated. Without, the last is. If a run is killed, the same command continues it.

examples:
  sapar finetune model.tar.gz my_corpus#train -s runs/adapted --dev my_corpus#dev
  sapar trees my_trees.mrg --keep NP | sapar finetune model.tar.gz - -s runs/nouns
"""

import argparse
from pathlib import Path

from sapar_allen.cli.options.model import add_model_options, training_code
from sapar_allen.cli.options.simple import add_long_trees_option, positive
from sapar_allen.cli.options.treebank import add_treebank_options, chosen_treebank
from sapar_allen.corpora.choosing import READERS, treebank_for
from sapar_allen.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the model, the trees, the run's folder, and the settings of training."""
    add = parser.add_argument
    add_model_options(parser)
    add("train", metavar="TRAIN", help="trees, or - for standard input")
    add("-s", "--serialization-dir", dest="folder", type=Path, required=True, metavar="RUN")
    add("--dev", metavar="DEV", help="whole trees, to choose the epoch by")
    add("--dev-reader", choices=READERS, help="if DEV is another kind of corpus than TRAIN")
    add("--tags", metavar="FILE", help="predicted POS tags of TRAIN, for a model that takes tags")
    add("--dev-tags", metavar="FILE", help="the same for DEV")
    add("--epochs", type=positive, default=8, metavar="N", help="default: %(default)s")
    add("--rate-scale", type=float, metavar="X", help="default: 0.5, or 0.1 with partial trees")
    add_long_trees_option(parser)
    add("-o", "--overrides", default="", metavar="JSON", help="as for `allennlp train`")
    add_treebank_options(parser, "reading TRAIN and DEV", can_skip=True)


def run(args: argparse.Namespace) -> None:
    """Fine-tune the model, or go on with a run that was cut short."""
    if args.rate_scale is not None and not args.rate_scale > 0:
        raise InputError("--rate-scale must be above 0")
    with training_code(args):
        from sapar_allen.training.examples import Examples
        from sapar_allen.training.finetuning import FineTuning, finetune

        train = Examples(args.train, chosen_treebank(args, args.train), args.tags)
        dev = None
        if args.dev:
            treebank = chosen_treebank(args, args.dev)
            if args.dev_reader:
                treebank = treebank_for(args.dev, reader=args.dev_reader)
            dev = Examples(args.dev, treebank, args.dev_tags)
        job = FineTuning(
            model=args.model,
            train=train,
            dev=dev,
            epochs=args.epochs,
            rate_scale=args.rate_scale,
            overrides=args.overrides,
            long_trees=args.long_trees,
        )
        finetune(job, args.folder)
