"""An encoder of BERT's family, in ONNX Runtime's fused operators."""

from collections.abc import Mapping
from typing import Any

import numpy

from sapar_allen.graphs.builder import Graph, Weights, under

Config = Mapping[str, Any]  # the encoder's own, from the hub

_COUNT_FROM_PADDING = ("roberta", "xlm-roberta", "camembert")
_LOWEST_GELU = -0.17


def is_bert(config: Config) -> bool:
    return (
        config.get("model_type") in ("bert", *_COUNT_FROM_PADDING)
        and config.get("hidden_act") == "gelu"
        and config.get("position_embedding_type") in (None, "absolute")
        and not config.get("is_decoder")
    )


def position_limit(config: Config) -> int:
    return config["max_position_embeddings"] - _first_position(config)


def build_bert(graph: Graph, config: Config, weights: Weights, last_layers: int) -> None:
    """From `pieces` and `mask` to `states`, which is the mean over the last layers."""
    pieces = graph.input("pieces", numpy.int64, "batch", "length")
    mask = graph.cast(graph.input("mask", numpy.int64, "batch", "length"), numpy.int32)
    # Shape, each: (batch * length, width)
    layers = [_embedded(graph, config, under(weights, "embeddings"), pieces)]
    for depth in range(config["num_hidden_layers"]):
        own = under(weights, f"encoder.layer.{depth}")
        layers.append(_layer(graph, config, own, layers[-1], mask))
    graph.output("states", graph.like(graph.op("Mean", *layers[-last_layers:]), pieces))


def _first_position(config: Config) -> int:
    return config["pad_token_id"] + 1 if config["model_type"] in _COUNT_FROM_PADDING else 0


def _embedded(graph: Graph, config: Config, weights: Weights, pieces: str) -> str:
    by_position = weights["position_embeddings.weight"][_first_position(config) :]
    by_position = by_position + weights["token_type_embeddings.weight"][0]
    positions = graph.op("Slice", by_position, [0], graph.op("Shape", pieces, start=1))
    summed = graph.op("Add", graph.look_up(weights["word_embeddings.weight"], pieces), positions)
    normed = graph.norm(summed, weights, "LayerNorm", config["layer_norm_eps"])
    return graph.flat(normed, config["hidden_size"])


def _layer(graph: Graph, config: Config, weights: Weights, states: str, mask: str) -> str:
    def add_and_norm(name: str, inner: str, outer: str) -> str:
        """The runtime's fused SkipLayerNormalization is four times slower than these steps."""
        dense = weights[f"{name}.dense.weight"], weights[f"{name}.dense.bias"]
        summed = graph.op("Add", graph.linear(inner, *dense), outer)
        return graph.norm(summed, weights, f"{name}.LayerNorm", config["layer_norm_eps"])

    names = [f"attention.self.{role}" for role in ("query", "key", "value")]
    # Shape, each: (batch, length, width)
    roles = [graph.like(graph.linear(states, weights[f"{x}.weight"]), mask) for x in names]
    biases = numpy.concatenate([weights[f"{x}.bias"] for x in names])
    heads = config["num_attention_heads"]
    mixed = graph.op("MultiHeadAttention", *roles, biases, mask, num_heads=heads)
    states = add_and_norm("attention.output", graph.flat(mixed, config["hidden_size"]), states)

    wide = graph.linear(states, weights["intermediate.dense.weight"])
    wide = graph.op("BiasGelu", wide, weights["intermediate.dense.bias"])
    if graph.int8:
        graph.round_rows(wide, lowest=_LOWEST_GELU)  # saves a pass over the widest tensor
    return add_and_norm("output", wide, states)
