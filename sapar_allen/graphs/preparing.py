"""A packed archive, such as a named model, made ready to parse without torch."""

from functools import partial
from importlib.util import find_spec
from pathlib import Path

from sapar_allen.archive.cache import cached
from sapar_allen.archive.finding import find_model, is_packed, model_reference, ready_model
from sapar_allen.archive.named import named_models
from sapar_allen.archive.packed import whole_weights
from sapar_allen.archive.tensors import save_arrays


def runnable_model(name: str, precision: str | None = None) -> Path:
    """Like `ready_model`, but a packed archive is exported, if it can be.

    A named model has a precision of its own. Any other keeps all that it was trained with.
    """
    path = find_model(name)
    if not is_packed(path):
        return path
    if find_spec("onnxruntime") is None:  # as in a classic environment
        return ready_model(name)
    named = named_models().get(model_reference(name))
    precision = precision or (named.precision if named else "fp32")
    return cached(path, precision, partial(_export, precision=precision))


def _export(folder: Path, precision: str) -> None:
    from sapar_allen.graphs.exporting import export_folder, needs_torch

    weights = whole_weights(folder)
    if needs_torch(folder):
        save_arrays(weights, folder)
    else:
        export_folder(folder, weights, precision)
