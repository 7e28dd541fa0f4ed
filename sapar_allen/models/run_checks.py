"""Refuse, before training starts, a config that would not make a sound archive."""

import json
from pathlib import Path

from allennlp.common.checks import ConfigurationError

from sapar_allen.archive.format import FORMAT_VERSION, check_version
from sapar_allen.archive.run_files import FOLDER, has_weights, write_once


def prepare_run(serialization_dir: str) -> None:
    """Record the format version of a new run, once its config is known to make a sound archive."""
    check_version(serialization_dir)
    folder = Path(serialization_dir)
    if has_weights(folder) or not (folder / "config.json").exists():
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
    reads_test_data = config.get("test_data_path") and (not sources or "test" in sources)
    if kind == "ngram_lexicon" and reads_test_data:
        raise ConfigurationError(
            'The lexicon would see the test data. Set "datasets_for_vocab_creation" to ["train"] '
            'or ["train", "validation"]'
        )
    write_once(folder / FOLDER / "format.json", json.dumps({"version": FORMAT_VERSION}))
