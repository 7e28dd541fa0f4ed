"""Copy an archive, with ONNX graphs that parse faster, and without torch."""

import json
import logging
from functools import partial
from pathlib import Path
from typing import Any

import numpy
import torch

from sapar_allen.errors import ArchiveError
from sapar_allen.graphs.exporting import export_folder
from sapar_allen.graphs.parts import obstacle
from sapar_allen.modules.words.adapters import merge_adapters
from sapar_allen.parsing.onnx.model import ExportedModel
from sapar_allen.parsing.request import Request
from sapar_allen.predictors.archives import load_member
from sapar_allen.predictors.backend import Member
from sapar_allen.training.rewriting import unpacked_for, word_encoders, write_archive
from sapar_allen.training.tracing import trace_encoder

logger = logging.getLogger(__name__)

# How far the scores may stray, as a share of their size. Rounding to int8 costs a few hundredths.
_TOLERANCES = {"fp32": 0.001, "int8": 0.25}
_SAMPLES = ("The old ferry , which was late , did n't leave the harbor until dawn .", "Birds sing")


def export(model: str, output: Path, precision: str = "int8") -> None:
    """Where a part has no graph, the pretrained encoder alone is exported, with a warning."""
    with unpacked_for(model, output) as folder:
        config = json.loads((folder / "config.json").read_bytes())
        in_the_way = obstacle(config)
        try:
            keys = word_encoders(config, model)
        except ArchiveError as error:
            raise ArchiveError(f"{error}, so it cannot be exported: {in_the_way}") from None
        source = load_member(folder, -1)
        embedders = {
            x: getattr(source.model.text_field_embedder, f"token_embedder_{x}") for x in keys
        }
        expected = None if in_the_way else _torch_scores(source)
        for embedder in embedders.values():
            merge_adapters(embedder.transformer)
        weights = {name: tensor.numpy() for name, tensor in source.model.state_dict().items()}
        export_folder(folder, weights, precision, partial(_trace, embedders, precision))
        if expected is None:
            logger.warning(
                "%s has no ONNX graph. Only the encoder is exported, so the copy still needs torch",
                in_the_way,
            )
        else:
            _check(ExportedModel(folder), expected, _TOLERANCES[precision])
        write_archive(folder, output)


def _trace(embedders: dict[str, Any], precision: str, key: str, path: Path) -> tuple[int, int]:
    embedder = embedders[key]
    trace_encoder(embedder, path, int8=precision == "int8")
    return embedder.transformer.config.hidden_size, embedder.window


def _requests() -> list[Request]:
    return [Request(words, ["NN"] * len(words)) for words in map(str.split, _SAMPLES)]


def _some_spans() -> tuple[numpy.ndarray, numpy.ndarray]:
    """Return each sample's spans from its first word on. A short sample repeats its last."""
    lengths = numpy.array([len(request.words) for request in _requests()])
    ends = numpy.minimum(numpy.arange(1, lengths.max() + 1), lengths[:, None])
    return numpy.zeros_like(ends), ends


@torch.no_grad()
def _torch_scores(source: Member) -> numpy.ndarray:
    encoded = source.encode(list(map(source.instance, _requests())))
    return source.model.span_scores(encoded).of(*_some_spans())


def _check(model: ExportedModel, expected: numpy.ndarray, tolerance: float) -> None:
    found = model.read(list(map(model.inputs, _requests()))).span_scores().of(*_some_spans())
    error = numpy.linalg.norm(found - expected) / numpy.linalg.norm(expected)
    if not error <= tolerance:
        raise ArchiveError(f"the export's scores differ from the model's by {error:.1%}")
