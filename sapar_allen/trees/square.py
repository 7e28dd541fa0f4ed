"""Square brackets, as syntax classes type them: `[S [NP Ann] [VP left]]`."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

_LEAF = re.compile(r"\[\s*([^\s\[\]]+)\s*\]")  # a word in brackets of its own, as forest has it
_OPENING = re.compile(r"\[\s*[._]?")  # qtree puts a dot before a label
_ROUND = str.maketrans({"(": "-LRB-", ")": "-RRB-"})


def with_round_brackets(lines: Iterable[str]) -> Iterator[str]:
    """Convert all lines if the first that is not blank opens with a square bracket."""
    remaining = iter(lines)
    for line in remaining:
        if line.strip():
            rest = chain([line], remaining)
            yield from map(_converted, rest) if line.lstrip().startswith("[") else rest
            return
        yield line


def _converted(line: str) -> str:
    line = _LEAF.sub(r" \1 ", line.translate(_ROUND))
    return _OPENING.sub("(", line).replace("]", ")")
