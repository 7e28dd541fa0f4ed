"""A packed archive, such as a named model, made ready to parse without torch."""

import logging
import shutil
import tempfile
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from sapar_allen.archive.benepar import is_benepar
from sapar_allen.archive.named import named_models
from sapar_allen.archive.runtime import PLAN, Plan, load_description
from sapar_allen.archive.unpacking import has_member
from sapar_allen.store.cache import cached
from sapar_allen.store.converting import converted
from sapar_allen.store.finding import checked_model_name, is_packed, path_for_torch, stored_path
from sapar_allen.store.packed import whole_weights

logger = logging.getLogger(__name__)

_LEAST_AGREEMENT = 0.94  # our own models have from 0.96 to 0.99


def path_for_onnx_runtime(name: str, precision: str | None = None) -> Path:
    """Return what runs without torch if the model can, and otherwise what `path_for_torch` does.

    A packed archive is exported into the cache on its first use.

    Args:
        precision: That of such an export. By default, a named model has one of its own, benepar's
            run in int8, and so does any other whose trees that hardly changes.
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
    precision = precision or (named.precision if named else None)
    if not precision:
        return cached(path, "checked", _export_checked)
    return cached(path, precision, partial(_export, precision=precision))


def _export(folder: Path, precision: str) -> None:
    """Turn a packed archive's folder into an exported one's."""
    from sapar_allen.runtime.assembly import build_graphs

    build_graphs(folder, whole_weights(folder), precision)


def _export_checked(folder: Path) -> None:
    """Export a packed archive's folder in int8 or, if that changes too many trees, in fp32."""
    from sapar_allen.runtime.agreement import agreement
    from sapar_allen.runtime.assembly import build_graphs

    weights = whole_weights(folder)
    if not load_description(Plan, folder).runtime:  # it cannot parse here, to be checked
        build_graphs(folder, weights, "fp32")
        return
    with tempfile.TemporaryDirectory(".unfinished", f"{folder.name}.", folder.parent) as spare:
        exact = shutil.copytree(folder, Path(spare, "fp32"))
        build_graphs(exact, weights, "fp32")
        build_graphs(folder, weights, "int8")
        found = agreement(folder, exact)
        if found < _LEAST_AGREEMENT:
            logger.warning(
                "int8 keeps only %.0f%% of its brackets, so it runs in fp32", 100 * found
            )
            shutil.rmtree(folder)
            exact.rename(folder)
