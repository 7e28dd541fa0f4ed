"""Print the trees on which two parsers agree: a high-confidence corpus to train on.

Two trees agree if they have the same words and labelled brackets. The tags are A's.
Parsers agree most on short sentences, so --like samples the result to have the
lengths of a treebank. The trees are model-labelled: say so where you publish them.

examples:
  sapar agree chart.trees sequence.trees > agreed.trees
  sapar agree chart.trees sequence.trees --like LDC99T42#train --reader ptb --size 50000
"""

import argparse
import logging

from sapar_allen.cli.options.simple import positive
from sapar_allen.cli.options.treebank import add_treebank_options, chosen_treebank
from sapar_allen.corpora.treebank import Treebank
from sapar_allen.errors import InputError
from sapar_allen.scoring.agreement import agreed, resample

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the two files of trees, and the options for sampling."""
    add = parser.add_argument
    add("first", metavar="A")
    add("second", metavar="B")
    add("--like", metavar="TREEBANK", help="sample the trees to have its lengths")
    add("--size", type=positive, metavar="N", help="default: the most that fit those lengths")
    add("--seed", type=int, default=1, metavar="N", help="default: %(default)s")
    add_treebank_options(parser, "reading TREEBANK")


def run(args: argparse.Namespace) -> None:
    """Print the trees that both files have, or with `--like` a sample of them."""
    if args.size and not args.like:
        raise InputError("--size goes with --like")
    like = []
    if args.like:
        like = [len(tree.words) for tree in chosen_treebank(args, args.like).read(args.like)]
    outputs = Treebank(skip_bad_trees=True)
    count = 0
    lengths, lines = [], []
    for tree in agreed(outputs.read(args.first), outputs.read(args.second)):
        count += 1
        if like:
            lengths.append(len(tree.words))
            lines.append(str(tree))
        else:
            print(tree)
    logger.info("the parsers agree on %d trees", count)
    if like:
        chosen = resample(lengths, like, args.size, args.seed)
        for index in chosen:
            print(lines[index])
        logger.info("kept %d of them, for the lengths of %s", len(chosen), args.like)
