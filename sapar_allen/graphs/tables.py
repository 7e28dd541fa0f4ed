"""From the encoder's states to the tags, and to the tables of the fast form in docs/model.md."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy
from numpy import ndarray

from sapar_allen.graphs.builder import Graph, Weights, under
from sapar_allen.graphs.factored import factored_layers
from sapar_allen.graphs.parts import Json, embedders_of, input_kind, options_of

_END = 2**62  # of any axis


class _Halves(NamedTuple):
    """The tokens' even and odd features, each (batch, tokens, width).

    They are kept apart, since a fencepost takes one of each, and weaving them together is slow.
    """

    even: str
    odd: str


def build_tables(
    graph: Graph, config: Json, weights: Weights, width: int, categories: Sequence[int] | None
) -> None:
    """`width` is the pretrained encoder's. With span attention, each n-gram has a category."""
    words = _embedded(graph, config, weights, width)
    if options := options_of(config["model"].get("encoder")):
        words = _encoded(graph, options, under(weights, "encoder"), words)
    if tagger := under(weights, "tagger"):
        graph.output("tags", _tags(graph, tagger, words))

    before = graph.op("Slice", words.even, [0], [-1], [1])
    after = graph.op("Slice", words.odd, [1], [_END], [1])
    # Shape: (batch, fences, width)
    fenceposts = graph.op("Concat", before, after, axis=-1)
    graph.output("fenceposts", fenceposts)

    scorer = under(weights, "span_scorer")
    extractor = under(scorer, "extractor")
    hidden = scorer["hidden.weight"]
    attended = 0
    if categories is not None:
        attended = extractor["ngram_embeddings.weight"].shape[1] * len(_deltas(extractor))
    span_width = hidden.shape[1] - attended
    rows = graph.flat(fenceposts, span_width)

    def projected(weight: ndarray, bias: ndarray | None = None) -> str:
        return graph.like(graph.linear(rows, weight, bias), fenceposts)

    graph.output("boundaries", projected(hidden[:, :span_width]))
    if ends := under(scorer, "product.ends"):
        halves = numpy.split(ends["weight"], 2), numpy.split(ends["bias"], 2)
        for name, weight, bias in zip(("start_factors", "end_factors"), *halves, strict=True):
            graph.output(name, projected(weight, bias))
    if categories is not None:
        queries = (
            projected(extractor["query.weight"]) if "query.weight" in extractor else fenceposts
        )
        table = extractor["ngram_embeddings.weight"]
        ngrams = graph.input("ngrams", numpy.int64, "batch", "matches")
        keys = graph.look_up(table * _logit_scale(config, table.shape[1]), ngrams)
        graph.output(
            "logits", graph.op("MatMul", queries, graph.op("Transpose", keys, perm=[0, 2, 1]))
        )
        values = _values(extractor, hidden[:, span_width:], numpy.array(categories))
        graph.output("values", graph.look_up(values, ngrams))


def _embedded(graph: Graph, config: Json, weights: Weights, width: int) -> _Halves:
    parts = []
    for key, options in embedders_of(config).items():
        kind = input_kind(config, key) or ""
        if kind != "pieces":
            ids = graph.input(kind, numpy.int64, "batch", "tokens")
            table = weights[f"text_field_embedder.token_embedder_{key}.weight"]
            parts.append(_halves(graph, graph.op("Gather", table, ids)))
            continue
        lasts = graph.input("last_pieces", numpy.float32, "batch", "tokens", width)
        if options.get("both_ends"):
            firsts = graph.input("first_pieces", numpy.float32, "batch", "tokens", width)
            parts.append(_Halves(lasts, firsts))
        else:
            parts.append(_halves(graph, lasts))
    if len(parts) == 1:
        return parts[0]
    return _Halves(*(graph.op("Concat", *half, axis=-1) for half in zip(*parts, strict=True)))


def _halves(graph: Graph, vectors: str) -> _Halves:
    return _Halves(*(graph.op("Slice", vectors, [first], [_END], [2], [2]) for first in (0, 1)))


def _word_linear(graph: Graph, words: _Halves, weight: ndarray, bias: ndarray | None = None) -> str:
    """Return the shape (batch, tokens, outputs)."""
    rows = graph.flat(graph.op("Concat", *words, axis=-1), weight.shape[1])
    evens_first = numpy.concatenate([weight[:, 0::2], weight[:, 1::2]], axis=1)
    return graph.like(graph.linear(rows, evens_first, bias), words.even)


def _encoded(graph: Graph, options: Json, weights: Weights, words: _Halves) -> _Halves:
    mask = graph.input("mask", numpy.int32, "batch", "tokens")
    content = _word_linear(graph, words, weights["content.weight"])
    return _halves(graph, graph.like(factored_layers(graph, options, weights, content, mask), mask))


def _tags(graph: Graph, weights: Weights, words: _Halves) -> str:
    hidden = _word_linear(graph, words, weights["0.weight"], weights["0.bias"])
    hidden = graph.op("Relu", graph.norm(hidden, weights, "1"))
    logits = graph.op("Add", graph.op("MatMul", hidden, weights["3.weight"].T), weights["3.bias"])
    return graph.op("ArgMax", logits, axis=-1, keepdims=0)


def _logit_scale(config: Json, width: int) -> float:
    options = options_of(config["model"]["span_extractor"])
    if options.get("uniform_weights"):
        return 0.0
    return width**-0.5 if options.get("scale_logits") else 1.0


def _deltas(extractor: Weights) -> ndarray:
    return numpy.exp(extractor.get("log_delta", numpy.zeros(1, numpy.float32)))


def _values(extractor: Weights, weight: ndarray, categories: ndarray) -> ndarray:
    """Return δ W e for each n-gram, W being its category's block of the scorer's first layer."""
    table, deltas = extractor["ngram_embeddings.weight"], _deltas(extractor)
    values = numpy.zeros((len(table), len(weight)), numpy.float32)
    for category, block in enumerate(numpy.split(weight, len(deltas), axis=1)):
        chosen = categories == category
        values[chosen] = deltas[category] * table[chosen] @ block.T
    return values
