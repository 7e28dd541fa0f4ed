"""What the labels of the ready models mean, from `labels.txt`."""

from functools import cache
from pathlib import Path

from sapar_allen.trees.functions import bare_label


@cache
def meanings(*kinds: str) -> dict[str, str]:
    """Return a few words on each label of these kinds, or of all kinds if none is given.

    The kinds are `phrase`, `tag`, `other`, `chinese`, `chinese_tag` and `universal_tag`.
    """
    lines = Path(__file__).with_name("labels.txt").read_text("utf-8").splitlines()[1:]
    rows = (line.split(" ", 2) for line in lines)
    return {label: words for kind, label, words in rows if kind in kinds or not kinds}


def meaning_of(label: str) -> str | None:
    """Return what a label or tag means, whatever its function tags, or None if it is unknown."""
    return meanings().get(label) or meanings().get(bare_label(label))


def with_article(label: str) -> str:
    """Return a label's meaning as it would stand in a sentence, such as `a noun phrase`."""
    words = meaning_of(label) or f"phrase labelled {label}"
    article = "an" if words[0] in "aeio" else "a"
    return f"{article} {words}"
