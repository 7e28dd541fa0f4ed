"""Changed copies of an archive: in int8, or with a new temperature."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch
from allennlp.data.data_loaders import MultiProcessDataLoader
from allennlp.models.archival import archive_model

from sapar_allen.compat.archives import ArchiveError, unpack
from sapar_allen.compat.onnx import int8_graph
from sapar_allen.data.batching import PieceBudgetSampler
from sapar_allen.data.run_files import FOLDER, encoder_file
from sapar_allen.models.archive_format import save_temperature
from sapar_allen.models.chart_parser import ChartParser
from sapar_allen.modules.onnx_words import GRAPH_FILE
from sapar_allen.predictors.loading import open_archive
from sapar_allen.training.calibration import fit_temperature
from sapar_allen.trees.textfile import InputError
from sapar_allen.trees.treebank import Treebank


@contextmanager
def _rewritten(model: str, output: Path) -> Iterator[Path]:
    """Yield the unpacked archive, and pack what the folder then holds."""
    source = Path(model)
    if output.is_dir():
        raise ArchiveError(f"{output} is a folder. Name the archive to write")
    if output.exists() and source.exists() and output.samefile(source):
        raise ArchiveError(f"{output} is the model itself. Name a new file")
    with tempfile.TemporaryDirectory() as name:
        unpack(source, Path(name))
        yield Path(name)
        archive_model(name, "weights.th", output, include_in_archive=[FOLDER])


def export_int8(model: str, output: Path) -> None:
    with _rewritten(model, output) as folder:
        parser = open_archive(str(folder)).model.eval()
        config = json.loads((folder / "config.json").read_bytes())
        embedders = config["model"].get("text_field_embedder", {}).get("token_embedders", {})
        keys = [key for key, part in embedders.items() if part.get("type") == "transformer_words"]
        if not keys:
            raise ArchiveError(f"{model} has no `transformer_words` encoder to export")
        for key in keys:
            embedder = getattr(parser.text_field_embedder, f"token_embedder_{key}")
            graph = encoder_file(str(folder), key, GRAPH_FILE)
            graph.parent.mkdir(parents=True, exist_ok=True)
            int8_graph(embedder, graph)
            sizes = {"width": embedder.transformer.config.hidden_size, "window": embedder.window}
            embedders[key] = {"type": "onnx_words", "name": key, **sizes}
            embedders[key]["both_ends"] = embedder.both_ends
            del embedder.transformer
        torch.save(parser.state_dict(), folder / "weights.th")
        (folder / "config.json").write_text(json.dumps(config, indent=4), encoding="utf-8")


def calibrate(model: str, treebank: Treebank, data_path: str, output: Path) -> None:
    with _rewritten(model, output) as folder:
        parser, _, _, reader, *_ = open_archive(str(folder))
        if not isinstance(parser, ChartParser):
            raise ArchiveError(f"{model} is no chart parser, so it gives no probabilities")
        reader.treebank = treebank
        batches = MultiProcessDataLoader(
            reader, data_path, batch_sampler=PieceBudgetSampler(1024, shuffle=False), quiet=True
        )
        batches.index_with(parser.vocab)
        if (temperature := fit_temperature(parser, batches)) is None:
            raise InputError(f"{data_path} has no whole tree in which the model finds a phrase")
        save_temperature(folder, temperature)
