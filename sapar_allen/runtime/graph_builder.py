"""An ONNX graph, built a node at a time. A value is known by its name."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

import numpy
from numpy import ndarray

from sapar_allen.extras import require
from sapar_allen.runtime.rounding import ZERO, Scale, rounded_table, rounded_weight

if TYPE_CHECKING:
    from onnx import NodeProto, TensorProto, ValueInfoProto

Weights = Mapping[str, ndarray]

OPSET = 18
_OPSET_WITH_ATTENTION = 23
# ONNX Runtime 1.23 has no standard QuantizeLinear for the opset with Attention, but has its own.
_FUSED = ("Gelu", "MatMulIntegerToFloat", "QuantizeLinear")
_SMALL = 1024  # bytes. A larger constant goes into a file that the runtime maps into memory
_PAGE = 4096
_FEWEST_IN_8_BITS = 100_000  # rows of a table. Only a vocabulary of many languages has so many
_STEPS_BELOW_ZERO = 16  # of 255, for rows that hardly go there


class _Rounded(NamedTuple):
    """Rows in 8 bits, and what those stand for."""

    whole: str  # the value that holds the whole numbers
    zero: ndarray  # the whole number that stands for no steps
    scale: Scale
    mean: ndarray  # of each feature, as far as it is known
    row_steps: str | None = None  # a further factor for each row


def module_weights(weights: Weights, module: str) -> dict[str, ndarray]:
    """Return one module's weights, by their names within it."""
    prefix = f"{module}."
    return {name.removeprefix(prefix): weights[name] for name in weights if name.startswith(prefix)}


