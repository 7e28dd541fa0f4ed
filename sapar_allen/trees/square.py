"""Square brackets, as syntax classes type them: `[S [NP Ann] [VP left]]`."""

from collections.abc import Iterable, Iterator
from itertools import chain

from sapar_allen.patterns import lazy_re

_LEAF = lazy_re(r"\[\s*([^\s\[\]]+)\s*\]")  # a word in brackets of its own, as forest has it
_OPENING = lazy_re(r"\[\s*[._]?")  # qtree puts a dot before a label
_ROUND = str.maketrans({"(": "-LRB-", ")": "-RRB-"})


def with_round_brackets(lines: Iterable[str]) -> Iterator[str]:
    """Yield a file's lines, with its square brackets turned to round ones if its trees use them.

    They do if the first line that is not blank opens with a square bracket.
    """
    remaining = iter(lines)
    for line in remaining:
        if line.strip():
            rest = chain([line], remaining)
            if line.lstrip().startswith("["):
                yield from map(_converted, rest)
            else:
                yield from rest
            return
        yield line


def _converted(line: str) -> str:
    """Return a line in round brackets. Any round ones that it had are words, and are escaped."""
    line = _LEAF.sub(r" \1 ", line.translate(_ROUND))
    return _OPENING.sub("(", line).replace("]", ")")
