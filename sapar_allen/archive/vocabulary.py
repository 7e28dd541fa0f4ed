"""Read AllenNLP's vocabulary files without AllenNLP."""

from pathlib import Path

PADDING, UNKNOWN = "@@PADDING@@", "@@UNKNOWN@@"
LABELS = "span_labels"  # a unary chain is one entry, its labels parted by spaces
TAGS = "pos_tags"
PHRASES = "phrase_labels"  # single labels, and
FUNCTIONS = "function_tags"  # their function tags, if the reader keeps those


def entries(folder: Path, namespace: str) -> list[str]:
    """Return a namespace's entries by id. The file leaves out the padding, if there is any."""
    file = folder / "vocabulary" / f"{namespace}.txt"
    lines = file.read_bytes().decode("utf-8").split("\n")[:-1] if file.exists() else []
    found = [line.replace("@@NEWLINE@@", "\n") for line in lines]
    return found if namespace.endswith(("tags", "labels")) else [PADDING, *found]
