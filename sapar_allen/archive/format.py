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
    trained_under = saved.get("trained_under", saved["version"])
    return _EARLIER_DEFAULTS if trained_under < 3 else {}


def mark_current_version(folder: Path) -> None:
    """Record in a rewritten archive's folder that it now has this release's format.

    The version that it was trained under is kept too, so that its config keeps the meaning it had.
    """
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
    name = loss.get("type") if isinstance(loss, dict) else loss
    return name == "tree_crf"


def kept_temperature(serialization_dir: str | None) -> float | None:
    """Return the temperature that calibrates a model's scores, or None if it has none."""
    if serialization_dir is None:
        return None
    temperature = _saved_json(Path(serialization_dir, FOLDER, _TEMPERATURE), None)
    is_positive_number = isinstance(temperature, (int, float)) and temperature > 0
    if temperature is not None and not is_positive_number:
        raise ArchiveError(f"the model's {_TEMPERATURE} is damaged: it is no number above 0")
    return temperature


def save_temperature(serialization_dir: str | Path, temperature: float | None) -> None:
    """Write a model's temperature into its folder, in the place of any earlier one."""
    file = Path(serialization_dir, FOLDER, _TEMPERATURE)
    file.unlink(missing_ok=True)
    write_once(file, json.dumps(temperature))


def _saved_format(serialization_dir: str | Path) -> dict[str, int]:
    """Return the content of a model's `format.json`.

    Without that file, a model that has its weights is of version 1, and any other run is a new one.
    """
    folder = Path(serialization_dir)
    default = {"version": 1 if has_weights(folder) else FORMAT_VERSION}
    saved = _saved_json(folder / FOLDER / "format.json", default)
    if not (isinstance(saved, dict) and isinstance(saved.get("version"), int)):
        raise ArchiveError("the model's format.json is damaged: it has no version")
    return saved


def _saved_json(file: Path, default: Any) -> Any:
    """Return a JSON file's content, or `default` if there is no such file."""
    try:
        return json.loads(file.read_bytes()) if file.exists() else default
    except ValueError as error:
        raise ArchiveError(f"the model's {file.name} is damaged: {error}") from None
