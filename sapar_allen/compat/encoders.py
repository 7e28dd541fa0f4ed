"""Hugging Face encoders, in a form that means the same to transformers 4.20 and 5."""

import json
from pathlib import Path
from typing import Any

import transformers
from allennlp.common.checks import ConfigurationError

# Config keys that make transformers fetch and run code, or that are private to a version of it.
_UNSAFE_KEYS = ("_", "auto_map", "attn_implementation", "experts_implementation", "quantization")


def pretrained_encoder(name: str, layers: int | None = None) -> "transformers.PreTrainedModel":
    """Load an encoder with its pretrained weights, from a folder or the hub.

    With `layers`, only so many are kept, from the bottom.
    """
    config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
    if layers is not None:
        if not 1 <= layers <= config.num_hidden_layers:
            most = config.num_hidden_layers
            raise ConfigurationError(f"layers must be from 1 to {most} for {name}, not {layers}")
        config.num_hidden_layers = layers
    model = transformers.AutoModel.from_pretrained(name, config=config, trust_remote_code=False)
    return _portable(model)


def empty_encoder(config_file: Path) -> "transformers.PreTrainedModel":
    """Build the encoder that a saved config describes, for an archive's weights to fill."""
    saved = json.loads(config_file.read_text(encoding="utf-8"))
    keys = {key: value for key, value in saved.items() if not key.startswith(_UNSAFE_KEYS)}
    return _portable(transformers.AutoModel.from_config(transformers.AutoConfig.for_model(**keys)))


def _portable(model: "transformers.PreTrainedModel") -> "transformers.PreTrainedModel":
    """Return a model's encoder, made alike under every version of transformers.

    It is in single precision and in training mode, and has its whole config as `source_config`.
    """
    config = model.config
    if config.is_encoder_decoder:
        model = model.get_encoder()
    if getattr(model, "pooler", None) is not None and config.model_type != "squeezebert":
        model.pooler = None  # never used, and distributed training stops on unused parameters
    for name, parameter in model.named_parameters():
        if name.endswith(("mask_emb", "r_s_bias", "seg_embed")):  # XLNet's, and as little used
            parameter.requires_grad_(False)
    for module in model.modules():
        if "position_ids" in module._buffers:  # saved with the weights by old versions only
            module._non_persistent_buffers_set.add("position_ids")
    model.source_config = config.to_json_string(use_diff=False)
    return model.float().train()  # version 5 keeps a checkpoint's half precision


def position_limit(model: "transformers.PreTrainedModel") -> int | None:
    """Return how many pieces the encoder takes at once, or None if it states no limit."""
    limit = getattr(model.config, "max_position_embeddings", -1)
    table = getattr(getattr(model, "embeddings", None), "position_embeddings", None)
    if getattr(table, "padding_idx", None) is not None:  # RoBERTa counts on from its padding id
        limit -= model.embeddings.position_embeddings.padding_idx + 1
    return limit if limit > 0 else None


def portable_tokenizer(serialised: str) -> dict[str, Any]:
    """Return a tokenizer.json's content in the older spelling, which all versions read."""
    tokenizer = json.loads(serialised)
    merges = tokenizer["model"].get("merges")
    has_pairs = merges and not isinstance(merges[0], str)
    # The older spelling parts a pair by a space, so it cannot hold a piece that has one.
    if has_pairs and " " not in "".join(map("".join, merges)):
        tokenizer["model"]["merges"] = [" ".join(pair) for pair in merges]
    return tokenizer
