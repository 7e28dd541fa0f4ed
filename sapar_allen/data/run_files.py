"""The folder `sapar/` of a run, which goes into its archive beside the weights and vocabulary."""

import os
import re
from pathlib import Path

FOLDER = "sapar"


def encoder_file(serialization_dir: str, model_name: str, name: str) -> Path:
    """Return where a run keeps one of a pretrained encoder's files."""
    encoder = re.sub(r"[^A-Za-z0-9]+", "-", model_name)[-100:].strip("-")
    return Path(serialization_dir, FOLDER, "encoders", encoder, name)


def write_once(path: Path, text: str) -> None:
    """Write a new file whole or not at all: workers race for it, and a run can be killed."""
    if path.exists():
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.{os.getpid()}")
    partial.write_text(text, encoding="utf-8")
    partial.replace(path)
