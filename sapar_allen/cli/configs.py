"""Print the folder that holds the shipped training configs.

`allennlp train` and `sapar grid` find them by their bare names, from any folder.

examples:
  ls "$(sapar configs)"
  cp "$(sapar configs)/demo.jsonnet" mine.jsonnet
"""

import argparse

from sapar_allen.training.shipped_configs import config_folder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add none, since this command has none."""


def run(args: argparse.Namespace) -> None:
    """Print the folder's path alone, so that a shell can use it."""
    print(config_folder())
