"""A packed archive, such as a named model, made ready to parse without torch."""

from functools import partial
from importlib.util import find_spec
from pathlib import Path

from sapar_allen.archive.benepar import is_benepar
from sapar_allen.archive.named import named_models
from sapar_allen.archive.runtime import PLAN
from sapar_allen.archive.unpacking import has_member
from sapar_allen.store.cache import cached
from sapar_allen.store.converting import converted
from sapar_allen.store.finding import checked_model_name, is_packed, path_for_torch, stored_path
from sapar_allen.store.packed import whole_weights


def path_for_onnx_runtime(name: str, precision: str | None = None) -> Path:
    """Return what runs without torch if the model can, and otherwise what `path_for_torch` does.

    A packed archive is exported into the cache on its first use.

    Args:
        precision: That of such an export. By default, a named model has one of its own, benepar's
            run in int8, and any other runs in fp32, which keeps all that it was trained with.
    """
    path = stored_path(name)
    if is_benepar(path) and find_spec("onnxruntime"):
        return converted(path, precision or "int8")
    if is_benepar(path):
        return path_for_torch(name)
    if not is_packed(path):
        return path
    # A classic environment has no runtime. A packed archive of format version 2 has no plan.
    if find_spec("onnxruntime") is None or not has_member(path, PLAN):
        return path_for_torch(name)
    named = named_models().get(checked_model_name(name))
    if not precision:
        precision = named.precision if named else "fp32"
    return cached(path, precision, partial(_export, precision=precision))


def _export(folder: Path, precision: str) -> None:
    """Turn a packed archive's folder into an exported one's."""
    from sapar_allen.runtime.assembly import build_graphs

    build_graphs(folder, whole_weights(folder), precision)
