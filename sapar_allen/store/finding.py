"""From what a user calls a model to something that loads."""

from pathlib import Path
from typing import Any

from sapar_allen.archive.benepar import is_benepar
from sapar_allen.archive.manifest import MANIFEST
from sapar_allen.archive.named import named_models
from sapar_allen.archive.run_files import PACKED, has_weights
from sapar_allen.archive.unpacking import has_member, stored_config
from sapar_allen.errors import ModelNotFoundError
from sapar_allen.store import hub
from sapar_allen.store.cache import cached
from sapar_allen.store.converting import converted


def checked_model_name(name: str) -> str:
    """Return a model's name, or its absolute path, once it is known to name one. Fetch nothing.

    A path that exists wins over a name. But a folder with no model in it does not, since `en` is
    a common folder for text.
    """
    path = Path(name)
    if (path / "model.tar.gz").is_file():
        return str(path.absolute() / "model.tar.gz")
    if path.is_file() or has_weights(path) or (path / MANIFEST).is_file() or is_benepar(path):
        return str(path.absolute())
    if name in named_models() or name.startswith(hub.PREFIX):
        return name
    where = path / "model.tar.gz" if path.is_dir() else path
    names = ", ".join(named_models())
    raise ModelNotFoundError(f"{where}: no such archive. The named models are: {names}")


def stored_path(name: str) -> Path:
    """Return an archive, which may be packed, the folder of an unpacked one, or benepar's files."""
    reference = checked_model_name(name)
    if reference.startswith(hub.PREFIX):
        return hub.shared_archive(reference)
    if reference in named_models():
        return named_models()[reference].file
    return Path(reference)


def path_for_torch(name: str) -> Path:
    """Return what AllenNLP can load: the archive, or a packed one's whole copy in the cache."""
    path = stored_path(name)
    if is_benepar(path):
        return converted(path, "torch")
    if not is_packed(path):
        return path
    from sapar_allen.store.packed import complete

    return cached(path, "torch", complete)


def is_packed(path: Path) -> bool:
    """Say if a path is a packed archive, which holds only the weights that were trained."""
    return not (path.is_dir() or is_benepar(path)) and has_member(path, PACKED)


def model_config(name: str) -> dict[str, Any]:
    """Return a model's config, without loading the model."""
    path = stored_path(name)
    if is_benepar(path):  # it has no config of ours until it is converted
        return {"dataset_reader": {"needs_tokens": True}}
    return stored_config(path)
