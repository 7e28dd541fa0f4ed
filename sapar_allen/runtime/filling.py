"""Fill an outline, which is a traced graph without its weights, and round it to 8 bits."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy
from numpy import ndarray

from sapar_allen.archive.runtime import WEIGHT_PREFIX
from sapar_allen.errors import ArchiveError
from sapar_allen.extras import require
from sapar_allen.runtime.graph_builder import OPSET, Graph, Weights

if TYPE_CHECKING:
    from onnx import NodeProto

_NARROWEST_ROUNDED = 256  # inputs of a matrix. Below this, rounding costs the time that it saves
_FEWEST_HALVED = 1000  # rows of a table


def fill(graph: Graph, outline_file: Path, weights: Weights) -> None:
    """Copy an outline into a graph, with the weights in the place of the inputs that name them.

    Whatever depends on the weights alone is worked out here, once.
    """
    onnx = require("onnx")
    evaluator = require("onnx.reference").ReferenceEvaluator
    outline = onnx.load_from_string(outline_file.read_bytes()).graph
    known = {table.name: onnx.numpy_helper.to_array(table) for table in outline.initializer}
    for value in outline.input:
        if not value.name.startswith(WEIGHT_PREFIX):
            graph.copy_input(value)
        elif (name := value.name.removeprefix(WEIGHT_PREFIX)) in weights:
            known[value.name] = weights[name]
        else:
            raise ArchiveError(f"the model is damaged: it has no weight {name}")
    written: set[str] = set()
    for node in outline.node:
        constants = {name: known[name] for name in node.input if name in known}
        has_only_constants = constants.keys() >= set(node.input) - {""}
        if has_only_constants:
            results = evaluator(node, opsets={"": OPSET}).run(None, constants)
            known.update(zip(node.output, map(numpy.asarray, results), strict=True))
        elif graph.int8 and (result := _in_fewer_bits(graph, node, constants)):
            graph.rename(result, node.output[0])
        else:
            for name in sorted(constants.keys() - written):
                written.add(graph.constant(constants[name], name))
            graph.copy_node(node)
    for value in outline.output:
        graph.output(value.name)


def _in_fewer_bits(graph: Graph, node: "NodeProto", constants: dict[str, ndarray]) -> str | None:
    """Add a node to a graph in fewer bits, and return its value, or None if it is to stay.

    That is done for a product with a wide matrix, and for a look-up in a long table.
    """
    # Each of the first three inputs, if the node has it and it is a constant, or else None.
    first, second, third, *_ = [constants.get(name) for name in node.input] + [None, None]
    settings = {setting.name: setting.i or setting.f for setting in node.attribute}
    if node.op_type == "Gather" and first is not None and not settings.get("axis"):
        is_long = first.dtype == numpy.float32 and len(first) >= _FEWEST_HALVED
        return graph.look_up(first, node.input[1]) if is_long else None
    if second is None or second.ndim != 2:
        return None
    rows = node.input[0]
    if node.op_type == "MatMul" and len(second) >= _NARROWEST_ROUNDED:
        product = graph.linear(graph.flattened(rows, len(second)), second.T)
        return graph.unflattened(product, graph.op("Shape", rows, end=-1))
    is_linear_layer = node.op_type == "Gemm" and settings == {"alpha": 1, "beta": 1, "transB": 1}
    if is_linear_layer and third is not None and second.shape[1] >= _NARROWEST_ROUNDED:
        return graph.linear(rows, second, third)
    return None
