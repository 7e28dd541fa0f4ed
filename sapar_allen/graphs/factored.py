"""The layers of `modules/words/factored_transformer.py`, with their matrices written out whole."""

from collections.abc import Mapping
from typing import Any

import numpy
from numpy import ndarray

from sapar_allen.graphs.builder import Graph, Weights, under

_HEADS = 8  # the module's default


def factored_layers(
    graph: Graph, options: Mapping[str, Any], weights: Weights, content: str, mask: str
) -> str:
    """Take the projected content, (batch, tokens, width), and give (batch * tokens, hidden)."""
    table = weights["positions.weight"]
    zero, one = numpy.array(0), numpy.array(1)
    steps = graph.op("Range", zero, graph.op("Gather", graph.op("Shape", mask), one), one)
    positions = graph.op("Gather", table, graph.op("Mod", steps, numpy.array(len(table))))
    if options.get("factored", True):
        positions = graph.op("Expand", positions, graph.op("Shape", content))
        states = graph.op("Concat", content, positions, axis=-1)
    else:
        states = graph.op("Add", content, positions)
    states = graph.flat(graph.norm(states, weights, "norm"), len(weights["norm.weight"]))
    for depth in range(len({name.split(".")[0] for name in under(weights, "layers")})):
        own = under(weights, f"layers.{depth}")
        mixed = _attention(graph, own, options.get("num_heads", _HEADS), states, mask)
        states = graph.norm(graph.op("Add", states, mixed), own, "attention_norm")
        wide = graph.op("Relu", graph.linear(states, *_whole(own, "feedforward.0")))
        narrow = graph.linear(wide, *_whole(own, "feedforward.3"))
        states = graph.norm(graph.op("Add", states, narrow), own, "feedforward_norm")
    return states


def _attention(graph: Graph, weights: Weights, heads: int, states: str, mask: str) -> str:
    """The module orders features by half and then by head. The runtime wants the head first."""
    inward, _ = _whole(weights, "attention.query_key_value")
    outward, _ = _whole(weights, "attention.output")
    width = len(outward)
    # Shape: (3, heads, halves, head / 2, width)
    inward = inward.reshape(2, 3, heads, -1, width).transpose(1, 2, 0, 3, 4)
    roles = [graph.like(graph.linear(states, x.reshape(-1, width)), mask) for x in inward]
    mixed = graph.op("MultiHeadAttention", *roles, "", mask, num_heads=heads)
    outward = outward.reshape(width, 2, heads, -1).transpose(0, 2, 1, 3).reshape(width, -1)
    return graph.linear(graph.flat(mixed, outward.shape[1]), outward)


def _whole(weights: Weights, name: str) -> tuple[ndarray, ndarray | None]:
    """Return a layer's weight and bias, with zeros off the diagonal if it is in two blocks."""
    own = under(weights, name)
    if "weight" in own:
        return own["weight"], own.get("bias")
    zeros = numpy.zeros_like(own["content.weight"])
    weight = numpy.block([[own["content.weight"], zeros], [zeros, own["position.weight"]]])
    if "content.bias" not in own:
        return weight, None
    return weight, numpy.concatenate([own["content.bias"], own["position.bias"]])
