"""The folder `sapar/` of a run, which goes into its archive beside the weights and vocabulary."""

import re
from collections.abc import Callable
from pathlib import Path

from sapar_allen.files.outputs import written_whole

FOLDER = "sapar"
WEIGHTS = "weights.th"
ARRAYS = "weights.safetensors"  # in its place, where torch may be absent
PACKED = f"{FOLDER}/packed.json"  # see store/packed.py
START = "start"  # in a fine-tuning run, the archive from which it starts


def encoder_file(serialization_dir: str, model_name: str, name: str) -> Path:
    """Return where a run keeps one of a pretrained encoder's files."""
    encoder = re.sub(r"[^A-Za-z0-9]+", "-", model_name)[-100:].strip("-")
    return Path(serialization_dir, FOLDER, "encoders", encoder, name)


def kept_text(
    serialization_dir: str | None, model_name: str, name: str, make: Callable[[str], str]
) -> str:
    """Return the run's copy of a text about an encoder, and make that copy the first time.

    Args:
        serialization_dir: The run's folder. With none, the text is made and not kept.
        model_name: The pretrained encoder.
        name: The name of the file, such as `pieces.json`.
        make: Takes `model_name`, and gives the text.
    """
    if not serialization_dir:
        return make(model_name)
    path = encoder_file(serialization_dir, model_name, name)
    if not path.exists():
        write_once(path, make(model_name))
    return path.read_text(encoding="utf-8")


def has_weights(folder: Path) -> bool:
    """Say if a folder has a model's whole weights, in torch's format or as safetensors."""
    return (folder / WEIGHTS).is_file() or (folder / ARRAYS).is_file()


def weights_follow(serialization_dir: str | None) -> bool:
    """Say if an archive's weights are about to be loaded, so that no pretrained ones are needed."""
    if not serialization_dir:
        return False
    return has_weights(Path(serialization_dir)) or has_weights(Path(serialization_dir, START))


def write_once(path: Path, text: str) -> None:
    """Write a file whole or not at all, unless it exists already.

    Workers race for it, and a run can be killed.
    """
    if path.exists():
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    with written_whole(path) as unfinished:
        unfinished.write_text(text, encoding="utf-8")
