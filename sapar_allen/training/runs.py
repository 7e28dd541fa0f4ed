"""The folders of runs: choosing one, and telling how far its training has come."""

import itertools
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sapar_allen.errors import InputError

SEEDS = ("random_seed", "numpy_seed", "pytorch_seed")  # the keys of a config
CELL_LABELS = "cell.json"  # beside the runs of one cell of a grid
CHECKSUM = "checksum.txt"  # of the treebank, in a run of `sapar train`


@contextmanager
def new_run(first_choice: Path) -> Iterator[Path]:
    """Make and yield a folder that no run has had: `first_choice`, or that with -2, -3 and so on.

    It is removed again if the run ends before it has trained, so that the next try gets its name.
    """
    first_choice.parent.mkdir(parents=True, exist_ok=True)
    run = first_choice
    for number in itertools.count(2):
        with suppress(FileExistsError):
            run.mkdir()  # of two commands that start together, only one succeeds
            break
        run = first_choice.with_name(f"{first_choice.name}-{number}")
    try:
        yield run
    except BaseException as error:
        has_log_to_read = getattr(error, "is_from_training", False)
        if not (has_log_to_read or any(run.glob("*.th"))):
            shutil.rmtree(run, ignore_errors=True)
        raise


def latest_run(first_choice: Path) -> Path:
    """Return the last of the folders that `new_run` has made under this name."""
    numbered = {}
    for run in first_choice.parent.glob("*"):
        name = re.fullmatch(rf"{re.escape(first_choice.name)}(?:-(\d+))?", run.name)
        if name and (run / "config.json").is_file():
            numbered[int(name[1] or 1)] = run
    if not numbered:
        raise InputError(f"there is no run {first_choice} to recover. Name its folder with -s")
    return numbered[max(numbered)]


def refuse_anothers_folder(run: Path, command_file: Path, command: str) -> None:
    """Raise an error unless `run` is new, or empty, or has this command in its `command_file`."""
    is_ours = command_file.is_file() and command_file.read_text("utf-8") == command
    if run.exists() and any(run.iterdir()) and not is_ours:
        raise InputError(f"{run} is not empty, and is not this command's. Name a new folder")


@contextmanager
def cleared_on_early_failure(run: Path) -> Iterator[None]:
    """Empty the folder `run` if the work fails with no weights to go on from."""
    try:
        yield
    except BaseException:
        if not (any(run.glob("*.th")) or (run / "model.tar.gz").exists()):
            clear(run)
        raise


def clear(run: Path) -> None:
    """Remove all that is in a folder."""
    for made in run.iterdir():
        if made.is_dir():
            shutil.rmtree(made)
        else:
            made.unlink()


def is_trained(run: Path) -> bool:
    """Say if a run is finished. Ctrl-C leaves an archive too, but no metrics."""
    return (run / "metrics.json").exists() and (run / "model.tar.gz").exists()


def has_scores_to_keep(run: Path) -> bool:
    """Say if a run was finished, though its user may since have removed its weights."""
    return is_trained(run) or ((run / "metrics.json").exists() and not has_checkpoint(run))


def has_checkpoint(run: Path) -> bool:
    """Say if a run has saved a state from which it can go on."""
    return any(run.glob("training_state_*.th"))
