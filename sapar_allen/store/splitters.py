"""A model's learned splitter, which finds its words and sentences without loading the model."""

import tempfile
from pathlib import Path

from sapar_allen.archive.benepar import is_benepar
from sapar_allen.archive.unpacking import members_of, name_of, opened, unpack
from sapar_allen.features.splitting.splitter import FILE, Splitter, kept_splitter
from sapar_allen.store.finding import is_packed, stored_path
from sapar_allen.store.preparing import path_for_onnx_runtime


def stored_splitter(model: str) -> Splitter | None:
    """Return the splitter of the model with this name or path, or None if it has none."""
    path = stored_path(model)
    if is_benepar(path):
        return None
    if is_packed(path):  # its tokenizer is complete only in the cache
        path = path_for_onnx_runtime(model)
    if path.is_dir():
        return kept_splitter(path)
    with opened(path) as archive:
        if not any(name_of(member).endswith(f"/{FILE}") for member in members_of(archive)):
            return None
    with tempfile.TemporaryDirectory() as folder:
        unpack(path, Path(folder))
        return kept_splitter(Path(folder))
