"""What a run must hold for its archive to stand alone, and the version of that layout."""

import json
from pathlib import Path
from typing import Any

from sapar_allen.archive.run_files import FOLDER, has_weights, write_once
from sapar_allen.errors import ArchiveError
from sapar_allen.scoring.rules import NAMED_RULES, Rules, load_rules

FORMAT_VERSION = 4
_TEMPERATURE = "temperature.json"  # absent, or null, until a model is calibrated
# What a config meant by leaving these options out, before version 3.
_EARLIER_DEFAULTS: dict[str, dict[str, Any]] = {
    "span_extractor": {"scale_logits": True},
    "vocabulary": {"min_pair_count": 1},
}


def check_version(serialization_dir: str | Path) -> None:
    """Refuse a model of a later release's format. docs/reference/archives.md lists the versions."""
    version = _saved_format(serialization_dir)["version"]
    if not 1 <= version <= FORMAT_VERSION:
        raise ArchiveError(
            f"This model has format version {version}, and this release of sapar_allen reads "
            f"versions 1 to {FORMAT_VERSION}. Upgrade sapar_allen"
        )


def earlier_defaults(serialization_dir: str | Path) -> dict[str, dict[str, Any]]:
    """Return, by part, the defaults that a stored model was trained under and that have changed."""
    saved = _saved_format(serialization_dir)
    return _EARLIER_DEFAULTS if saved.get("trained_under", saved["version"]) < 3 else {}


def mark_current_version(folder: Path) -> None:
    """For a rewritten archive, whose config keeps the meaning that it had."""
    saved = _saved_format(folder)
    marks = {
        "version": FORMAT_VERSION,
        "trained_under": saved.get("trained_under", saved["version"]),
    }
    (folder / FOLDER / "format.json").write_text(json.dumps(marks))


def kept_rules(name: str, serialization_dir: str | None) -> Rules:
    """Load scoring rules. A parameter file is copied into the run, and then read from there."""
    if name.lower() in NAMED_RULES or serialization_dir is None:
        return load_rules(name)
    copy = Path(serialization_dir, FOLDER, "rules", Path(name).name)
    if not copy.exists():
        load_rules(name)
        write_once(copy, Path(name).read_text(encoding="utf-8", errors="replace"))
    return load_rules(str(copy))


def learned_probabilities(folder: Path) -> bool:
    """Say if a model's loss was the tree CRF, which makes its scores log probabilities."""
    loss = _saved_json(folder / "config.json", {})["model"].get("loss")
    return (loss.get("type") if isinstance(loss, dict) else loss) == "tree_crf"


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


def _saved_format(serialization_dir: str | Path) -> dict[str, int]:
    """A run that has not yet written its version is a new one."""
    folder = Path(serialization_dir)
    default = {"version": 1 if has_weights(folder) else FORMAT_VERSION}
    saved = _saved_json(folder / FOLDER / "format.json", default)
    if not (isinstance(saved, dict) and isinstance(saved.get("version"), int)):
        raise ArchiveError("the model's format.json is damaged: it has no version")
    return saved


def _saved_json(file: Path, default: Any) -> Any:
    try:
        return json.loads(file.read_bytes()) if file.exists() else default
    except ValueError as error:
        raise ArchiveError(f"the model's {file.name} is damaged: {error}") from None
