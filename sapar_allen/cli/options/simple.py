"""Arguments that commands with no model take too. These start without numpy."""

import argparse


def positive(text: str) -> int:
    """Read an argument that must be a whole number above 0."""
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number above 0")
    return int(text)


def add_head_option(parser: argparse.ArgumentParser) -> None:
    """Add `--head-rules`, which says how each phrase's head word is found."""
    kinds = "english, chinese, nltk, or a table's file (default: by the tags)"
    parser.add_argument("--head-rules", metavar="RULES", help=kinds)


def add_long_trees_option(parser: argparse.ArgumentParser) -> None:
    """Add `--no-long-trees`, which turns `args.long_trees` off."""
    parser.add_argument(
        "--no-long-trees",
        dest="long_trees",
        action="store_false",
        help="do not add long trees that are grown from the phrases of the others",
    )
