"""Read the scores of finished runs, and gather the runs that differ in their seeds alone."""

import json
import logging
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sapar_allen.errors import InputError
from sapar_allen.training.runs import CELL_LABELS, CHECKSUM, SEEDS

logger = logging.getLogger(__name__)

SPLITS = {"dev": "best_validation_", "test": "test_"}  # how their metrics' names begin
SCORES = {
    "P": "evalb_precision",
    "R": "evalb_recall",
    "F1": "evalb_f1_measure",
    "M": "evalb_complete_match",
}


@dataclass(frozen=True)
class FinishedRun:
    """What a table needs of one finished run."""

    folder: Path
    setting: str  # its config as JSON, without the seeds and the device
    seeds: tuple[int | None, ...]
    parameters: int | None  # runs of release 0.3.0 and earlier did not record this
    scores: dict[str, float]  # from 0 to 100, by the keys of SCORES


@dataclass(frozen=True)
class System:
    """The runs of one config, which differ in their seeds, and their place in the table.

    Attributes:
        row: The labels of its row, the outermost group first.
        column: The name of its column, which is empty outside a grid.
        runs: Its finished runs.
        place: Its position in its grid, by which the systems are sorted.
    """

    row: tuple[str, ...]
    column: str
    runs: Sequence[FinishedRun]
    place: int = 0


def read_systems(folders: Sequence[Path], split: str) -> list[System]:
    """Return the systems whose runs are in or below these folders, in the table's order.

    `split` is `dev` or `test`, and says whose scores to read.
    """
    systems = []
    groups: dict[tuple[Path | None, str], list[FinishedRun]] = defaultdict(list)
    found = (run.resolve() for folder in folders for run in _run_folders(folder))
    for folder in dict.fromkeys(found):
        if run := _read_run(folder, split):
            is_in_grid = (folder.parent / CELL_LABELS).is_file()
            cell = folder.parent if is_in_grid else None
            groups[cell, run.setting].append(run)
    for (cell, _), runs in groups.items():
        _warn_of_repeated_seeds(runs)
        if cell is None:
            systems.append(System((_shared_name(runs),), "", runs))
        else:
            labels = _read_json(cell / CELL_LABELS)
            systems.append(System(tuple(labels["row"]), labels["column"], runs, labels["place"]))
    if not systems:
        raise InputError(f"no finished run with {split} scores in {', '.join(map(str, folders))}")
    return _told_apart(sorted(systems, key=lambda system: system.place))


def _run_folders(folder: Path) -> Iterator[Path]:
    """Yield the folder itself if it is a run's, or else the runs' folders below it."""
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    for parent, folders, files in os.walk(folder, followlinks=True):
        folders.sort()
        if "config.json" in files and ("metrics.json" in files or "out.log" in files):
            folders.clear()
            yield Path(parent)


def _read_run(folder: Path, split: str) -> FinishedRun | None:
    """Read a run's folder. Return None, with a warning, if it has no scores for this split."""
    if not (folder / "metrics.json").is_file():
        logger.warning("%s is not finished, so it is left out", folder)
        return None
    try:
        metrics, config = _read_json(folder / "metrics.json"), _read_json(folder / "config.json")
    except InputError as error:
        logger.warning("%s, so the run is left out", error)
        return None
    names = {title: SPLITS[split] + name for title, name in SCORES.items()}
    if not all(name in metrics for name in names.values()):
        logger.warning("%s has no %s scores, so it is left out", folder, split)
        return None
    scores = {title: 100 * metrics[name] for title, name in names.items()}
    seeds = tuple(config.pop(key, None) for key in SEEDS)
    config.get("trainer", {}).pop("cuda_device", None)
    # `sapar train` keeps a copy of the trees in each run, so their checksum stands for that folder.
    setting = json.dumps(config, sort_keys=True)
    if (checksum := folder / CHECKSUM).is_file():
        setting = setting.replace(json.dumps(str(folder)).strip('"'), checksum.read_text("utf-8"))
    return FinishedRun(folder, setting, seeds, metrics.get("parameters"), scores)


def _read_json(file: Path) -> dict[str, Any]:
    try:
        return json.loads(file.read_bytes())
    except ValueError as error:
        raise InputError(f"{file} is damaged ({error})") from None


def _warn_of_repeated_seeds(runs: Sequence[FinishedRun]) -> None:
    first_with: dict[tuple[int | None, ...], Path] = {}
    for run in runs:
        first = first_with.setdefault(run.seeds, run.folder)
        if first != run.folder:
            logger.warning("%s and %s have one seed, which hides the spread", first, run.folder)


def _shared_name(runs: Sequence[FinishedRun]) -> str:
    """Name a system after its first run's folder, less a last number if there are several runs."""
    folder = runs[0].folder
    if len(runs) == 1:
        return folder.name
    return re.sub(r"[-_.]?(seed)?[-_.]?\d+$", "", folder.name) or folder.parent.name


def _told_apart(systems: list[System]) -> list[System]:
    """Add its folder to the name of each system whose labels another one has too."""
    counts = Counter((system.row, system.column) for system in systems)
    named = []
    for system in systems:
        if counts[system.row, system.column] > 1:
            name = f"{system.row[-1]} ({os.path.relpath(system.runs[0].folder)})"
            system = replace(system, row=(*system.row[:-1], name))
        named.append(system)
    return named
