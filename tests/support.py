"""Tiny encoders, shrunk configs and commands, for tests that run offline in seconds."""

import json
import os
import string
import subprocess
import sys
from collections import Counter
from contextlib import nullcontext
from pathlib import Path

import pytest

from sapar_allen.corpora.ptb import PennTreebank

ROOT = Path(__file__).resolve().parents[1]
FIXTURES = ROOT / "fixtures"
CONFIGS = ROOT / "training_configs"
PTB = str(FIXTURES / "ptb")
SPECIALS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]"]


def save_tiny_bert(folder, width=32, positions=512, more_pieces=()):
    """Save a random uncased BERT whose pieces are the fixtures' common words, and letters."""
    import torch
    import transformers

    words = Counter(w.lower() for tree in PennTreebank().read(f"{PTB}#train") for w in tree.words)
    letters = string.ascii_lowercase + string.digits + string.punctuation
    pieces = [*SPECIALS, *letters, *(f"##{letter}" for letter in letters), *more_pieces]
    pieces += [word for word, count in words.items() if count > 1 and word not in pieces]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "vocab.txt").write_text("\n".join([*pieces, "[MASK]"]) + "\n")
    torch.manual_seed(0)
    config = transformers.BertConfig(
        vocab_size=len(pieces) + 1,
        hidden_size=width,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=2 * width,
        max_position_embeddings=positions,
    )
    transformers.BertModel(config).save_pretrained(folder)
    return str(folder)


def shrunk(encoder, **changes):
    """Return overrides that make a shipped config tiny. In a key, `__` stands for a dot."""
    return {
        "dataset_reader.token_indexers.words.model_name": encoder,
        "model.text_field_embedder.token_embedders.words.model_name": encoder,
        "model.hidden_dim": 32,
        "train_data_path": f"{PTB}#601",
        "validation_data_path": f"{PTB}#dev",
        "test_data_path": f"{PTB}#test",
        "evaluate_on_test": False,
        "trainer.num_epochs": 1,
        "trainer.cuda_device": -1,
        "trainer.callbacks": [],
    } | {key.replace("__", "."): value for key, value in changes.items()}


def train(folder, encoder, config="demo.jsonnet", **changes):
    """Train in this process, and return the archive's path."""
    from allennlp.commands.train import train_model_from_file

    train_model_from_file(str(CONFIGS / config), str(folder), shrunk(encoder, **changes))
    return folder / "model.tar.gz"


def train_command(folder, encoder, **changes):
    return [
        *(sys.executable, "-m", "allennlp", "train", CONFIGS / "demo.jsonnet", "-s", folder),
        *("--include-package", "sapar_allen", "-o", json.dumps(shrunk(encoder, **changes))),
    ]


def load_predictor(archive, **options):
    from allennlp.predictors import Predictor

    return Predictor.from_path(archive, import_plugins=False, **options)


def tensors_of(predictor, instances):
    from allennlp.data import Batch

    for instance in instances:
        predictor._dataset_reader.apply_token_indexers(instance)
    (batch := Batch(instances)).index_instances(predictor._model.vocab)
    return batch.as_tensor_dict()


def run(*command, env=None, check=True, **options):
    result = subprocess.run(
        list(map(str, command)),
        capture_output=True,
        env=os.environ | (env or {}),
        encoding="utf-8",
        errors="surrogateescape",
        timeout=600,
        **options,
    )
    assert not check or result.returncode == 0, result.stderr[-3000:]
    return result


def python(code, *arguments, **options):
    return run(sys.executable, "-c", code, *arguments, **options)


def sapar(*arguments, **options):
    return run(sys.executable, "-m", "sapar_allen", *arguments, **options)


# Python would quietly turn the C locale into UTF-8.
C_LOCALE = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}

# The ways in which people save the same lines.
RESAVED = {
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "blank lines": lambda text: "\n" + text.replace("\n", "\n \n\n"),
    "tabs": lambda text: "\t" + text.replace("\n", "\t\n\t"),
    "no last newline": lambda text: text.rstrip("\n"),
}


def losing(count):
    """A command within this must end by saying that so many records failed, or end well."""
    return pytest.raises(SystemExit, match=f"failed: {count}\\.") if count else nullcontext()


def everywhere(data_path):
    return {f"{key}_data_path": data_path for key in ("train", "validation", "test")}
