"""ZEN's published checkpoint, and transformers' BERT layers in every version."""

import json
import re
from pathlib import Path
from typing import Any

import torch
import transformers
from allennlp.common.checks import ConfigurationError

from sapar_allen.compat.weights import tensors_only

_BERT_KEYS = (
    "vocab_size",
    "hidden_size",
    "num_hidden_layers",
    "num_attention_heads",
    "hidden_act",
    "intermediate_size",
    "hidden_dropout_prob",
    "attention_probs_dropout_prob",
    "max_position_embeddings",
    "type_vocab_size",
    "initializer_range",
    "layer_norm_eps",
)
# From the checkpoint's names to the embedder's, applied in order.
_RENAMES = {
    r"^bert\.": "",
    r"\.gamma$": ".weight",
    r"\.beta$": ".bias",
    r"^(embeddings|encoder\.layer)\.": r"pieces.\1.",
    r"^word_embeddings\.": "ngrams.embeddings.",
    r"^encoder\.word_layers\.": "ngrams.encoder.layer.",
}


def tokenizer(folder: str) -> Any:
    """Return BERT's tokenizer, over the checkpoint's `vocab.txt`."""
    _file(folder, "vocab.txt")
    return transformers.BertTokenizerFast.from_pretrained(folder)


def describe(folder: str) -> str:
    """Return, as JSON, the checkpoint's sizes and the word pieces of each of its n-grams."""
    config = json.loads(_file(folder, "config.json").read_bytes())
    with _file(folder, "ngram.txt").open(encoding="utf-8-sig") as file:
        texts = [line.rpartition(",")[0] for line in file.read().rstrip().split("\n")]
    if "" in texts:
        raise ConfigurationError(f"{folder}/ngram.txt, line {texts.index('') + 1}: not NGRAM,COUNT")
    if len(texts) >= config.get("word_size", 0):
        raise ConfigurationError(f"{folder}: `word_size` must exceed the {len(texts)} n-grams")
    return json.dumps(
        {
            "config": {key: config[key] for key in _BERT_KEYS if key in config},
            "word_size": config["word_size"],
            "word_layers": config.get("num_hidden_word_layers", 6),
            "ngrams": tokenizer(folder)(texts, add_special_tokens=False)["input_ids"],
        }
    )


def bert(config: Any) -> Any:
    """Return an untrained BERT with no pooler, whose saved weights leave out `position_ids`."""
    model = transformers.BertModel(config, add_pooling_layer=False)
    model.embeddings._non_persistent_buffers_set.add("position_ids")
    return model


def load_weights(stacks: torch.nn.Module, folder: str) -> None:
    """Copy the checkpoint's weights into the embedder's two stacks, or say which is missing."""
    from allennlp.nn.util import read_state_dict

    file = str(_file(folder, "pytorch_model.bin"))
    with tensors_only(file):
        saved = read_state_dict(file)
    weights = {}
    for name, tensor in saved.items():
        for old, new in _RENAMES.items():
            name = re.sub(old, new, name)
        weights[name] = tensor
    if missing := stacks.load_state_dict(weights, strict=False).missing_keys:
        raise ConfigurationError(f"{folder} is no ZEN checkpoint: it lacks {missing[0]}")


def run_layer(layer: Any, states: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
    """Return the output of one BERT layer, which some versions wrap in a tuple."""
    padding = (mask == 0)[:, None, None].to(states) * -1e4  # BERT's own, and finite in fp16
    output = layer(states, padding)
    return output[0] if isinstance(output, tuple) else output


def _file(folder: str, name: str) -> Path:
    """Return the path of a file that the checkpoint must have."""
    if not Path(folder, name).is_file():
        raise ConfigurationError(f"{folder} is no ZEN checkpoint: it has no {name}")
    return Path(folder, name)
