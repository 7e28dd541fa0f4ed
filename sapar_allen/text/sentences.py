"""Split running English text into sentences."""

import re
from collections.abc import Iterable, Iterator

from sapar_allen.text.words import is_number_sign, split_chunk
from sapar_allen.textfile import is_undecodable

_CLOSERS = {*"\"')]}”’»", "''"}
_SENTENCE_END = re.compile(r"[.?!…]+")
_ABBREVIATION = re.compile(r"[A-Za-z.]+\.")
# After an abbreviation, a capital letter shows a new sentence only in a word like these.
_OPENER = re.compile("The|An?|He|She|It|We|They|This|That|These|There|But|In|If|When")


def split_sentences(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Yield each sentence with the number of its first line. A blank line always ends one."""
    chunks: list[str] = []
    first_line = 0
    for number, line in enumerate(lines, start=1):
        for chunk in line.split() or [""]:
            if chunks and (not chunk or _is_boundary(chunks[-1], chunk)):
                yield first_line, " ".join(chunks)
                chunks = []
            if chunk:
                first_line = first_line if chunks else number
                chunks.append(chunk)
    if chunks:
        yield first_line, " ".join(chunks)


def _is_boundary(before: str, after: str) -> bool:
    if not _SENTENCE_END.search(before) or after[0].islower() or is_undecodable(before):
        return False
    if is_number_sign(before, after):
        return False
    last = next((word for word in reversed(split_chunk(before)) if word not in _CLOSERS), "")
    if _SENTENCE_END.fullmatch(last):
        return not _SENTENCE_END.fullmatch(after)
    return bool(_OPENER.fullmatch(after) and _ABBREVIATION.fullmatch(last))
