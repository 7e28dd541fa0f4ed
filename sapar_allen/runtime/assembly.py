"""Turn an unpacked archive that has a `Plan` into an exported one, with no need of torch.

It stays an AllenNLP archive, whose encoder is `onnx_words` and whose other weights are kept. If all
its parts have graphs, it also gets a `Runtime`, and then parses without torch.
"""

import json
import shutil
from pathlib import Path
from typing import Any

from sapar_allen.archive.configs import (
    encoder_prefix,
    read_config,
    reader_of,
    word_encoders,
    write_config,
)
from sapar_allen.archive.format import mark_current_version
from sapar_allen.archive.run_files import encoder_file
from sapar_allen.archive.runtime import (
    PLAN,
    Plan,
    Runtime,
    graph_path,
    load_description,
    outline_path,
    save_description,
)
from sapar_allen.archive.tensors import save_arrays
from sapar_allen.features.pieces import WordPieces
from sapar_allen.features.sentence_pieces import load_pieces
from sapar_allen.runtime.bert import build_bert
from sapar_allen.runtime.filling import fill
from sapar_allen.runtime.graph_builder import Weights, graph_file, module_weights


def build_graphs(folder: Path, weights: Weights, precision: str) -> None:
    """Build the graphs that a folder's plan describes, and rewrite the folder to use them.

    The plan and the outlines are used up.

    Args:
        weights: All the model's weights, with any adapters merged.
        precision: `int8` or `fp32`.
    """
    plan = load_description(Plan, folder)
    config = read_config(folder)
    int8 = precision == "int8"
    for key, options in word_encoders(config).items():
        prefix = encoder_prefix(key)
        outline = outline_path(folder, f"encoder-{key}")
        with graph_file(encoder_file(str(folder), key, f"{precision}.onnx"), int8=int8) as graph:
            if outline.exists():
                fill(graph, outline, weights)
                outline.unlink()
            else:  # an encoder of BERT's family is built, and not traced
                bert_config = encoder_config(folder, options)
                bert_weights = module_weights(weights, prefix)
                tokenizer = _tokenizer(folder, reader_of(config)["token_indexers"][key])
                last_layers = options.get("last_layers", 1)
                build_bert(graph, bert_config, bert_weights, tokenizer, last_layers)
        weights = {name: weights[name] for name in weights if not name.startswith(f"{prefix}.")}
        options.clear()
        options.update(plan.encoders[key], type="onnx_words", name=key, precision=precision)
    for outline in (folder / PLAN).parent.glob("*.onnx"):
        with graph_file(graph_path(folder, outline.stem), int8=int8) as graph:
            fill(graph, outline, weights)
    if plan.runtime:
        save_description(Runtime(**plan.runtime, precision=precision), folder)
    shutil.rmtree((folder / PLAN).parent)
    save_arrays(weights, folder)
    write_config(config, folder)
    mark_current_version(folder)


def _tokenizer(folder: Path, indexer: dict[str, Any]) -> WordPieces:
    """Load the tokenizer that a folder keeps for the token indexer with these options."""
    file = encoder_file(str(folder), indexer["model_name"], "pieces.json")
    return load_pieces(file.read_text("utf-8"))


def encoder_config(folder: Path, options: dict[str, Any]) -> dict[str, Any]:
    """Take an embedder's options, and return the config that its encoder has on the hub."""
    return json.loads(encoder_file(str(folder), options["model_name"], "config.json").read_bytes())
