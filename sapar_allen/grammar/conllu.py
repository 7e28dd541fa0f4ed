"""A sentence's dependencies as a block of CoNLL-U, which UD's own tools accept."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from urllib.parse import quote

from sapar_allen.trees.broken_words import rejoined
from sapar_allen.trees.origin import Origin
from sapar_allen.grammar.universal.conversion import Dependency

_UNSAFE_IN_AN_ID = re.compile(r"[\s/%\ud800-\udfff]")  # a slash marks a parallel treebank


def sentence_id(*parts: object) -> str:
    """Join the parts by colons, and escape as in a URL what an id cannot hold."""
    joined = ":".join(map(str, parts))
    return _UNSAFE_IN_AN_ID.sub(lambda found: quote(found[0], "", errors="replace"), joined)


def conllu_block(
    sent_id: str, origin: Origin, tags: Sequence[str], dependencies: Sequence[Dependency]
) -> str:
    """The blank line that ends the block is left out."""
    forms, gaps = forms_of(origin), _gaps(origin)
    text = "".join(form + gap for form, gap in zip(forms, gaps, strict=True)).rstrip()
    lines = [f"# sent_id = {sent_id}", f"# text = {text}"]
    for position, (head, relation, upos) in enumerate(dependencies):
        word = (position + 1, forms[position], "_", upos, tags[position], "_")
        arc = (head + 1, relation, "_", "_" if gaps[position] else "SpaceAfter=No")
        lines.append("\t".join(map(str, (*word, *arc))))
    return unicodedata.normalize("NFC", "\n".join(lines) + "\n")


def forms_of(origin: Origin) -> list[str]:
    """A word that a user gave can hold any white space."""
    typed = (rejoined(origin.text[start:end]) for start, end in origin.places)
    words = (" ".join(word.split()) or "_" for word in typed)
    return [unicodedata.normalize("NFC", word) for word in words]


def _gaps(origin: Origin) -> list[str]:
    """Return what follows each word. The text must be one line, with nothing but its words."""
    gaps = (origin.text[end:start] for (_, end), (start, _) in pairwise(origin.places))
    return [*(" " if gap.strip(" ") else gap for gap in gaps), " "]
