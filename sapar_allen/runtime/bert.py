"""An encoder of BERT's family, in ONNX Runtime's fused operators.

Any other encoder is traced. This family has a builder, since a trace has none of those operators.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat
from typing import Any

import numpy
from numpy import ndarray

from sapar_allen.features.pieces import WordPieces
from sapar_allen.runtime.bert_samples import LayerSample, layer_samples, sample_sentences
from sapar_allen.runtime.bert_thinning import without_unread_parts
from sapar_allen.runtime.graph_builder import Graph, Weights, module_weights
from sapar_allen.runtime.rounding import Scale, fixed_scale

Config = Mapping[str, Any]  # the encoder's own, from the hub

_COUNT_FROM_PADDING = ("roberta", "xlm-roberta", "camembert")  # positions follow the padding's id
_HIDDEN = numpy.array(-1e4, numpy.float32)  # added to the logit for a piece that is padding
_LOWEST_GELU = -0.17  # GELU gives nothing below this
# How far real text reaches, against the sample, in BERT, RoBERTa and MiniLM.
_ROOM_AFTER_A_NORM, _ROOM_AFTER_ATTENTION = 1.25, 2.5


def is_bert(config: Config) -> bool:
    """Say if an encoder has the plain architecture of BERT, which `build_bert` can build."""
    width = config.get("hidden_size")
    return (
        config.get("model_type") in ("bert", "electra", *_COUNT_FROM_PADDING)
        and config.get("embedding_size", width) == width  # a small ELECTRA projects its embeddings
        and config.get("hidden_act") == "gelu"
        and config.get("position_embedding_type") in (None, "absolute")
        and not config.get("is_decoder")
    )


def build_bert(
    graph: Graph, config: Config, weights: Weights, tokenizer: WordPieces, last_layers: int
) -> None:
    """Add a whole encoder to a graph, from the inputs `pieces` and `mask` to the output `states`.

    Args:
        weights: The encoder's own, by their names within it.
        tokenizer: It makes the sample to which rounding to int8 is fitted.
        last_layers: `states` is the mean over so many of the top layers.
    """
    pieces = graph.input("pieces", numpy.int64, "batch", "length")
    mask = graph.input("mask", numpy.int64, "batch", "length")
    shape = graph.op("Shape", mask)
    bias = _attention_bias(graph, mask, shape)
    embeddings = module_weights(weights, "embeddings")
    depths = range(config["num_hidden_layers"])
    whole = (module_weights(weights, f"encoder.layer.{depth}") for depth in depths)
    layers = [without_unread_parts(layer, _head_width(config)) for layer in whole]
    samples = _samples(config, embeddings, layers, tokenizer) if graph.int8 else repeat(None)
    # Shape, each: (batch * length, width)
    states = [_embedded(graph, config, embeddings, pieces)]
    for layer, sample in zip(layers, samples, strict=False):
        states.append(_layer(graph, config, layer, states[-1], shape, bias, sample))
    mean = graph.op("Mean", *states[-last_layers:])
    graph.rename(graph.unflattened(mean, shape), "states")
    graph.output("states")


def _head_width(config: Config) -> int:
    return config["hidden_size"] // config["num_attention_heads"]


def _attention_bias(graph: Graph, mask: str, shape: str) -> str:
    """Return what hides the padding from attention, (batch, 1, length, length)."""
    is_padding = graph.op("Sub", numpy.ones((), numpy.float32), graph.cast(mask, numpy.float32))
    of_keys = graph.op("Mul", graph.op("Unsqueeze", is_padding, [1, 2]), _HIDDEN)
    length = graph.op("Slice", shape, [1], [2])
    return graph.op("Expand", of_keys, graph.op("Concat", length, length, axis=0))


def _by_position(config: Config, embeddings: Weights) -> ndarray:
    """Return what is added to a piece's embedding at each position, (positions, width)."""
    first = config["pad_token_id"] + 1 if config["model_type"] in _COUNT_FROM_PADDING else 0
    by_position = embeddings["position_embeddings.weight"][first:]
    return by_position + embeddings["token_type_embeddings.weight"][0]


