"""Lists that are typed within a line, as in `1. Open the lid 2. Add the rice`."""

import re

from sapar_allen.patterns import lazy_re
from sapar_allen.text.english import BEFORE_A_NUMBER, DANGLING

_BULLET = "[•‣⁃◦▪●]"
_MARK = lazy_re(
    rf"(?<!\S)(?:(?P<bullet>{_BULLET}) ?)?(?P<open>\(?)(?P<name>\d\d?|[a-z])(?P<close>\.\)|[.)])"
    r"(?=\s+[\"“‘(]?[A-Za-z])"
)
_NUMBERED = lazy_re("(?i)page|step|chapter|section|number|figure|table|part|room|level|day|item")


def list_marks(text: str) -> list[tuple[int, int]]:
    """Return where each item's mark starts and ends. It takes two in a row to make a list."""
    marks: set[tuple[int, int]] = set()
    latest: dict[tuple[str, ...], re.Match[str]] = {}  # of each style, the mark to be followed
    for mark in _MARK.finditer(text):
        before = "".join(text[max(0, mark.start() - 20) : mark.start()].split()[-1:])
        # `(a) eat (b) drink` is one sentence's list, and `a. b` no list.
        is_lower = text[mark.end() : mark.end() + 3].lstrip()[:1].islower()
        if is_lower and (mark["open"] or not mark["name"].isdigit()):
            continue
        if not mark["bullet"] and _leads_up_to_it(before):
            continue
        style = mark.group("bullet", "open", "close")
        earlier = latest.get(style)
        follows = earlier and _number(earlier["name"]) + 1 == _number(mark["name"])
        if earlier and follows:
            marks |= {earlier.span(), mark.span()}
        opens = before.endswith(":") and mark["name"] in "1a" and not (is_lower or mark["open"])
        if follows or mark["bullet"] or opens or before[-1:] in ("", ".", "?", "!"):
            latest[style] = mark
        if mark["bullet"]:
            marks.add(mark.span())
    return sorted(marks)


def _leads_up_to_it(word: str) -> bool:
    """Say if a word shows that the number or letter after it starts no item.

    So it is in `on page 2. Then`, and in the clauses of one sentence: `(a) Ann, and (b) Bob`.
    """
    is_abbreviation = word.lower().rstrip(".") in BEFORE_A_NUMBER
    return (
        is_abbreviation
        or word in DANGLING
        or word[-1:] in (",", ";")
        or bool(_NUMBERED.fullmatch(word))
    )


def _number(name: str) -> int:
    """Return a number that is one higher for the next mark. Letters are far from all digits."""
    return int(name) if name.isdigit() else 1000 + ord(name)
