"""Find the parts in a model's config."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sapar_allen.archive.run_files import FOLDER
from sapar_allen.compat.registry import NAMES
from sapar_allen.files.outputs import written_whole

Json = Mapping[str, Any]

ATTENTION_OPTIONS = ("scale_logits", "vector_dropout", "ngram_dim")  # that shipped configs set


def options_of(part: str | Json | None) -> Json:
    """Return the options of one part of a config, such as an encoder.

    A bare name stands for a part with only a `type`. A part that is absent has no options.
    """
    if isinstance(part, str):
        return {"type": part}
    return part or {}


def is_our_config(config: Json) -> bool:
    """Say if a config is for one of our models, by its model's type or its `include_in_archive`.

    Either sign is enough, since either key may be the one that is misspelt.
    """
    model = config.get("model")
    kind = model.get("type") if isinstance(model, dict) else None
    return str(kind) in NAMES["Model"] or config.get("include_in_archive") == [FOLDER]


def our_config(run: str | Path | None) -> dict[str, Any] | None:
    """Return a run's config, if its model is ours."""
    if not run or not Path(run, "config.json").is_file():
        return None
    config = read_config(Path(run))
    return config if is_our_config(config) else None


def embedders_of(config: Json) -> dict[str, Any]:
    """Return a model's token embedders by key, in the order in which their vectors are joined."""
    embedder = options_of(config.get("model")).get("text_field_embedder")
    found = options_of(embedder).get("token_embedders", {})
    return dict(sorted(found.items()))


def reader_of(config: Json) -> Json:
    """Return the options of the reader that parsing uses: the one for validation, if any."""
    return options_of(config.get("validation_dataset_reader") or config.get("dataset_reader"))


def splits_words(config: Json) -> bool:
    """Say if a model finds the words of Chinese text itself."""
    return any(options_of(part).get("splits_words") for part in embedders_of(config).values())


def part_without_graph(config: Json) -> str | None:
    """Name the first part of a model whose registered name is not known to run without torch."""
    model = options_of(config.get("model"))
    parts = [
        ("model", model, ["chart_parser"]),
        ("model.span_extractor", model.get("span_extractor"), NAMES["SpanExtractor"]),
        ("model.encoder", model.get("encoder"), NAMES["Seq2SeqEncoder"]),
    ]
    for key, part, with_graphs in parts:
        name = options_of(part).get("type")
        if name and name not in with_graphs:
            return f"{key} (`{name}`)"
    if not word_encoders(config):
        return "model.text_field_embedder"
    return None


def word_encoders(config: Json) -> dict[str, dict[str, Any]]:
    """Return the options of each `transformer_words` embedder, by its key."""
    embedders = embedders_of(config).items()
    return {
        key: part for key, part in embedders if options_of(part).get("type") == "transformer_words"
    }


def encoder_prefix(key: str) -> str:
    """Return what the names of an embedder's encoder weights begin with, less the last dot."""
    return f"text_field_embedder.token_embedder_{key}.transformer"


def read_config(folder: Path) -> dict[str, Any]:
    """Return the content of `config.json` in a run or an unpacked archive."""
    return json.loads((folder / "config.json").read_bytes())


def write_config(config: Json, folder: Path) -> None:
    """Write `config.json` into a folder, whole or not at all."""
    with written_whole(folder / "config.json") as file:
        file.write_text(json.dumps(config, indent=4), encoding="utf-8")
