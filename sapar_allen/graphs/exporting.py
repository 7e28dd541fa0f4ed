"""Turn an unpacked archive into an exported one. docs/archives.md lists its files.

It stays an AllenNLP archive, whose encoder is `onnx_words` and whose other weights are kept. If all
its parts have graphs, it also gets a `Runtime`, and then parses without torch.
"""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from sapar_allen.archive.format import earlier_defaults, mark_current_version
from sapar_allen.archive.run_files import encoder_file
from sapar_allen.archive.runtime import Runtime, graph_path
from sapar_allen.archive.tensors import save_arrays
from sapar_allen.archive.vocabulary import entries
from sapar_allen.graphs.bert import build_bert, is_bert, position_limit
from sapar_allen.graphs.builder import Weights, graph_file, under
from sapar_allen.graphs.parts import embedders_of, input_kind, obstacle, options_of, reader_of
from sapar_allen.graphs.spans import build_functions, build_spans
from sapar_allen.graphs.tables import build_tables
from sapar_allen.text.ngrams import NAMESPACE

_WINDOW = 512  # the default of `transformer_words`

# Writes the graph of the embedder with this key to this path, and returns its width and window.
Tracer = Callable[[str, Path], tuple[int, int]]


def needs_torch(folder: Path) -> bool:
    """Say if a model cannot be exported whole from its weights alone."""
    config = _config(folder)
    return bool(obstacle(config)) or not all(
        is_bert(_encoder_config(folder, options)) for options in _encoders(config).values()
    )


def export_folder(
    folder: Path, weights: Weights, precision: str, trace: Tracer | None = None
) -> None:
    """The adapters in `weights` must be merged. `trace` serves encoders outside BERT's family."""
    source, config, heads = _config(folder), _config(folder), dict(weights)
    for key, options in _encoders(config).items():
        prefix = f"text_field_embedder.token_embedder_{key}.transformer"
        own = _encoder_config(folder, options)
        path = encoder_file(str(folder), key, f"{precision}.onnx")
        if trace is None or is_bert(own):
            with graph_file(path, int8=precision == "int8") as graph:
                build_bert(graph, own, under(weights, prefix), options.get("last_layers", 1))
            width = own["hidden_size"]
            window = min(options.get("window", _WINDOW), position_limit(own))
        else:
            width, window = trace(key, path)
        heads = {name: x for name, x in heads.items() if not name.startswith(f"{prefix}.")}
        both_ends = options.get("both_ends", False)
        options.clear()
        options.update(type="onnx_words", name=key, width=width, window=window)
        options.update(both_ends=both_ends, precision=precision)
        if obstacle(source) is None:
            _export_heads(folder, source, heads, options)
    save_arrays(heads, folder)
    (folder / "config.json").write_text(json.dumps(config, indent=4), encoding="utf-8")
    mark_current_version(folder)


def _export_heads(folder: Path, config: Any, weights: Weights, encoder: dict[str, Any]) -> None:
    int8, scorer = encoder["precision"] == "int8", under(weights, "span_scorer")
    extractor = options_of(config["model"]["span_extractor"])
    earlier = earlier_defaults(folder).get("span_extractor", {})
    config["model"]["span_extractor"] = {**earlier, **extractor}
    attention = extractor["type"]
    attends, by_length = attention != "boundary_difference", "extractor.log_delta" in scorer
    categories = [by_length * entry.count(" ") for entry in entries(folder, NAMESPACE)]
    with graph_file(graph_path(folder, "tables"), int8=int8) as graph:
        build_tables(graph, config, weights, encoder["width"], categories if attends else None)
    with graph_file(graph_path(folder, "spans"), int8=int8) as graph:
        build_spans(graph, scorer, attends=attends)
    if tagger := under(weights, "function_tagger"):
        with graph_file(graph_path(folder, "functions"), int8=int8) as graph:
            build_functions(graph, tagger)
    key = next(x for x in embedders_of(config) if input_kind(config, x) == "pieces")
    tokenizer = reader_of(config)["token_indexers"][key]["model_name"]
    Runtime(key, tokenizer, encoder["window"], encoder["precision"], by_length).save(folder)


def _config(folder: Path) -> dict[str, Any]:
    return json.loads((folder / "config.json").read_bytes())


def _encoders(config: dict[str, Any]) -> dict[str, dict[str, Any]]:
    found = embedders_of(config).items()
    return {key: x for key, x in found if options_of(x).get("type") == "transformer_words"}


def _encoder_config(folder: Path, options: dict[str, Any]) -> dict[str, Any]:
    return json.loads(encoder_file(str(folder), options["model_name"], "config.json").read_bytes())
