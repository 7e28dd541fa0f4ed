"""What a run must hold for its archive to stand alone, and the version of that layout."""

import json
from pathlib import Path
from typing import Any

from sapar_allen.archive.run_files import FOLDER, write_once
from sapar_allen.errors import ArchiveError
from sapar_allen.scoring.rules import NAMED_RULES, Rules, load_rules

FORMAT_VERSION = 2
_TEMPERATURE = "temperature.json"  # absent, or null, until a model is calibrated


def check_version(serialization_dir: str | Path) -> None:
    """Version 2 added packed and exported archives. A version 1 archive needs no change."""
    saved = _saved_json(Path(serialization_dir, FOLDER, "format.json"), {"version": 1})
    version = saved.get("version") if isinstance(saved, dict) else None
    if not isinstance(version, int):
        raise ArchiveError("the model's format.json is damaged: it has no version")
    if not 1 <= version <= FORMAT_VERSION:
        raise ArchiveError(
            f"This model has format version {version}, and this release of sapar_allen reads "
            f"versions 1 to {FORMAT_VERSION}. Upgrade sapar_allen"
        )


def mark_current_version(folder: Path) -> None:
    (folder / FOLDER / "format.json").write_text(json.dumps({"version": FORMAT_VERSION}))


def kept_rules(name: str, serialization_dir: str | None) -> Rules:
    """Load scoring rules. A parameter file is copied into the run, and then read from there."""
    if name.lower() in NAMED_RULES or serialization_dir is None:
        return load_rules(name)
    copy = Path(serialization_dir, FOLDER, "rules", Path(name).name)
    if not copy.exists():
        load_rules(name)
        write_once(copy, Path(name).read_text(encoding="utf-8", errors="replace"))
    return load_rules(str(copy))


def learned_predicted_tags(serialization_dir: str | Path | None) -> bool:
    """Say if the model was trained on a file of predicted POS tags."""
    config = _saved_json(Path(serialization_dir, "config.json"), {}) if serialization_dir else {}
    return isinstance(config.get("train_data_path"), dict) and "tags" in config["train_data_path"]


def kept_temperature(serialization_dir: str | None) -> float | None:
    if serialization_dir is None:
        return None
    temperature = _saved_json(Path(serialization_dir, FOLDER, _TEMPERATURE), None)
    if temperature is not None and not (isinstance(temperature, (int, float)) and temperature > 0):
        raise ArchiveError(f"the model's {_TEMPERATURE} is damaged: it is no number above 0")
    return temperature


def save_temperature(serialization_dir: str | Path, temperature: float | None) -> None:
    file = Path(serialization_dir, FOLDER, _TEMPERATURE)
    file.unlink(missing_ok=True)
    write_once(file, json.dumps(temperature))


def _saved_json(file: Path, default: Any) -> Any:
    try:
        return json.loads(file.read_bytes()) if file.exists() else default
    except ValueError as error:
        raise ArchiveError(f"the model's {file.name} is damaged: {error}") from None
