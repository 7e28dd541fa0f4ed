"""Unpack an archive safely. AllenNLP would trust its member names and its config."""

import gzip
import json
import shutil
import sys
import tarfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path, PureWindowsPath
from typing import Any

from sapar_allen.archive.format import check_version
from sapar_allen.archive.manifest import MANIFEST, check_manifest
from sapar_allen.archive.run_files import FOLDER, PACKED, WEIGHTS, has_weights
from sapar_allen.errors import ArchiveError
from sapar_allen.process import importing_advice

MAX_BYTES = 20 * 10**9  # unpacked. A parser over XLM-R XL, the largest in use, takes 14 GB
MAX_MEMBERS = 10_000
MAX_CONFIG_BYTES = 10**7
_MOST_PADDING = 2**20  # bytes after the last member
# The endings of a config's keys whose values are mere text, even if they look like a module's name.
_PLAIN_KEYS = ("_file", "_path", "directory", "model_name", "evalb_rules", "namespace")


@contextmanager
def opened(path: str | Path) -> Iterator[tarfile.TarFile]:
    """Open an archive for reading. Damage that is met within the block is an `ArchiveError`."""
    try:
        with tarfile.open(path, "r:gz") as archive:
            yield archive
    except (tarfile.TarError, EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise ArchiveError(f"{path} is cut short, damaged or no model archive: {error}") from None


def members_of(archive: tarfile.TarFile) -> Iterator[tarfile.TarInfo]:
    """Yield an archive's members, and refuse one that has too many or is too large.

    A header states its member's size, so the limits are met before anything is unpacked.
    """
    total = 0
    for count, member in enumerate(archive, start=1):
        total += member.size
        is_huge_config = name_of(member) == "config.json" and member.size > MAX_CONFIG_BYTES
        if total > MAX_BYTES or count > MAX_MEMBERS or is_huge_config:
            raise ArchiveError(
                f"{archive.name!s}: refused, because a model can have {MAX_MEMBERS:,} files, "
                f"{MAX_BYTES // 10**9} GB in all, and a config of {MAX_CONFIG_BYTES // 10**6} MB"
            )
        yield member


def name_of(member: tarfile.TarInfo) -> str:
    """Return a member's name in one spelling: `./sapar/x` and `sapar\\x` are both `sapar/x`."""
    return PureWindowsPath(member.name).as_posix()


def has_member(path: Path, name: str) -> bool:
    """Say if a folder or an archive has a file that marks it as packed or exported.

    An archive that has `weights.th` is neither, so the search ends at that member.
    """
    if path.is_dir():
        return (path / name).is_file()
    with opened(path) as archive:
        names = map(name_of, members_of(archive))
        first_found = next((found for found in names if found in (name, WEIGHTS)), None)
        return first_found == name


def stored_config(path: Path) -> dict[str, Any]:
    """Return the config of an archive or its folder, with nothing unpacked.

    It is empty if it cannot be read. Loading the model will say why.
    """
    with suppress(OSError, ValueError):
        if path.is_dir():
            return dict(json.loads((path / "config.json").read_bytes()))
        with opened(path) as archive:
            for member in members_of(archive):
                if name_of(member) == "config.json" and member.isfile():
                    return dict(json.load(archive.extractfile(member)))  # type: ignore[arg-type]
    return {}


def leaves_folder(member: tarfile.TarInfo) -> bool:
    """Say if a member's name is absolute or has `..`, and so could lead out of the folder."""
    name = PureWindowsPath(member.name)  # takes both kinds of slash, and drives
    return bool(name.anchor) or ".." in name.parts


def unpack(path: str | Path, folder: Path) -> None:
    """Copy an archive, or the folder of an unpacked one, into `folder`, and check it.

    The copy may then be changed, so it keeps no manifest.
    """
    if Path(path).is_dir():
        shutil.copytree(path, folder, dirs_exist_ok=True)
    else:
        _extract(path, folder)
    (folder / FOLDER).mkdir(exist_ok=True)  # marks it as ours, so that its weights are checked
    check_unpacked(folder, path)
    (folder / MANIFEST).unlink(missing_ok=True)


def check_unpacked(folder: Path, name: str | Path) -> None:
    """Raise an `ArchiveError` unless a folder holds a whole model that is safe to load.

    Args:
        name: What messages call the model.
    """
    check_all_but_weights(folder, name)
    if not (has_weights(folder) or (folder / PACKED).is_file()):
        raise ArchiveError(f"{name} is no model archive: it has no {WEIGHTS}")


def check_all_but_weights(folder: Path, name: str | Path) -> None:
    """Check a folder's format version, config and manifest, but do not ask for weights.

    AllenNLP can load a run's folder, with weights from elsewhere.
    """
    check_version(folder)  # before a later release's layout can confuse anything
    try:
        config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    except (FileNotFoundError, json.JSONDecodeError, UnicodeError):
        raise ArchiveError(f"{name} is no model archive: it has no config.json in JSON") from None
    _refuse_calls(config, name)
    if not (folder / FOLDER).is_dir():
        raise ArchiveError(f"{name} is no model archive: it has no folder {FOLDER}")
    check_manifest(folder, name)


def _extract(path: str | Path, folder: Path) -> None:
    """Extract an archive that has only plain files and folders, all within `folder`."""

    def plain_member(member: tarfile.TarInfo, target: str) -> tarfile.TarInfo | None:
        """Return a member as it is to be extracted, or refuse the archive.

        The `data` filter alone would allow a link within the folder, and an absolute path.
        """
        if leaves_folder(member) or not (member.isfile() or member.isdir()):
            raise ArchiveError(
                f"{path}: refused, because its member {member.name!r} is a link, "
                "a device, or a path outside the archive"
            )
        return tarfile.data_filter(member.replace(name=name_of(member)), target)

    with opened(path) as archive:
        archive.extractall(folder, members_of(archive), filter=plain_member)
        # gzip checks its sum at the very end.
        if len(archive.fileobj.read(_MOST_PADDING)) == _MOST_PADDING:
            raise ArchiveError(f"{path}: refused, because it goes on past its last member")


def _refuse_calls(value: Any, path: str | Path, key: str = "") -> None:
    """Raise an `ArchiveError` if any part of a config would make loading run foreign code.

    AllenNLP would call any function that a `type`, or a string in a part's place, names.

    Args:
        value: The config, or something within it.
        path: What messages call the model.
        key: The key under which `value` stands. It is empty for the whole config.
    """
    if key == "trust_remote_code" and value:
        raise ArchiveError(f"{path}: refused, because its config sets trust_remote_code")
    if isinstance(value, dict):
        for name, inner in value.items():
            if key or not name.endswith(("trainer", "_data_path")):  # loading builds neither
                _refuse_calls(inner, path, name)
    elif isinstance(value, list):
        for inner in value:
            _refuse_calls(inner, path, key)
    elif isinstance(value, str) and "." in value and not _is_component(value):
        package = value.partition(".")[0]
        importable = package in sys.modules or (package.isidentifier() and find_spec(package))
        if key == "type" or (importable and not key.endswith(_PLAIN_KEYS)):
            raise ArchiveError(
                f"{path}: refused, because its config would import and call {value!r}. "
                f"If that is a class of yours, import it first, {importing_advice()}"
            )


def _is_component(dotted_name: str) -> bool:
    """Say if a dotted name is registered, or names a class that a config may build.

    Only a class that is imported already counts, and with it AllenNLP and torch.
    """
    common, torch = sys.modules.get("allennlp.common"), sys.modules.get("torch")
    if common is None or torch is None:
        return False
    if any(dotted_name in names for names in common.Registrable._registry.values()):
        return True
    module, _, name = dotted_name.rpartition(".")
    found = getattr(sys.modules.get(module), name, None)
    return isinstance(found, type) and issubclass(found, (common.FromParams, torch.nn.Module))
