"""Trace a piece of a torch model into an outline, and hold the finished graph against it."""

import warnings
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy
import torch
from torch import Tensor, nn

from sapar_allen.errors import ArchiveError
from sapar_allen.runtime.graph_builder import OPSET
from sapar_allen.runtime.session import Session

Tensors = dict[str, Tensor]

# How far an output may stray, as a share of its size. Rounding to int8 costs a few hundredths.
_TOLERANCES = {"fp32": 0.001, "int8": 0.25}


class Stage(NamedTuple):
    """A piece of a model that becomes one graph, as a function between tensors by name."""

    title: str  # for messages
    run: Callable[[Tensors], Tensors]
    examples: list[Tensors]  # of its inputs. The first is traced, and all are checked


class _Traced(nn.Module):
    """A stage as the module that torch's exporter needs, with its tensors in order."""

    def __init__(self, model: nn.Module, stage: Stage) -> None:
        super().__init__()
        self.model = model  # so each weight's name begins with `model.`
        self._stage = stage

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        """Run the stage on inputs that come in the order of its first example's."""
        named = dict(zip(self._stage.examples[0], inputs, strict=True))
        return tuple(self._stage.run(named).values())


@torch.no_grad()
def write_outline(model: nn.Module, stage: Stage, path: Path) -> None:
    """Trace a stage on its first example, and write the graph without its weights.

    The model's weights become inputs of the graph, under their own names.
    """
    inputs = stage.examples[0]
    outputs = stage.run(inputs)
    path.parent.mkdir(exist_ok=True)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of branches, which `check_graph` will try
            torch.onnx.export(
                _Traced(model, stage).eval(),
                tuple(inputs.values()),
                str(path),
                export_params=False,
                do_constant_folding=False,
                input_names=list(inputs),
                output_names=list(outputs),
                dynamic_axes={
                    name: {axis: f"{name}_{axis}" for axis in range(tensor.dim())}
                    for name, tensor in (inputs | outputs).items()
                },
                opset_version=OPSET,
                dynamo=False,  # the newer exporter needs a further library
            )
    except Exception as error:  # tracing fails in many ways
        raise _refusal(stage, error) from error


@torch.no_grad()
def check_graph(path: Path, stage: Stage, precision: str) -> None:
    """Raise an `ArchiveError` unless a built graph gives nearly what its stage does in torch.

    A trace keeps the branches that it took, so every output is compared, on every example.
    """
    for inputs in stage.examples:
        try:
            found = Session(path)({name: tensor.numpy() for name, tensor in inputs.items()})
        except Exception as error:  # the runtime's errors share no other base
            raise _refusal(stage, error) from error
        for name, tensor in stage.run(inputs).items():
            # Some tables hold exponentials, which are compared by their logarithms.
            ours, theirs = numpy.arcsinh(found[name]), numpy.arcsinh(tensor.numpy())
            if "pieces" in inputs:  # the states of padding mean nothing
                is_real = inputs["mask"].bool().numpy()
                ours, theirs = ours[is_real], theirs[is_real]
            gap = numpy.linalg.norm(ours - theirs) / (numpy.linalg.norm(theirs) + 1e-6)
            if not gap <= _TOLERANCES[precision]:  # so NaN fails too
                raise _refusal(stage, f"its {name} differ from the model's by {gap:.1%}")


def _refusal(stage: Stage, reason: object) -> ArchiveError:
    """Return the error which says that a stage cannot be exported, with a reason's first line."""
    first_line = str(reason).strip().partition("\n")[0]
    return ArchiveError(f"{stage.title} cannot be exported: {first_line}")
