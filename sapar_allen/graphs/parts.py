"""Which parts of a config have a graph."""

from collections.abc import Mapping
from typing import Any

Json = Mapping[str, Any]

_EXTRACTORS = ("boundary_difference", "span_attention", "categorical_span_attention")
_READERS = ("treebank", "ptb", "ctb", "atb", "masc", "psd", "conll2012")
_PLAIN_EMBEDDING = {"type", "embedding_dim", "vocab_namespace", "num_embeddings", "trainable"}
_POS_INDEXER = {"type": "single_id", "namespace": "pos", "feature_name": "tag_"}


def options_of(part: Any) -> Json:
    """A bare name stands for a part with no options."""
    return {"type": part} if isinstance(part, str) else part or {}


def embedders_of(config: Json) -> dict[str, Any]:
    """Return them by key, in the order in which their vectors are concatenated."""
    found = options_of(config["model"].get("text_field_embedder")).get("token_embedders", {})
    return dict(sorted(found.items()))


def reader_of(config: Json) -> Json:
    return options_of(config.get("validation_dataset_reader") or config["dataset_reader"])


def input_kind(config: Json, key: str) -> str | None:
    """Return `pieces`, `pos` or `case`, or None for an input that has no graph."""
    embedder = options_of(embedders_of(config)[key])
    indexer = options_of((reader_of(config).get("token_indexers") or {}).get(key))
    if embedder.get("type") == indexer.get("type") == "transformer_words":
        return "pieces"
    if embedder.get("type") != "embedding" or embedder.keys() - _PLAIN_EMBEDDING:
        return None
    if embedder.get("embedding_dim", 1) % 2:  # its even features would not stay even
        return None
    if indexer == _POS_INDEXER:
        return "pos"
    return "case" if indexer.get("type") == "letter_case" else None


def obstacle(config: Json) -> str | None:
    """Name the first part that keeps the model from running without torch."""
    model = config["model"]
    known = {
        "model": (model, ("chart_parser",)),
        "dataset_reader": (reader_of(config), _READERS),
        "model.text_field_embedder": (model.get("text_field_embedder"), (None, "basic")),
        "model.encoder": (model.get("encoder"), (None, "factored_transformer")),
        "model.span_extractor": (model.get("span_extractor"), _EXTRACTORS),
    }
    for path, (part, kinds) in known.items():
        if (kind := options_of(part).get("type")) not in kinds:
            return f"{path} (`{kind}`)"
    inputs = [input_kind(config, key) for key in embedders_of(config)]
    for (key, part), kind in zip(embedders_of(config).items(), inputs, strict=True):
        if kind is None or inputs.count(kind) > 1:
            path = f"model.text_field_embedder.token_embedders.{key}"
            return f"{path} (`{options_of(part).get('type')}`)"
    return None if "pieces" in inputs else "model.text_field_embedder (no `transformer_words`)"
