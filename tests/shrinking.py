"""Any shipped config at a size that trains in seconds, and the tiny encoders that this needs."""

import json
import logging
import os
from pathlib import Path
from unittest import mock

import h5py
import numpy
import torch
import transformers
from allennlp.commands.train import train_model_from_file
from allennlp.common import Params

from sapar_allen import read_trees
from sapar_allen.corpora.ptb import PennTreebank
from sapar_allen.text.chinese import plain_chinese
from tests.support import CONFIGS, FIXTURES, PTB, everywhere, save_tiny_bert

FAMILIES = ["ptb_catsa", "ptb_self_attentive_charlstm", "ptb_lstm_chart"]
FAMILIES += ["ptb_seq2seq", "ptb_stock_parser"]
ZEN_NGRAMS = ["of the", "the a", "of the b", "b to c in", "a"]


def shrinking_overrides(config, width, encoder=None):
    """Set every width in the config, and the ones that it leaves to their defaults."""
    params = Params.from_file(CONFIGS / config)
    sizes = dict.fromkeys(("embedding_dim", "hidden_size", "hidden_dim", "hidden_dims"), width)
    changes = {"trainer.num_epochs": 1, "trainer.cuda_device": -1}
    for key, value in params.as_flat_dict().items():
        part, _, name = key.rpartition(".")
        if name in sizes and "characters.embedding" not in key:
            changes[key] = sizes[name]
        elif name == "num_layers":
            changes[key] = min(value, 2)
        elif name == "layers":
            changes[key] = 1
        elif name.endswith("dropout"):
            changes[key] = 0.0
        elif value == "transformer_words":
            changes[f"{part}.model_name"] = encoder
        elif value == "factored_transformer":
            changes |= {f"{part}.{size}": 2 * width for size in ("hidden_dim", "feedforward_dim")}
            changes |= {f"{part}.num_heads": 2, f"{part}.head_dim": width}
            changes |= {
                f"{part}.{x}_dropout": 0 for x in ("input", "attention", "relu", "residual")
            }
        elif value == "constituency_parser":
            changes[f"{part}.encoder.input_size"] = 3 * width
            changes |= {
                f"{part}.{x}.input_dim": 2 * width for x in ("span_extractor", "feedforward")
            }
    return changes


def overfitted(config, folder, **more):
    trees = [tree for tree in PennTreebank().read(f"{PTB}#train") if len(tree.words) < 9][:30]
    (folder / "trees").write_text("".join(f"{tree}\n" for tree in trees))
    changes = shrinking_overrides(config, 32, save_tiny_bert(folder / "bert"))
    changes |= {f"{key}_data_path": str(folder / "trees") for key in ("train", "test")}
    changes |= {"validation_data_path": None, "datasets_for_vocab_creation": ["train"]}
    changes |= {"vocabulary.min_count": None, "trainer.patience": None, "trainer.num_epochs": 1}
    changes |= {
        "data_loader": {"batch_size": 30, "batches_per_epoch": 160 if "seq2seq" in config else 110}
    }
    changes |= {"trainer.optimizer": {"type": "adam", "lr": 0.01}, "trainer.grad_norm": 1.0}
    changes |= {"trainer.learning_rate_scheduler": None}
    changes |= {f"trainer.{key}": value for key, value in more.items()}
    handlers = logging.getLogger().handlers[:]
    train_model_from_file(CONFIGS / config, folder / "run", changes)
    logging.getLogger().handlers[:] = handlers
    return folder / "run/model.tar.gz"


