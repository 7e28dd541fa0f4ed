"""Copy an archive, with its pretrained encoders replaced by int8 ONNX graphs."""

import json
import tempfile
from pathlib import Path

import torch
from allennlp.models.archival import archive_model

from sapar_allen.compat.archives import ArchiveError, unpack
from sapar_allen.compat.onnx import int8_graph
from sapar_allen.data.run_files import FOLDER, encoder_file
from sapar_allen.modules.onnx_words import GRAPH_FILE
from sapar_allen.predictors.loading import open_archive


def export_int8(model: str, output: Path) -> None:
    source = Path(model)
    if output.is_dir():
        raise ArchiveError(f"{output} is a folder. Name the archive to write")
    if output.exists() and source.exists() and output.samefile(source):
        raise ArchiveError(f"{output} is the model itself. Name a new file")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        unpack(source, folder)
        parser = open_archive(name).model.eval()
        config = json.loads((folder / "config.json").read_bytes())
        embedders = config["model"].get("text_field_embedder", {}).get("token_embedders", {})
        keys = [key for key, part in embedders.items() if part.get("type") == "transformer_words"]
        if not keys:
            raise ArchiveError(f"{model} has no `transformer_words` encoder to export")
        for key in keys:
            embedder = getattr(parser.text_field_embedder, f"token_embedder_{key}")
            graph = encoder_file(name, key, GRAPH_FILE)
            graph.parent.mkdir(parents=True, exist_ok=True)
            int8_graph(embedder, graph)
            del embedder.transformer
            sizes = {"width": embedder.get_output_dim(), "window": embedder.window}
            embedders[key] = {"type": "onnx_words", "name": key, **sizes}
        torch.save(parser.state_dict(), folder / "weights.th")
        (folder / "config.json").write_text(json.dumps(config, indent=4), encoding="utf-8")
        archive_model(folder, "weights.th", output, include_in_archive=[FOLDER])
