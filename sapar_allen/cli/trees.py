"""Print a treebank's cleaned trees, one a line.

Cleaning removes empty elements and function tags, and roots each tree at TOP.
A PATH is a file (- for standard input), a folder, or a folder with a split.

examples:
  sapar trees my_trees.mrg
  sapar trees LDC99T42#test --reader ptb > gold.txt
  sapar trees LDC2005T01#train LDC2005T01#dev --reader ctb --skip-bad-trees --stats
"""

import argparse
import logging

from sapar_allen.cli.options.treebank import add_treebank_options, chosen_treebank
from sapar_allen.trees.constraints import check_listed, keep_labels

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH")
    parser.add_argument(
        "--stats", action="store_true", help="print counts instead, as in the paper's Table 1"
    )
    parser.add_argument(
        "--keep",
        type=lambda text: text.replace(",", " ").split(),
        metavar="LABELS",
        help="print partial trees, with only these phrases, as in NP,PP",
    )
    parser.add_argument("--function-tags", action="store_true", help="keep them, as in NP-SBJ")
    add_treebank_options(parser, "reading", can_skip=True)


def run(args: argparse.Namespace) -> None:
    check_listed(",".join(args.keep or ()))
    rows, unseen = [], set(args.keep or ())
    for path in args.paths:
        treebank = chosen_treebank(args, path)
        treebank.function_tags = args.function_tags and not args.keep
        if args.stats:
            lengths = [len(tree.words) for tree in treebank.read(path)]
            mean = sum(lengths) / len(lengths)
            rows.append(f"{len(lengths):9} {sum(lengths):9} {mean:11.1f} {max(lengths):7}  {path}")
        else:
            for tree in treebank.read(path):
                print(keep_labels(tree, args.keep) if args.keep else tree)
                unseen.difference_update(bracket.label for bracket in tree.brackets)
    if unseen and not args.stats:
        logger.warning("--keep: no tree has %s", ", ".join(sorted(unseen)))
    if rows:
        print("sentences    tokens mean length longest  path", *rows, sep="\n")
