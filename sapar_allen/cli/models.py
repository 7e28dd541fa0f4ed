"""List the named models, with their sizes and scores.

A name works wherever a model's path does. On first use, the model's encoder is fetched from
the Hugging Face hub. docs/reference/ has their cards, which tell how the scores were measured.

examples:
  sapar models
  echo "The ferry didn't leave." | sapar parse en_fast
"""

import argparse

from sapar_allen.archive.named import named_models


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add none, since this command has none."""


def run(args: argparse.Namespace) -> None:
    """Print four lines for each named model: what it is, its size, its scores and its licence."""
    for model in named_models().values():
        megabytes = model.file.stat().st_size / 1e6
        scores = ", ".join(f"{name} {f1:.2f}" for name, f1 in model.scores.items())
        print(f"{model.name}  {model.summary}")
        print(f"    size: {megabytes:.1f} MB, and {model.encoder_megabytes} MB for {model.encoder}")
        print(f"    F1:   {scores}")
        print(f"    licence of its weights: {model.licence}")
