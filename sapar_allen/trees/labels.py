"""What the labels of the English and Chinese treebanks mean, from `labels.txt`."""

from functools import cache
from pathlib import Path

from sapar_allen.trees.functions import bare_label


@cache
def meanings(*kinds: str) -> dict[str, str]:
    """Return the labels of these kinds, or of all."""
    lines = Path(__file__).with_name("labels.txt").read_text("utf-8").splitlines()[1:]
    rows = (line.split(" ", 2) for line in lines)
    return {label: words for kind, label, words in rows if kind in kinds or not kinds}


def meaning_of(label: str) -> str | None:
    return meanings().get(label) or meanings().get(bare_label(label))


def with_article(label: str) -> str:
    words = meaning_of(label) or f"phrase labelled {label}"
    return f"{'an' if words[0] in 'aeio' else 'a'} {words}"