@mock.patch.dict(os.environ, ZH_DIR="", XX_DIR="")
def overfitted_chinese(folder):
    trees = list(read_trees(str(FIXTURES / "ctb"), reader="ctb"))
    (folder / "trees").write_text("".join(f"{tree}\n" for tree in trees), "utf-8")
    letters = sorted(
        {x for tree in trees for word in tree.words for x in plain_chinese(word)} - {" "}
    )
    encoder = save_tiny_bert(folder / "bert", more_pieces=[x for x in letters if not x.isascii()])
    changes = shrinking_overrides("zh.jsonnet", 32, encoder) | everywhere(str(folder / "trees"))
    changes |= {"model.text_field_embedder.token_embedders.words.adapter_rank": 0}
    changes |= {"data_loader": {"batch_size": 8, "batches_per_epoch": 80}}
    changes |= {"trainer.optimizer": {"type": "adam", "lr": 0.01}, "vocabulary.min_ngram_count": 2}
    changes |= {"trainer.learning_rate_scheduler": None, "trainer.callbacks": ["calibrate"]}
    handlers = logging.getLogger().handlers[:]
    train_model_from_file(CONFIGS / "zh.jsonnet", folder / "run", changes)
    logging.getLogger().handlers[:] = handlers
    return folder / "run/model.tar.gz"


def save_tiny_zen(folder):
    """Save random weights in the published layout, and return the two BERTs that they are from."""
    save_tiny_bert(folder, width=8)
    for file in (*folder.glob("*.safetensors"), *folder.glob("*.bin")):
        file.unlink()
    sizes = {"hidden_size": 8, "num_attention_heads": 2, "intermediate_size": 12}
    sizes |= {"initializer_range": 0.5, "max_position_embeddings": 512}
    pieces = {"vocab_size": len((folder / "vocab.txt").read_text().split()), "num_hidden_layers": 3}
    bert, side = (
        transformers.BertModel(transformers.BertConfig(**sizes, **own)).eval()
        for own in (pieces, {"vocab_size": len(ZEN_NGRAMS) + 1, "num_hidden_layers": 2})
    )
    weights = {f"bert.{name}": tensor for name, tensor in bert.state_dict().items()}
    for name, tensor in side.state_dict().items():
        if name.startswith("encoder"):
            weights[f"bert.{name.replace('.layer.', '.word_layers.')}"] = tensor
        elif name.startswith("embeddings") and "position" not in name:
            weights[f"bert.word_{name}"] = tensor
    torch.save(weights | {"cls.predictions.bias": torch.zeros(1)}, folder / "pytorch_model.bin")
    own = {"word_size": len(ZEN_NGRAMS) + 1, "num_hidden_word_layers": 2}
    (folder / "config.json").write_text(json.dumps(sizes | pieces | own))
    (folder / "ngram.txt").write_text("".join(f"{ngram},20\n" for ngram in ZEN_NGRAMS))
    return bert, side


def save_tiny_elmo(folder):
    """Save random weights in the layout of bilm-tf, and return the two files' names."""
    cell, width, filters = 6, 4, 5
    options = {
        "lstm": {"dim": cell, "projection_dim": width, "n_layers": 2, "cell_clip": 3}
        | {"proj_clip": 3, "use_skip_connections": True},
        "char_cnn": {"embedding": {"dim": 3}, "filters": [[2, filters]], "n_highway": 1}
        | {"n_characters": 262, "max_characters_per_token": 50, "activation": "relu"},
    }
    shapes = {"char_embed": (261, 3), "CNN/W_cnn_0": (1, 2, 3, filters), "CNN/b_cnn_0": (filters,)}
    shapes |= {"CNN_proj/W_proj": (filters, width), "CNN_proj/b_proj": (width,)}
    for gate in ("transform", "carry"):
        shapes |= {f"CNN_high_0/W_{gate}": (filters, filters), f"CNN_high_0/b_{gate}": (filters,)}
    for direction, layer in ((0, 0), (0, 1), (1, 0), (1, 1)):
        lstm = f"RNN_{direction}/RNN/MultiRNNCell/Cell{layer}/LSTMCell"
        shapes |= {f"{lstm}/W_0": (2 * width, 4 * cell), f"{lstm}/B": (4 * cell,)}
        shapes[f"{lstm}/W_P_0"] = (cell, width)
    names = [str(Path(folder, name)) for name in ("options.json", "weights.hdf5")]
    Path(names[0]).write_text(json.dumps(options))
    with h5py.File(names[1], "w") as file:
        for name, shape in shapes.items():
            file[name] = numpy.random.default_rng(0).normal(size=shape).astype("float32")
    return names
