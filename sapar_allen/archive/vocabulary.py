"""Read AllenNLP's vocabulary files without AllenNLP."""

from pathlib import Path

from sapar_allen.errors import ArchiveError

PADDING, UNKNOWN = "@@PADDING@@", "@@UNKNOWN@@"
LABELS = "span_labels"  # a unary chain is one entry, its labels parted by spaces
TAGS = "pos_tags"
PHRASES = "phrase_labels"  # single labels
FUNCTIONS = "function_tags"  # if the reader keeps those


def entries(folder: Path, namespace: str, *, needed: bool = False) -> list[str]:
    """Return a namespace's entries by id, with the padding that its file leaves out, if any.

    Args:
        folder: A run or an unpacked archive.
        needed: Whether a missing file is an `ArchiveError`. Otherwise it counts as an empty one.
    """
    file = folder / "vocabulary" / f"{namespace}.txt"
    if needed and not file.exists():
        raise ArchiveError(f"the model is damaged: it has no vocabulary/{file.name}")
    lines = file.read_bytes().decode("utf-8").split("\n")[:-1] if file.exists() else []
    found = [line.replace("@@NEWLINE@@", "\n") for line in lines]
    has_padding = not namespace.endswith(("tags", "labels"))
    return [PADDING, *found] if has_padding else found
