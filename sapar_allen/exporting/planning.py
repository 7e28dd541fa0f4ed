"""Decide which graphs a model gets, write their outlines, and check the built graphs."""

from pathlib import Path
from typing import Any

from sapar_allen.archive.configs import (
    embedders_of,
    options_of,
    read_config,
    reader_of,
    word_encoders,
)
from sapar_allen.archive.run_files import encoder_file
from sapar_allen.archive.runtime import Plan, graph_path, outline_path, save_description
from sapar_allen.data.readers import TreebankReader
from sapar_allen.exporting.stages import embedder_of, encoder_stage, example_batches, head_stages
from sapar_allen.exporting.tracing import check_graph, write_outline
from sapar_allen.models.chart_parser import ChartParser
from sapar_allen.modules.words.adapters import merge_adapters
from sapar_allen.predictors.backend import Member
from sapar_allen.runtime.assembly import build_graphs, encoder_config
from sapar_allen.runtime.bert import is_bert

# The indexers whose work the runtime can do, with the graph's input that each one fills.
_INPUTS = {
    "case": {"type": "letter_case"},
    "pos": {"type": "single_id", "namespace": "pos", "feature_name": "tag_"},
}


class Planner:
    """Exports one model: it traces the parts that can have graphs, and checks those graphs.

    Args:
        folder: The model's unpacked archive.
        member: The model, as loaded from that folder. Its adapters are merged, in place.

    Attributes:
        obstacle: The first part that keeps the model from running without torch, or None.
    """

    def __init__(self, folder: Path, member: Member) -> None:
        self._folder = folder
        self._model = member.model
        config = read_config(folder)
        self._encoders = word_encoders(config)
        self._indexers = reader_of(config)["token_indexers"]
        self._kinds = {key: self._input_kind(key) for key in embedders_of(config)}
        self.obstacle = self._obstacle(member, config["model"])
        for key in self._encoders:
            transformer = embedder_of(self._model, key).transformer
            merge_adapters(transformer)
            if hasattr(transformer, "set_attn_implementation"):
                transformer.set_attn_implementation("eager")
        batches = example_batches(member)
        self._encoder_stages = {
            key: encoder_stage(self._model, key, batches) for key in self._encoders
        }
        self._stages = {} if self.obstacle else head_stages(self._model, self._kinds, batches)

    def write_plan(self) -> None:
        """Write the `Plan` into the model's folder, with an outline of each traced graph."""
        encoders = {}
        runtime = None
        for key, options in self._encoders.items():
            embedder = embedder_of(self._model, key)
            encoders[key] = {
                "width": embedder.transformer.config.hidden_size,
                "window": embedder.window,
                "both_ends": embedder.both_ends,
                "splits_words": embedder.splitter is not None,
            }
            if not is_bert(encoder_config(self._folder, options)):
                path = outline_path(self._folder, f"encoder-{key}")
                write_outline(self._model, self._encoder_stages[key], path)
            if not self.obstacle:
                heads = {name: list(head.names) for name, head in self._model.all_heads().items()}
                runtime = {
                    "encoder": key,
                    "tokenizer": self._indexers[key]["model_name"],
                    "window": embedder.window,
                    "both_ends": embedder.both_ends,
                    "heads": heads,
                }
        for name, stage in self._stages.items():
            write_outline(self._model, stage, outline_path(self._folder, name))
        save_description(Plan(encoders, runtime), self._folder)

    def build_and_check(self, folder: Path, precision: str) -> None:
        """Build the planned graphs, and raise an `ArchiveError` if one strays from the model.

        Args:
            folder: The model's own, or a copy of it with the plan.
        """
        weights = {name: tensor.numpy() for name, tensor in self._model.state_dict().items()}
        build_graphs(folder, weights, precision)
        for key, stage in self._encoder_stages.items():
            check_graph(encoder_file(str(folder), key, f"{precision}.onnx"), stage, precision)
        for name, stage in self._stages.items():
            check_graph(graph_path(folder, name), stage, precision)

    def _input_kind(self, key: str) -> str:
        """Return the graph's input that an embedder takes, or "" if the runtime cannot fill it."""
        indexer = options_of(self._indexers.get(key))
        if key in self._encoders and indexer.get("type") == "transformer_words":
            return "vectors"
        return next((kind for kind, known in _INPUTS.items() if indexer == known), "")

    def _obstacle(self, member: Member, parts: dict[str, Any]) -> str | None:
        """Name the first part that keeps the model from running without torch."""
        model = member.model
        if type(model) is not ChartParser:
            return f"model (`{parts['type']}`)"
        if type(member.reader).text_to_instance is not TreebankReader.text_to_instance:
            return "dataset_reader"
        if not model.span_scorer.fast:
            return f"model.span_extractor (`{options_of(parts['span_extractor']).get('type')}`)"
        encoder = options_of(parts.get("encoder")).get("type")
        if encoder not in (None, "factored_transformer", "projection"):
            return f"model.encoder (`{encoder}`)"
        kinds = list(self._kinds.values())
        for key, kind in self._kinds.items():
            if not kind or kinds.count(kind) > 1:
                return f"model.text_field_embedder.token_embedders.{key}"
        return None
