"""Train a grid of configs, overrides and seeds.

CONFIG is a config, or a grid file that lists several. Runs that are done are skipped,
so the same command goes on after an interruption. It ends with the table of dev
scores, which `sapar table FOLDER` prints again.

examples:
  sapar grid ptb_baseline ptb_sa ptb_catsa -s runs/ptb
  sapar grid wsj_sample_catsa -s runs/sweep --seeds 1 --vary vocabulary.max_length 1 3 5
  sapar grid paper.grid -s runs/paper --only PTB_BERT-LC
"""

import argparse
from pathlib import Path

from sapar_allen.analysis.run_scores import read_systems
from sapar_allen.analysis.run_table import as_text
from sapar_allen.cli.options.model import training_code
from sapar_allen.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the configs, the grid's folder, and what is varied or chosen."""
    add = parser.add_argument
    add("configs", metavar="CONFIG", nargs="+", help="a path, or the name of a shipped one")
    add("-s", "--serialization-dir", dest="folder", type=Path, required=True, metavar="FOLDER")
    add("--seeds", type=_seed, nargs="+", default=[1, 2, 3], metavar="N", help="default: 1 2 3")
    add("-o", "--overrides", default="", metavar="JSON", help="for all, as for `allennlp train`")
    add(
        "--vary",
        nargs="+",
        action="append",
        default=[],
        metavar=("KEY", "VALUE"),
        help="train each config with each of these values; can be repeated",
    )
    add("--only", nargs="+", metavar="TEXT", help="the cells whose names hold one of these")
    add("--list", action="store_true", help="print the cells' names, and train nothing")
    add("--include-package", action="append", default=[], metavar="NAME", help="for your own parts")


def _seed(text: str) -> int:
    """Read an argument that must be a whole number, which may be 0."""
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 0 or more")
    return int(text)


def run(args: argparse.Namespace) -> None:
    """Train the chosen cells and print their dev scores, or with `--list` only name them."""
    for key, *values in args.vary:
        if not values:
            raise InputError(f"--vary {key}: give the key, and then its values")
        if key.endswith("seed"):
            raise InputError(f"--vary {key}: give seeds with --seeds")
    with training_code(args):
        from sapar_allen.training.grid_runs import train_grid
        from sapar_allen.training.grids import grid_cells

        cells = dict(enumerate(grid_cells(args.configs, args.overrides, args.vary)))
        if args.only:
            cells = {
                place: cell
                for place, cell in cells.items()
                if any(text.lower() in cell.name.lower() for text in args.only)
            }
        if not cells:
            raise InputError("no cell is chosen. Without --only, --list prints all their names")
        if args.list:
            print("\n".join(cell.name for cell in cells.values()))
            return
        train_grid(cells, list(dict.fromkeys(args.seeds)), args.folder, args.include_package)
    print(as_text(read_systems([args.folder], "dev")))
