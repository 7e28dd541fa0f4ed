"""The options of every subcommand that reads a treebank."""

import argparse

from sapar_allen.trees.atb import ArabicTreebank
from sapar_allen.trees.ctb import ChineseTreebank
from sapar_allen.trees.ptb import PennTreebank
from sapar_allen.trees.textfile import InputError
from sapar_allen.trees.treebank import Treebank

_READERS = {
    "treebank": Treebank,
    "ptb": PennTreebank,
    "ctb": ChineseTreebank,
    "atb": ArabicTreebank,
}


def add_treebank_options(parser: argparse.ArgumentParser, title: str) -> None:
    group = parser.add_argument_group(title)
    group.add_argument(
        "--reader",
        type=str.lower,
        choices=_READERS,
        help="ptb, ctb and atb know their corpus's files and splits (default: treebank)",
    )
    group.add_argument("--encoding", help="default: utf-8, or gb18030 for ctb")
    group.add_argument("--drop-spare-s", action="store_true", help="remove Genia's extra top S")
    group.add_argument("--short-tags", action="store_true", help="atb: map tags to the Bies set")


def chosen_treebank(args: argparse.Namespace, data_path: str) -> Treebank:
    default = "ptb" if data_path.startswith("nltk:") else "treebank"
    treebank = _READERS[args.reader or default](drop_spare_s=args.drop_spare_s)
    treebank.encoding = args.encoding or treebank.encoding
    if isinstance(treebank, ArabicTreebank):
        treebank.short_tags = args.short_tags
    elif args.short_tags:
        raise InputError("--short-tags goes with --reader atb")
    return treebank
