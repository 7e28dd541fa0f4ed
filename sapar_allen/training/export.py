"""Copy an archive, with its pretrained encoder in int8 on ONNX Runtime."""

import json
from pathlib import Path

import torch

from sapar_allen.archive.run_files import WEIGHTS, encoder_file
from sapar_allen.modules.words.adapters import merge_adapters
from sapar_allen.modules.words.onnx_words import GRAPH_FILE
from sapar_allen.predictors.archives import open_archive
from sapar_allen.training.onnx_graph import int8_graph
from sapar_allen.training.rewriting import unpacked_for, word_encoders, write_archive


def export_int8(model: str, output: Path) -> None:
    with unpacked_for(model, output) as folder:
        parser = open_archive(folder).model.eval()
        config = json.loads((folder / "config.json").read_bytes())
        for key, options in word_encoders(config, model).items():
            embedder = getattr(parser.text_field_embedder, f"token_embedder_{key}")
            merge_adapters(embedder.transformer)
            graph = encoder_file(str(folder), key, GRAPH_FILE)
            graph.parent.mkdir(parents=True, exist_ok=True)
            int8_graph(embedder, graph)
            options.clear()
            options.update(type="onnx_words", name=key, both_ends=embedder.both_ends)
            options.update(width=embedder.transformer.config.hidden_size, window=embedder.window)
            del embedder.transformer
        torch.save(parser.state_dict(), folder / WEIGHTS)
        (folder / "config.json").write_text(json.dumps(config, indent=4), encoding="utf-8")
        write_archive(folder, output)
