"""Train each cell of a grid once for each seed, and go on from where an earlier command stopped.

The grid's folder has a folder for each cell. That holds the cell's `config.json`, its labels in
`cell.json`, and a run for each seed: `seed-1`, `seed-2` and so on.
"""

import json
import logging
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock, Timeout

from sapar_allen.archive.configs import read_config, write_config
from sapar_allen.errors import IncompleteError, InputError
from sapar_allen.files.outputs import written_whole
from sapar_allen.training.config_checks import Config, differing_keys
from sapar_allen.training.grids import Cell
from sapar_allen.training.runs import CELL_LABELS, has_checkpoint, has_scores_to_keep

logger = logging.getLogger(__name__)


def train_grid(
    cells: dict[int, Cell], seeds: Sequence[int], folder: Path, packages: Sequence[str] = ()
) -> None:
    """Train what is not done yet. A run that fails costs no other.

    Args:
        cells: The cells to train, by their places in the whole grid.
        seeds: All the cells get the first seed before any gets the second.
        folder: The grid's folder.
        packages: The user's own, for AllenNLP's `--include-package`.
    """
    configs = {place: cell.config() for place, cell in cells.items()}  # meet mistakes first
    for place, cell in cells.items():
        _refuse_another_config(folder / cell.name, configs[place])
    for place, cell in cells.items():
        _write_cell(folder / cell.name, cell, place, configs[place])

    runs = [(folder / cell.name, seed) for seed in seeds for cell in cells.values()]
    failed = []
    for number, (cell_folder, seed) in enumerate(runs, start=1):
        run = cell_folder / f"seed-{seed}"
        title = f"Run {number} of {len(runs)}, {run}"
        try:
            with FileLock(cell_folder / f".{run.name}.lock", timeout=0):
                if has_scores_to_keep(run):
                    logger.info("%s, is done", title)
                    continue
                logger.info("%s", title)
                if not _train(run, seed, packages):
                    failed.append(str(run))
        except Timeout:
            logger.info("%s, is being trained by another command", title)
    if failed:
        raise IncompleteError(
            f"these runs failed, and the same command will try them again: {', '.join(failed)}"
        )


def _refuse_another_config(cell_folder: Path, config: Config) -> None:
    """Raise an error if the cell's runs were trained otherwise, since their mean would mislead."""
    if not any(
        has_scores_to_keep(run) or has_checkpoint(run) for run in cell_folder.glob("seed-*")
    ):
        return
    if differing := differing_keys(config, read_config(cell_folder)):
        raise InputError(
            f"{cell_folder} has runs of another config, which differs in: {', '.join(differing)}. "
            "Name a new folder"
        )


def _write_cell(cell_folder: Path, cell: Cell, place: int, config: Config) -> None:
    """Make a cell's folder, with its config and its labels in the table."""
    cell_folder.mkdir(parents=True, exist_ok=True)
    write_config(config, cell_folder)
    with written_whole(cell_folder / CELL_LABELS) as unfinished:
        labels = {"row": cell.row, "column": cell.column, "place": place}
        unfinished.write_text(json.dumps(labels), encoding="utf-8")


def _train(run: Path, seed: int, packages: Sequence[str]) -> bool:
    """Train or continue one run, and say if it ended well.

    It has a process of its own, so that all of its memory comes back, on a GPU too.
    """
    command = [sys.executable, "-m", "allennlp", "train", str(run.parent / "config.json")]
    command += ["-s", str(run), "-o", json.dumps({"seed": seed})]
    command.append("--recover" if has_checkpoint(run) else "--force")
    for package in ("sapar_allen", *packages):
        command += ["--include-package", package]
    if subprocess.run(command, stdin=subprocess.DEVNULL).returncode:
        return False
    for checkpoint in run.glob("*.th"):  # they take four times the room of the finished archive
        checkpoint.unlink()
    return True
