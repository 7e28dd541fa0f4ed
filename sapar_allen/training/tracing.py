"""The graph of a pretrained encoder outside BERT's family, from a trace of its torch code."""

import inspect
import tempfile
import warnings
from pathlib import Path
from typing import Any

import torch

from sapar_allen.errors import ArchiveError
from sapar_allen.extras import require
from sapar_allen.parsing.onnx.session import Session

_TOLERANCE = 0.005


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


def trace_encoder(embedder: Any, path: Path, *, int8: bool) -> None:
    """This changes the embedder's layers."""
    require("onnx", extra="onnx")
    path.parent.mkdir(parents=True, exist_ok=True)
    if int8:
        for module in list(embedder.modules()):
            for name, child in module.named_children():
                if isinstance(child, torch.nn.Linear):
                    setattr(module, name, _RowScaledLinear(child))
    with tempfile.TemporaryDirectory() as folder:
        full = Path(folder, "float.onnx") if int8 else path
        try:
            float_graph(embedder, full)
            error = _largest_error(embedder, full)
        except Exception as failure:  # tracing fails in many ways
            raise _untraceable(embedder, str(failure).partition("\n")[0]) from failure
        if not error < _TOLERANCE:
            raise _untraceable(embedder, f"its graph's states are off by {error:.2g}")
        if int8:
            require("onnxruntime.quantization", extra="onnx").quantize_dynamic(
                full, path, op_types_to_quantize=["MatMul"], per_channel=True, reduce_range=True
            )


@torch.no_grad()
def _largest_error(embedder: Any, path: Path) -> float:
    """A trace keeps the branches that it took. So try shapes other than the traced one."""
    session, errors = Session(path), []
    for length in (5, 23, min(embedder.window, 300)):
        mask = torch.arange(length) < torch.tensor([[length], [length // 2], [3]])
        pieces = (5 + torch.arange(length) % 11) * mask
        found = session({"pieces": pieces.numpy(), "mask": mask.long().numpy()})["states"]
        errors.append((embedder._encode(pieces, mask) - torch.from_numpy(found))[mask].abs().max())
    return float(torch.stack(errors).max())


def _untraceable(embedder: Any, reason: str) -> ArchiveError:
    kind = embedder.transformer.config.model_type
    return ArchiveError(f"the encoder, a `{kind}`, cannot be exported: {reason}")
