"""Runs that the same command continues, if it was cut short."""

from pathlib import Path

from sapar_allen.errors import InputError


def refuse_anothers_folder(run: Path, command_file: Path, command: str) -> None:
    """A run's folder is new or empty, or its `command_file` says that this command began it."""
    is_ours = command_file.is_file() and command_file.read_text("utf-8") == command
    if run.exists() and any(run.iterdir()) and not is_ours:
        raise InputError(f"{run} is not empty, and is not this command's. Name a new folder")


def is_trained(run: Path) -> bool:
    """Ctrl-C leaves an archive too, but only a finished run has its metrics."""
    return (run / "metrics.json").exists() and (run / "model.tar.gz").exists()


def has_checkpoint(run: Path) -> bool:
    return any(run.glob("training_state_*.th"))
