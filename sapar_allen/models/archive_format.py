"""What a run must hold for its archive to stand alone, and the version of that layout."""

import json
from pathlib import Path

from allennlp.common.checks import ConfigurationError

from sapar_allen.compat.archives import ArchiveError
from sapar_allen.data.run_files import FOLDER, write_once
from sapar_allen.trees.rules import NAMED_RULES, Rules, load_rules

FORMAT_VERSION = 1
_TEMPERATURE = "temperature.json"  # absent, or null, until a model is calibrated


def check_version(serialization_dir: str | Path) -> None:
    file = Path(serialization_dir, FOLDER, "format.json")
    version = json.loads(file.read_bytes())["version"] if file.exists() else FORMAT_VERSION
    if version != FORMAT_VERSION:
        raise ArchiveError(
            f"This model has format version {version}, and this release of sapar_allen reads "
            f"version {FORMAT_VERSION}. Upgrade sapar_allen"
        )


def prepare_run(serialization_dir: str) -> None:
    """Record the format version of a new run, once its config is known to make a sound archive."""
    check_version(serialization_dir)
    folder = Path(serialization_dir)
    if (folder / "weights.th").exists() or not (folder / "config.json").exists():
        return  # an unpacked archive, or a model built by a program
    config = json.loads((folder / "config.json").read_bytes())
    if FOLDER not in (config.get("include_in_archive") or []):
        raise ConfigurationError(
            f'Add "include_in_archive": ["{FOLDER}"] to the config: '
            "that folder holds the tokenizer and the encoder's config"
        )
    sources = config.get("datasets_for_vocab_creation")
    vocabulary = config.get("vocabulary")
    kind = vocabulary.get("type") if isinstance(vocabulary, dict) else vocabulary
    if kind == "ngram_lexicon" and config.get("test_data_path") and "test" in (sources or ["test"]):
        raise ConfigurationError(
            'The lexicon would see the test data. Set "datasets_for_vocab_creation" to ["train"] '
            'or ["train", "validation"]'
        )
    write_once(folder / FOLDER / "format.json", json.dumps({"version": FORMAT_VERSION}))


def kept_rules(name: str, serialization_dir: str | None) -> Rules:
    """Load scoring rules. A parameter file is copied into the run, and then read from there."""
    if name.lower() in NAMED_RULES or serialization_dir is None:
        return load_rules(name)
    copy = Path(serialization_dir, FOLDER, "rules", Path(name).name)
    if not copy.exists():
        load_rules(name)
        write_once(copy, Path(name).read_text(encoding="utf-8", errors="replace"))
    return load_rules(str(copy))


def kept_temperature(serialization_dir: str | None) -> float | None:
    file = Path(serialization_dir or "", FOLDER, _TEMPERATURE)
    return json.loads(file.read_bytes()) if serialization_dir and file.exists() else None


def save_temperature(serialization_dir: str | Path, temperature: float | None) -> None:
    file = Path(serialization_dir, FOLDER, _TEMPERATURE)
    file.unlink(missing_ok=True)
    write_once(file, json.dumps(temperature))
