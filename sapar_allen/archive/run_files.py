"""The folder `sapar/` of a run, which goes into its archive beside the weights and vocabulary."""

import re
from collections.abc import Callable
from pathlib import Path

from sapar_allen.files.outputs import written_whole

FOLDER = "sapar"
WEIGHTS = "weights.th"
ARRAYS = "weights.safetensors"  # in its place, where torch may be absent
PACKED = f"{FOLDER}/packed.json"  # see packed.py
START = "start"  # in a fine-tuning run, the archive from which it starts


def encoder_file(serialization_dir: str, model_name: str, name: str) -> Path:
    """Return where a run keeps one of a pretrained encoder's files."""
    encoder = re.sub(r"[^A-Za-z0-9]+", "-", model_name)[-100:].strip("-")
    return Path(serialization_dir, FOLDER, "encoders", encoder, name)


def kept_text(
    serialization_dir: str | None, model_name: str, name: str, make: Callable[[str], str]
) -> str:
    """Return the run's copy of a text about an encoder, making it from the name the first time."""
    if not serialization_dir:
        return make(model_name)
    path = encoder_file(serialization_dir, model_name, name)
    if not path.exists():
        write_once(path, make(model_name))
    return path.read_text(encoding="utf-8")


def has_weights(folder: Path) -> bool:
    return (folder / WEIGHTS).is_file() or (folder / ARRAYS).is_file()


def weights_follow(serialization_dir: str | None) -> bool:
    """Say if an archive's weights are about to be loaded, so that no pretrained ones are needed."""
    folders = [Path(serialization_dir, name) for name in ("", START)] if serialization_dir else []
    return any(map(has_weights, folders))


def write_once(path: Path, text: str) -> None:
    """Write a new file whole or not at all: workers race for it, and a run can be killed."""
    if path.exists():
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    with written_whole(path) as unfinished:
        unfinished.write_text(text, encoding="utf-8")