def _samples(
    config: Config, embeddings: Weights, layers: Sequence[Weights], tokenizer: WordPieces
) -> Iterable[LayerSample]:
    """Run the encoder on the sample sentences, and give what each layer sees of them."""
    by_piece = embeddings["word_embeddings.weight"]
    by_position = _by_position(config, embeddings)
    sentences = sample_sentences(tokenizer, len(by_piece), len(by_position))
    embedded = [by_piece[pieces] + by_position[: len(pieces)] for pieces in sentences]
    return layer_samples(embedded, embeddings, layers, _head_width(config))


def _embedded(graph: Graph, config: Config, weights: Weights, pieces: str) -> str:
    """Add the embeddings to a graph, and return their value, (batch * length, width)."""
    length = graph.op("Shape", pieces, start=1)
    positions = graph.op("Slice", _by_position(config, weights), [0], length)
    summed = graph.op("Add", graph.look_up(weights["word_embeddings.weight"], pieces), positions)
    normed = graph.norm(summed, weights, "LayerNorm", config["layer_norm_eps"])
    return graph.flattened(normed, config["hidden_size"])


def _layer(
    graph: Graph,
    config: Config,
    weights: Weights,
    states: str,
    shape: str,
    bias: str,
    sample: LayerSample | None,
) -> str:
    """Add one transformer layer to a graph, and return its output, (batch * length, width).

    Args:
        shape: The batch's size and its length.
        bias: What `_attention_bias` gives.
        sample: There is one if the graph is in int8.
    """

    def dense(rows: str, name: str) -> str:
        return graph.linear(rows, weights[f"{name}.weight"], weights[f"{name}.bias"])

    def add_and_norm(name: str, inner: str, outer: str) -> str:
        """Project `inner`, add the residual `outer`, and normalise the sum.

        The runtime's fused SkipLayerNormalization is four times slower than these steps.
        """
        summed = graph.op("Add", dense(inner, f"{name}.dense"), outer)
        return graph.norm(summed, weights, f"{name}.LayerNorm", config["layer_norm_eps"])

    def round_normed(rows: str, typical: ndarray) -> None:
        graph.round_features(rows, fixed_scale(typical, _ROOM_AFTER_A_NORM), typical)

    if sample:
        round_normed(states, sample.states)
        scale = fixed_scale(sample.mixed, _ROOM_AFTER_ATTENTION)
        weights = _with_values_in_steps(weights, scale)
    roles = [dense(states, f"attention.self.{role}") for role in ("query", "key", "value")]
    # Shape, each: (batch, length, width)
    roles = [graph.unflattened(role, shape) for role in roles]
    heads = len(weights["attention.self.value.bias"]) // _head_width(config)
    mixed = graph.op("Attention", *roles, bias, q_num_heads=heads, kv_num_heads=heads)
    mixed = graph.flattened(mixed, heads * _head_width(config))
    if sample:
        graph.round_features(mixed, scale, sample.mixed, is_in_steps=True)
    attended = add_and_norm("attention.output", mixed, states)

    if sample:
        round_normed(attended, sample.attended)
    wide = graph.op("Gelu", dense(attended, "intermediate.dense"))
    if sample:  # each of these features is rarely on, so no sample would show its range
        graph.round_rows(wide, sample.wide, lowest=_LOWEST_GELU)
    return add_and_norm("output", wide, attended)


def _with_values_in_steps(weights: Weights, scale: Scale) -> Weights:
    """Return a layer's weights, changed so that its values count a scale's steps.

    Attention takes a weighted mean of the values, so its output then needs no scaling.
    """
    weight, bias = "attention.self.value.weight", "attention.self.value.bias"
    return {
        **weights,
        weight: weights[weight] / scale.steps[:, None],
        bias: (weights[bias] - scale.middles) / scale.steps,
    }
