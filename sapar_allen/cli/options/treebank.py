"""The options of every subcommand that reads a treebank."""

import argparse

from sapar_allen.corpora.choosing import READERS, treebank_for
from sapar_allen.corpora.treebank import Treebank


def add_treebank_options(
    parser: argparse.ArgumentParser,
    title: str,
    *,
    can_skip: bool = False,
    default: str = "treebank",
) -> None:
    """Add the options that say how a treebank is read, as a group of the help.

    Args:
        parser: The subcommand's.
        title: The group's heading.
        can_skip: Whether to offer `--skip-bad-trees`.
        default: What the help gives as the default reader.
    """
    group = parser.add_argument_group(title)
    group.add_argument(
        "--reader",
        type=str.lower,
        choices=READERS,
        help=f"all but `treebank` know their corpus's files and splits (default: {default})",
    )
    group.add_argument("--encoding", help="default: utf-8, or gb18030 for ctb")
    group.add_argument("--drop-spare-s", action="store_true", help="remove Genia's extra top S")
    group.add_argument("--short-tags", action="store_true", help="atb: map tags to the Bies set")
    parser.set_defaults(skip_bad_trees=False)
    if can_skip:
        group.add_argument("--skip-bad-trees", action="store_true", help="report them, but go on")


def chosen_treebank(args: argparse.Namespace, data_path: str) -> Treebank:
    """Return the reader for a data path that the options of `add_treebank_options` ask for."""
    return treebank_for(
        data_path,
        reader=args.reader,
        encoding=args.encoding,
        skip_bad_trees=args.skip_bad_trees,
        drop_spare_s=args.drop_spare_s,
        short_tags=args.short_tags,
    )
