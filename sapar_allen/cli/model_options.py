"""The arguments of every subcommand that loads a model."""

import argparse
from pathlib import Path


def archive_path(text: str) -> str:
    """Take an archive, or the folder of a finished run. Workers need the path to be absolute."""
    path = Path(text, "model.tar.gz") if Path(text).is_dir() else Path(text)
    if not path.is_file():
        raise argparse.ArgumentTypeError(f"{path}: no such archive")
    return str(path.absolute())


def add_model_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model", metavar="MODEL", type=archive_path, help="an archive, or its run's folder"
    )
    parser.add_argument(
        "--include-package",
        action="append",
        default=[],
        metavar="NAME",
        help="for parts of your own",
    )
