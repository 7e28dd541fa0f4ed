"""Read AllenNLP's vocabulary files without AllenNLP."""

from pathlib import Path

from sapar_allen.errors import ArchiveError

PADDING, UNKNOWN = "@@PADDING@@", "@@UNKNOWN@@"
LABELS = "span_labels"  # a unary chain is one entry, its labels parted by spaces
TAGS = "pos_tags"
PHRASES = "phrase_labels"  # single labels
FUNCTIONS = "function_tags"  # if the reader keeps those


def entries(folder: Path, namespace: str, *, needed: bool = False) -> list[str]:
    """Return a namespace's entries by id. The file leaves out the padding, if there is any."""
    file = folder / "vocabulary" / f"{namespace}.txt"
    if needed and not file.exists():
        raise ArchiveError(f"the model is damaged: it has no vocabulary/{file.name}")
    lines = file.read_bytes().decode("utf-8").split("\n")[:-1] if file.exists() else []
    found = [line.replace("@@NEWLINE@@", "\n") for line in lines]
    return found if namespace.endswith(("tags", "labels")) else [PADDING, *found]
