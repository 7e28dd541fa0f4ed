"""Multiply by a frozen encoder's matrices in 8 bits, while adapters learn around them.

Those products are most of such a training step, and a CPU takes half as long over them in 8 bits.
"""

import logging
import platform
from typing import Any

import torch
from allennlp.training import GradientDescentTrainer, TrainerCallback
from torch import Tensor

from sapar_allen.modules.words.adapters import ADAPTER_GAIN
from sapar_allen.runtime.rounding import LARGEST_INPUT, LARGEST_WEIGHT, ZERO

logger = logging.getLogger(__name__)

_EXACT_FEATURES = 8


class Int8Matrix:
    """Multiplies rows by a weight of the shape (outputs, inputs). Each row has its own scale.

    A transformer has a few features that are always far larger than the rest, and would round them
    away. The first call finds those, and they are multiplied in fp32 (Dettmers et al. 2022).
    """

    def __init__(self, weight: Tensor) -> None:
        self._weight = weight
        self._steps = weight.abs().amax(1).clamp(min=1e-12) / LARGEST_WEIGHT
        self._zeros = torch.zeros(len(weight), dtype=torch.long)
        whole = (weight / self._steps.unsqueeze(1)).round().to(torch.int8).contiguous()
        self._packed = torch.ops.onednn.qlinear_prepack(whole, None)
        self._exact: tuple[Tensor, Tensor] | None = None

    def __call__(self, rows: Tensor) -> Tensor:
        """Return the product of rows, (rows, inputs), and the weight: (rows, outputs)."""
        sizes = rows.abs()
        if self._exact is None:
            largest = sizes.sum(0).topk(min(_EXACT_FEATURES, rows.size(1))).indices
            self._exact = largest, self._weight[:, largest].T.contiguous()
        largest, exact_weight = self._exact
        peaks = sizes.index_fill_(1, largest, 0).amax(1, keepdim=True)
        steps = peaks.clamp(min=1e-30) / LARGEST_INPUT
        shifted = torch.addcmul(rows.new_tensor(ZERO + 0.5), rows, 1 / steps, out=sizes)
        whole = shifted.index_fill_(1, largest, ZERO).to(torch.uint8)
        # oneDNN takes these by position: the weight with its scales and zero points, no bias, and
        # an output in fp32 that is not scaled, shifted or put through any activation.
        weight = (self._packed, self._steps, self._zeros)
        as_floats: Any = (1.0, 0, torch.float32, "none", [], "")
        product = torch.ops.onednn.qlinear_pointwise(whole, 1.0, ZERO, *weight, None, *as_floats)
        return product.mul_(steps).addmm_(rows.index_select(1, largest), exact_weight)


class _Product(torch.autograd.Function):
    """A product with a frozen matrix, whose backward pass is in 8 bits too."""

    @staticmethod
    def forward(context: Any, rows: Tensor, matrix: Int8Matrix, transposed: Int8Matrix) -> Tensor:
        """Multiply by the matrix."""
        context.transposed = transposed
        return matrix(rows)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        """Multiply by its transpose. The matrix itself gets no gradient."""
        return context.transposed(gradient), None, None


def train_in_int8(layer: Any) -> None:
    """Have one of peft's adapted layers multiply by its frozen matrix in 8 bits, in training.

    Its weights stay as they are, and so does validation.
    """
    frozen = layer.base_layer
    in_fp32 = layer.forward
    matrix = Int8Matrix(frozen.weight.detach())
    transposed = Int8Matrix(frozen.weight.detach().T)
    down, up = layer.lora_A["default"], layer.lora_B["default"]

    def forward(states: Tensor) -> Tensor:
        if not layer.training:
            return in_fp32(states)
        rows = states.flatten(0, -2)
        product = _Product.apply(rows, matrix, transposed)
        product.addmm_(ADAPTER_GAIN * down(rows), up.weight.T)
        if frozen.bias is not None:
            product.add_(frozen.bias)
        return product.unflatten(0, states.shape[:-1])

    layer.forward = forward


@TrainerCallback.register("cpu_int8")
class CpuInt8(TrainerCallback):
    """Trains an encoder with adapters in 8 bits, on an x86 CPU. Elsewhere it stays in fp32."""

    def on_start(
        self, trainer: GradientDescentTrainer, is_primary: bool = True, **kwargs: Any
    ) -> None:
        """Switch each adapted layer to 8 bits, if the device suits."""
        is_x86 = platform.machine().lower() in ("x86_64", "amd64")
        if trainer.cuda_device.type != "cpu" or not is_x86:
            return
        if layers := [module for module in trainer.model.modules() if hasattr(module, "lora_A")]:
            logger.info("Training batches multiply by the frozen encoder in 8 bits")
        for layer in layers:
            train_in_int8(layer)
