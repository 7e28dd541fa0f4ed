"""Print the folder that holds the shipped training configs.

examples:
  ls "$(sapar configs)"
  allennlp train "$(sapar configs)/demo.jsonnet" -s runs/demo --include-package sapar_allen
"""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """There are none."""


def run(args: argparse.Namespace) -> None:
    print(config_folder())


def config_folder() -> Path:
    package = Path(__file__).resolve().parents[1]
    installed = package / "training_configs"
    return installed if installed.is_dir() else package.parent / "training_configs"
