"""An encoder of BERT's family, in ONNX Runtime's fused operators.

Any other encoder is traced. This family has a builder, since a trace has none of those operators.
"""

from collections.abc import Mapping
from typing import Any

import numpy
from numpy import ndarray

from sapar_allen.runtime.builder import Graph, Weights, module_weights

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


def build_bert(graph: Graph, config: Config, weights: Weights, last_layers: int) -> None:
    """From `pieces` and `mask` to `states`, which is the mean over the last layers."""
    pieces = graph.input("pieces", numpy.int64, "batch", "length")
    mask = graph.cast(graph.input("mask", numpy.int64, "batch", "length"), numpy.int32)
    # Shape, each: (batch * length, width)
    layers = [_embedded(graph, config, module_weights(weights, "embeddings"), pieces)]
    for depth in range(config["num_hidden_layers"]):
        own = module_weights(weights, f"encoder.layer.{depth}")
        layers.append(_layer(graph, config, own, layers[-1], mask))
    mean = graph.op("Mean", *layers[-last_layers:])
    graph.rename(graph.unflattened(mean, graph.op("Shape", pieces)), "states")
    graph.output("states")


def _first_position(config: Config) -> int:
    return config["pad_token_id"] + 1 if config["model_type"] in _COUNT_FROM_PADDING else 0


def _embedded(graph: Graph, config: Config, weights: Weights, pieces: str) -> str:
    by_position = weights["position_embeddings.weight"][_first_position(config) :]
    by_position = by_position + weights["token_type_embeddings.weight"][0]
    positions = graph.op("Slice", by_position, [0], graph.op("Shape", pieces, start=1))
    summed = graph.op("Add", graph.look_up(weights["word_embeddings.weight"], pieces), positions)
    normed = graph.norm(summed, weights, "LayerNorm", config["layer_norm_eps"])
    return graph.flattened(normed, config["hidden_size"])


def _layer(graph: Graph, config: Config, weights: Weights, states: str, mask: str) -> str:
    def dense(name: str) -> tuple[ndarray, ndarray]:
        return weights[f"{name}.weight"], weights[f"{name}.bias"]

    def add_and_norm(name: str, inner: str, outer: str) -> str:
        """The runtime's fused SkipLayerNormalization is four times slower than these steps."""
        summed = graph.op("Add", inner, outer)
        return graph.norm(summed, weights, f"{name}.LayerNorm", config["layer_norm_eps"])

    # The keys' bias cannot change a softmax, and the values' passes through to the output's.
    key_weight, _ = dense("attention.self.key")
    value_weight, value_bias = dense("attention.self.value")
    output_weight, output_bias = dense("attention.output.dense")
    queries = graph.linear(states, *dense("attention.self.query"))
    keys, values = graph.linear(states, key_weight), graph.linear(states, value_weight)
    # Shape, each: (batch, length, width)
    roles = [graph.unflattened(role, graph.op("Shape", mask)) for role in (queries, keys, values)]
    heads = config["num_attention_heads"]
    mixed = graph.op("MultiHeadAttention", *roles, "", mask, num_heads=heads)
    mixed = graph.flattened(mixed, config["hidden_size"])
    mixed = graph.linear(mixed, output_weight, output_bias + output_weight @ value_bias)
    states = add_and_norm("attention.output", mixed, states)

    wide_weight, wide_bias = dense("intermediate.dense")
    gelu = "FastGelu" if graph.int8 else "BiasGelu"  # its error is far below that of rounding
    wide = graph.op(gelu, graph.linear(states, wide_weight), wide_bias)
    if graph.int8:
        graph.round_rows(wide, lowest=_LOWEST_GELU)  # saves a pass over the widest tensor
    return add_and_norm("output", graph.linear(wide, *dense("output.dense")), states)
