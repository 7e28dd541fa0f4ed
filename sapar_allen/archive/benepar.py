"""Recognise a model of benepar's, as a folder or a zip file."""

from pathlib import Path

BENEPAR_WEIGHTS = "benepar_model.bin"


def is_benepar(path: Path) -> bool:
    """Say if a folder has benepar's weights, or a file is a zip file, which ours never are."""
    if not path.is_file():
        return (path / BENEPAR_WEIGHTS).is_file()
    with path.open("rb") as file:
        return file.read(4) == b"PK\x03\x04"
