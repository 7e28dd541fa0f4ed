"""Turn finished runs into a table of scores, as means over seeds.

It has the form of Table 2 in Tian et al. (2020): trained parameters, precision (P),
recall (R), F1 and complete match (M). Runs are averaged if their configs differ in
the seed alone, and ± gives their standard deviation. Nothing is parsed again.

examples:
  sapar table runs/paper
  sapar table runs/ptb_baseline* runs/ptb_catsa* --split test --format latex
"""

import argparse
from pathlib import Path

from sapar_allen.analysis.run_scores import SPLITS, read_systems
from sapar_allen.analysis.run_table import FORMATS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the runs' folders, the split, and the table's format."""
    add = parser.add_argument
    add("folders", metavar="FOLDER", type=Path, nargs="+", help="a run, or a folder of runs")
    add("--split", type=str.lower, choices=SPLITS, default="dev", help="default: %(default)s")
    add("--format", type=str.lower, choices=FORMATS, default="text", help="default: %(default)s")


def run(args: argparse.Namespace) -> None:
    """Read the runs' scores, and print their table."""
    print(FORMATS[args.format](read_systems(args.folders, args.split)))
