"""The options of the subcommands that score trees."""

import argparse

from sapar_allen.cli.options.treebank import add_treebank_options
from sapar_allen.scoring.files import Scorer


def add_scoring_options(parser: argparse.ArgumentParser) -> None:
    """Add the options that choose the rules, and say how the gold trees are read."""
    add = parser.add_argument
    add("--rules", help="score exactly as EVALB does: a name, or a .prm file")
    add("--spmrl", action="store_true", help="apply a .prm file as EVALB_SPMRL does")
    add("--clean", action="store_true", help="clean both sides first")
    add_treebank_options(parser, "reading GOLD")


def chosen_scorer(args: argparse.Namespace, *, traces: bool = False) -> Scorer:
    """Return a scorer against `args.gold`, as the options of `add_scoring_options` ask."""
    return Scorer(
        args.gold,
        rules=args.rules,
        spmrl=args.spmrl,
        clean=args.clean,
        traces=traces,
        reader=args.reader,
        encoding=args.encoding,
        drop_spare_s=args.drop_spare_s,
        short_tags=args.short_tags,
    )
