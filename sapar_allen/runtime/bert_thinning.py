"""Leave out of a BERT layer the heads and units that nothing reads, as in a thinned encoder."""

import numpy
from numpy import ndarray

from sapar_allen.runtime.graph_builder import Weights

_ROLES = ("attention.self.query", "attention.self.key", "attention.self.value")


def without_unread_parts(layer: Weights, head_width: int) -> Weights:
    """Return a layer's weights, less each head and feed-forward unit whose outputs weigh zero."""
    layer = _narrowed(layer, _ROLES, "attention.output.dense", head_width)
    return _narrowed(layer, ("intermediate.dense",), "output.dense", 1)


def _narrowed(layer: Weights, makers: tuple[str, ...], reader: str, width: int) -> Weights:
    """Drop the outputs of the linear layers `makers` that `reader` ignores, `width` at a time."""
    matrix = layer[f"{reader}.weight"]
    is_read = matrix.any(axis=0).reshape(-1, width).any(axis=1).repeat(width)
    if is_read.all() or not is_read.any():  # a graph cannot have a matrix with no rows
        return layer
    narrow: dict[str, ndarray] = {f"{reader}.weight": numpy.ascontiguousarray(matrix[:, is_read])}
    for maker in makers:
        for name in (f"{maker}.weight", f"{maker}.bias"):
            narrow[name] = layer[name][is_read]
    return {**layer, **narrow}
