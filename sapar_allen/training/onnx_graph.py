"""Turn a `transformer_words` embedder's encoder into an int8 ONNX graph."""

import inspect
import tempfile
import warnings
from pathlib import Path
from typing import Any

import torch

from sapar_allen.extras import require


class _Encoder(torch.nn.Module):
    def __init__(self, embedder: Any) -> None:
        super().__init__()
        self.embedder = embedder

    def forward(self, pieces: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        return self.embedder._encode(pieces, mask)


class _RowScaledLinear(torch.nn.Module):
    """The same product, from inputs that each span -1 to 1.

    The runtime rounds a whole batch on one scale, which a few pieces with huge features would set.
    """

    def __init__(self, linear: torch.nn.Linear) -> None:
        super().__init__()
        self.weight, self.bias = linear.weight, linear.bias

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        scale = states.abs().amax(-1, keepdim=True) + 1e-6
        product = (states * scale.reciprocal()) @ self.weight.T * scale
        return product if self.bias is None else product + self.bias


def float_graph(embedder: Any, path: Path) -> None:
    if hasattr(embedder.transformer, "set_attn_implementation"):
        embedder.transformer.set_attn_implementation("eager")
    # With padding in it, so that tracing does not leave the mask out.
    mask = torch.tensor([[1] * 7, [1] * 4 + [0] * 3])
    # The tracing exporter, since the newer one needs a further library.
    traced: Any = (
        {"dynamo": False} if "dynamo" in inspect.signature(torch.onnx.export).parameters else {}
    )
    with warnings.catch_warnings(), torch.no_grad():
        warnings.simplefilter("ignore")
        torch.onnx.export(
            _Encoder(embedder).eval(),
            (mask * 5, mask),
            str(path),
            input_names=["pieces", "mask"],
            output_names=["states"],
            dynamic_axes={name: {0: "batch", 1: "length"} for name in ("pieces", "mask", "states")},
            opset_version=17 if traced else 14,
            **traced,
        )


def int8_graph(embedder: Any, path: Path) -> None:
    """This changes the embedder's layers."""
    require("onnx", extra="onnx")
    quantization = require("onnxruntime.quantization", extra="onnx")
    for module in list(embedder.modules()):
        for name, child in module.named_children():
            if isinstance(child, torch.nn.Linear):
                setattr(module, name, _RowScaledLinear(child))
    with tempfile.TemporaryDirectory() as folder:
        full = Path(folder, "float.onnx")
        float_graph(embedder, full)
        quantization.quantize_dynamic(
            full, path, op_types_to_quantize=["MatMul"], per_channel=True, reduce_range=True
        )
