"""Adapt a trained parser to another treebank, which may have new labels and n-grams.

The model, the optimizer and the batches are the archive's. Its rates are scaled, and
decay to zero. The trees can be partial. The result, RUN/model.tar.gz, stands alone.

With --dev, the best epoch is kept and confidence is calibrated. Without, the last is.
To continue a killed run: allennlp train RUN/config.json -s RUN --recover

examples:
  sapar finetune model.tar.gz my_corpus#train -s runs/adapted --dev my_corpus#dev
  sapar trees my_trees.mrg --keep NP > nouns.txt
  sapar finetune model.tar.gz nouns.txt -s runs/nouns -o '{"trainer.cuda_device": 0}'
"""

import argparse
import logging
from pathlib import Path

from sapar_allen.cli.options.model import add_model_options, positive, prepare_training_code
from sapar_allen.cli.options.treebank import add_treebank_options, chosen_treebank, reader_config
from sapar_allen.errors import InputError
from sapar_allen.trees.constraints import is_partial

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_model_options(parser)
    add("train", metavar="TRAIN")
    add("-s", "--serialization-dir", dest="folder", type=Path, required=True, metavar="RUN")
    add("--dev", metavar="DEV", help="whole trees, to choose the epoch by")
    add("--epochs", type=positive, default=8, metavar="N", help="default: %(default)s")
    add("--rate-scale", type=float, metavar="X", help="default: 0.5, or 0.1 with partial trees")
    add("-o", "--overrides", default="", metavar="JSON", help="as for `allennlp train`")
    add_treebank_options(parser, "reading TRAIN and DEV", can_skip=True)


def run(args: argparse.Namespace) -> None:
    if args.rate_scale is not None and not args.rate_scale > 0:
        raise InputError("--rate-scale must be above 0")
    if args.dev and all(_are_partial(args, args.dev)):
        raise InputError(f"{args.dev} has partial trees only, which give no F1. Leave --dev out")
    # Nothing holds what partial trees leave open, and at a high rate it drifts.
    rate = args.rate_scale or (0.1 if any(_are_partial(args, args.train)) else 0.5)
    prepare_training_code(args)
    from allennlp.common.checks import ConfigurationError

    from sapar_allen.training.finetuning import finetune

    changes = {f"dataset_reader.{key}": x for key, x in reader_config(args, args.train).items()}
    changes |= {"train_data_path": args.train, "validation_data_path": args.dev}
    changes |= {"trainer.num_epochs": args.epochs, "trainer.cuda_device": None}
    try:
        finetune(args.model, args.folder, changes, rate, args.overrides)
    except ConfigurationError as error:
        raise InputError(str(error)) from None
    logger.info("wrote %s", args.folder / "model.tar.gz")


def _are_partial(args: argparse.Namespace, data_path: str) -> list[bool]:
    return list(map(is_partial, chosen_treebank(args, args.train).read(data_path)))
