"""The arguments of every subcommand that loads a model."""

import argparse

from sapar_allen.predictors.loading import archive_file


def archive_path(text: str) -> str:
    try:
        return archive_file(text)
    except FileNotFoundError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number above 0")
    return int(text)


def add_model_options(parser: argparse.ArgumentParser, name: str = "model") -> None:
    parser.add_argument(
        name, metavar="MODEL", type=archive_path, help="an archive, or its run's folder"
    )
    parser.add_argument(
        "--include-package",
        action="append",
        default=[],
        metavar="NAME",
        help="for parts of your own",
    )
