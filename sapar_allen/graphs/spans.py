"""From one sentence's tables to the scores of some of its spans, and to their function tags."""

import numpy

from sapar_allen.chart.widths import WIDTH_GAIN
from sapar_allen.graphs.builder import Graph, Weights, under


def build_spans(graph: Graph, scorer: Weights, *, attends: bool) -> None:
    """Each table has a row for each fencepost, and `starts` and `ends` choose among the rows."""
    width = len(scorer["hidden.bias"])
    starts, ends = (graph.input(name, numpy.int64, "spans") for name in ("starts", "ends"))

    def table(name: str) -> str:
        return graph.input(name, numpy.float32, "fences", width)

    boundaries = table("boundaries")
    at_end = graph.op("Gather", graph.op("Add", boundaries, scorer["hidden.bias"]), ends)
    # Shape: (spans, hidden)
    hidden = graph.op("Sub", at_end, graph.op("Gather", boundaries, starts))
    if "product.widths" in scorer:
        at_start = graph.op("Gather", table("start_factors"), starts)
        product = graph.op("Mul", at_start, graph.op("Gather", table("end_factors"), ends))
        classes = graph.input("width_classes", numpy.int64, "spans")
        by_width = graph.op("Gather", WIDTH_GAIN * scorer["product.widths"], classes)
        hidden = graph.op("Add", graph.op("Add", hidden, product), by_width)
    if attends:
        weights = _attention(graph, starts, ends)
        graph.output("weights", weights)
        values = graph.input("values", numpy.float32, "matches", width)
        hidden = graph.op("Add", hidden, graph.op("MatMul", weights, values))
    hidden = graph.op("Relu", graph.norm(hidden, scorer, "norm"))
    # A first row of zeros fixes the empty label's score at 0.
    weight = numpy.pad(scorer["output.weight"], ((1, 0), (0, 0)))
    bias = numpy.pad(scorer["output.bias"], (1, 0))
    graph.output("scores", graph.op("Gemm", hidden, weight.T, bias))


def _attention(graph: Graph, starts: str, ends: str) -> str:
    """Eq. 5, where exp(P[end] - P[start]) is a product of two tables. Returns (spans, matches)."""
    at_start, at_end = (
        graph.op("Gather", graph.input(name, numpy.float64, "fences", "matches"), places)
        for name, places in (("start_terms", starts), ("end_terms", ends))
    )
    terms = graph.op("Mul", at_start, at_end)
    kinds = graph.input("categories", numpy.float64, "matches", "kinds")  # one-hot
    # A category with no n-gram in the span gives zeros, and not NaN.
    sums = graph.op("Max", graph.op("MatMul", terms, kinds), numpy.array(1e-300))
    by_match = graph.op("Gemm", sums, kinds, transB=1)
    return graph.cast(graph.op("Div", terms, by_match), numpy.float32)


def build_functions(graph: Graph, tagger: Weights) -> None:
    """`modules/spans/function_tagger.py`, for one sentence's phrases."""
    ends = under(tagger, "ends")
    fenceposts = graph.input("fenceposts", numpy.float32, "fences", ends["weight"].shape[1])
    labels = graph.input("labels", numpy.int64, "phrases")
    hidden = graph.op("Gather", tagger["labels.weight"], labels)
    halves = numpy.split(ends["weight"], 2), numpy.split(ends["bias"], 2)
    for name, weight, bias in zip(("starts", "ends"), *halves, strict=True):
        places = graph.input(name, numpy.int64, "phrases")
        at_place = graph.op("Gather", graph.linear(fenceposts, weight, bias), places)
        hidden = graph.op("Add", hidden, at_place)
    hidden = graph.op("Relu", graph.norm(hidden, tagger, "norm"))
    logits = graph.op("Gemm", hidden, tagger["output.weight"].T, tagger["output.bias"])
    graph.output("logits", logits)
