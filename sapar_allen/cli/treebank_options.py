"""The options of every subcommand that reads a treebank."""

import argparse
from typing import Any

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


def add_treebank_options(
    parser: argparse.ArgumentParser, title: str, *, can_skip: bool = False
) -> None:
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
    parser.set_defaults(skip_bad_trees=False)
    if can_skip:
        group.add_argument("--skip-bad-trees", action="store_true", help="report them, but go on")


def chosen_treebank(args: argparse.Namespace, data_path: str) -> Treebank:
    treebank = _READERS[_reader_name(args, data_path)](drop_spare_s=args.drop_spare_s)
    treebank.skip_bad_trees = args.skip_bad_trees
    treebank.encoding = args.encoding or treebank.encoding
    if isinstance(treebank, ArabicTreebank):
        treebank.short_tags = args.short_tags
    elif args.short_tags:
        raise InputError("--short-tags goes with --reader atb")
    return treebank


def reader_config(args: argparse.Namespace, data_path: str) -> dict[str, Any]:
    """Return the same choice as keys of an AllenNLP reader."""
    chosen_treebank(args, data_path)
    keys = ("encoding", "drop_spare_s", "short_tags", "skip_bad_trees")
    options = {key: getattr(args, key) for key in keys}
    return {"type": _reader_name(args, data_path)} | {k: x for k, x in options.items() if x}


def _reader_name(args: argparse.Namespace, data_path: str) -> str:
    return args.reader or ("ptb" if data_path.startswith("nltk:") else "treebank")