@contextmanager
def graph_file(path: Path, *, int8: bool) -> Iterator["Graph"]:
    """Yield an empty graph to build, and then write it to `path`, with its weights beside it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.with_suffix(".data").open("wb") as data:
        graph = Graph(data, int8=int8)
        yield graph
    path.write_bytes(graph.serialised())


class Graph:
    """An ONNX graph that is being built. Methods add nodes, and return their values' names.

    Args:
        data: The open file into which large constants are written.
        int8: Whether matrices are rounded to 8 bits, and tables to 16 or 8.
    """

    def __init__(self, data: BinaryIO, *, int8: bool) -> None:
        self.int8 = int8
        self._onnx = require("onnx")
        self._data = data
        self._nodes: list[NodeProto] = []
        self._inputs: list[ValueInfoProto] = []
        self._outputs: list[ValueInfoProto] = []
        self._constants: list[TensorProto] = []
        self._flattened: dict[str, str] = {}
        self._rounded: dict[str, _Rounded] = {}

    def input(self, name: str, dtype: type, *shape: str | int) -> str:
        """Declare an input, and return its name. An axis that has a name may have any size."""
        self._inputs.append(
            self._onnx.helper.make_tensor_value_info(name, self._type(dtype), shape)
        )
        return name

    def copy_input(self, description: "ValueInfoProto") -> None:
        """Declare an input just as another graph describes it."""
        self._inputs.append(description)

    def copy_node(self, node: "NodeProto") -> None:
        """Add a finished node as it is, such as one from another graph."""
        self._nodes.append(node)

    def rename(self, value: str, name: str) -> None:
        """Make a value known by a further name, such as that of an output."""
        self.copy_node(self._onnx.helper.make_node("Identity", [value], [name]))

    def output(self, name: str) -> None:
        """Declare the value with this name to be one of the graph's outputs."""
        self._outputs.append(self._onnx.ValueInfoProto(name=name))

    def op(self, kind: str, *inputs: str | ndarray | list[int], **attributes: Any) -> str:
        """Add a node of the operator `kind`, and return the name of its one output.

        An input is a value, a constant, or "" for an optional one that is left out.
        """
        given = (numpy.array(one, numpy.int64) if isinstance(one, list) else one for one in inputs)
        names = [one if isinstance(one, str) else self.constant(one) for one in given]
        name = f"{kind}{len(self._nodes)}"
        domain = "com.microsoft" if kind in _FUSED else ""
        node = self._onnx.helper.make_node(kind, names, [name], name, domain=domain, **attributes)
        self._nodes.append(node)
        return name

    def cast(self, value: str, dtype: type) -> str:
        """Return a value converted to one of numpy's types."""
        return self.op("Cast", value, to=self._type(dtype))

    def look_up(self, table: ndarray, ids: str) -> str:
        """Return a table's rows at some ids.

        An int8 model keeps a table in half precision or, if it is very long, in 8 bits.
        """
        if not self.int8:
            return self.op("Gather", table, ids)
        if len(table) < _FEWEST_IN_8_BITS:
            return self.cast(self.op("Gather", table.astype(numpy.float16), ids), numpy.float32)
        whole, steps = rounded_table(table)
        rows = self.cast(self.op("Gather", whole, ids), numpy.float32)
        return self.op("Mul", rows, self.op("Gather", steps, ids))

    def flattened(self, value: str, width: int) -> str:
        """Return a value in the shape (rows, width).

        A value that is flattened twice gets the same name, and so is rounded only once.
        """
        if value not in self._flattened:
            self._flattened[value] = self.op("Reshape", value, [-1, width])
        return self._flattened[value]

    def unflattened(self, rows: str, first_axes: str) -> str:
        """Undo `flattened`. `first_axes` is a value with the sizes of all axes but the last."""
        return self.op("Reshape", rows, self.op("Concat", first_axes, [-1], axis=0))

    def norm(self, value: str, weights: Weights, name: str, epsilon: float = 1e-5) -> str:
        """Return a value's layer normalisation, with the weights of the module `name`."""
        gain, shift = weights[f"{name}.weight"], weights[f"{name}.bias"]
        return self.op("LayerNormalization", value, gain, shift, epsilon=epsilon)

    def linear(self, rows: str, weight: ndarray, bias: ndarray | None = None) -> str:
        """Multiply (rows, inputs) by a weight of torch's shape, (outputs, inputs).

        In int8, rows that have not been rounded yet each get a scale of their own. On the usual
        scale, which a whole batch shares, a sentence's tree would depend on its neighbours.
        """
        if bias is None:
            bias = numpy.zeros(len(weight), numpy.float32)
        if not self.int8:
            return self.op("Gemm", rows, weight.T, bias)
        if rows not in self._rounded:
            self.round_rows(rows)
        given = self._rounded[rows]
        whole, steps = rounded_weight(weight * given.scale.steps)
        # The bias takes back the error that the rounded weights make on the mean input.
        in_steps = (given.mean - given.scale.middles) / given.scale.steps
        bias = bias + (weight * given.mean).sum(axis=1) - steps * (whole * in_steps).sum(axis=1)
        factors = (given.whole, whole.T, _float(1), _float(steps), given.zero)
        if given.row_steps is None:
            return self.op("MatMulIntegerToFloat", *factors, "", _float(bias))
        product = self.op("Mul", self.op("MatMulIntegerToFloat", *factors), given.row_steps)
        return self.op("Add", product, _float(bias)) if bias.any() else product

    def round_features(
        self, rows: str, scale: Scale, sample: ndarray, *, is_in_steps: bool = False
    ) -> None:
        """Round rows to 8 bits for `linear`, on a fixed scale for each feature.

        This is the fastest way, since the scale is fitted once.

        Args:
            sample: Typical rows, by whose mean `linear` corrects its bias.
            is_in_steps: Whether the rows already count the scale's steps from its middles.
        """
        zero = numpy.array(ZERO, numpy.uint8)
        in_steps = rows
        if not is_in_steps:
            centred = self.op("Sub", rows, _float(scale.middles))
            in_steps = self.op("Mul", centred, _float(1 / scale.steps))
        whole = self.op("QuantizeLinear", in_steps, _float(1), zero)
        self._rounded[rows] = _Rounded(whole, zero, scale, sample.mean(axis=0))

    def round_rows(self, rows: str, sample: ndarray | None = None, lowest: float = 0) -> None:
        """Round rows to 8 bits for `linear`, each on a scale of its own.

        Args:
            sample: Typical rows, by whose mean `linear` corrects its bias.
            lowest: A known lower bound, a little below 0. With 0, rows may reach as far below as
                above.
        """
        zero = numpy.array(_STEPS_BELOW_ZERO if lowest else ZERO, numpy.uint8)
        sizes = rows if lowest else self.op("Abs", rows)
        peaks = self.op("ReduceMax", sizes, [1])
        steps = self.op("Div", peaks, _float(255 - zero))
        least_step = -lowest / _STEPS_BELOW_ZERO or 1e-8  # it reaches `lowest`, and is never 0
        steps = self.op("Max", steps, _float(least_step))
        flat = self.op("Reshape", steps, [-1])
        zeros = self.op("Expand", zero, self.op("Shape", flat))
        whole = self.op("QuantizeLinear", rows, flat, zeros, axis=0)
        mean = _float(0) if sample is None else sample.mean(axis=0)
        self._rounded[rows] = _Rounded(whole, zero, Scale(_float(0), _float(1)), mean, steps)

    def serialised(self) -> bytes:
        """Return the bytes of the `.onnx` file, which refers to the file of large constants."""
        helper = self._onnx.helper
        graph = helper.make_graph(
            self._nodes, "sapar", self._inputs, self._outputs, self._constants
        )
        has_attention = any(node.op_type == "Attention" for node in self._nodes)
        versions = {"": _OPSET_WITH_ATTENTION if has_attention else OPSET, "com.microsoft": 1}
        opsets = [helper.make_opsetid(*opset) for opset in versions.items()]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString()

    def constant(self, array: ndarray, name: str = "") -> str:
        """Add an array as a constant, and return its name. A large one goes into the data file."""
        name = name or f"constant{len(self._constants)}"
        if array.nbytes < _SMALL:
            self._constants.append(self._onnx.numpy_helper.from_array(array, name))
            return name
        self._data.write(bytes(-self._data.tell() % _PAGE))  # so that it starts on a new page
        place = {"location": Path(self._data.name).name, "offset": self._data.tell()}
        tensor = self._onnx.TensorProto(name=name, dims=array.shape)
        tensor.data_type = self._type(array.dtype)
        tensor.data_location = tensor.EXTERNAL
        for key, value in (place | {"length": array.nbytes}).items():
            tensor.external_data.add(key=key, value=str(value))
        self._data.write(numpy.ascontiguousarray(array).data)
        self._constants.append(tensor)
        return name

    def _type(self, dtype: type | numpy.dtype) -> int:
        """Return ONNX's number for one of numpy's types."""
        return self._onnx.helper.np_dtype_to_tensor_dtype(numpy.dtype(dtype))


def _float(value: float | ndarray) -> ndarray:
    return numpy.array(value, numpy.float32)
