"""Matches in their context, lined up as a concordancer shows them."""

from sapar_allen.drawing.letters import columns, inert
from sapar_allen.searching.match import Match

USUAL_WIDTH = 40  # characters of context on each side


def concordance_line(match: Match, width: int) -> str:
    """Return a match between its left and right context, starting at a fixed column."""
    left, text, right = (
        inert(" ".join(part.split())) for part in (match.left, match.plain_text, match.right)
    )
    left, right = _cut(left[::-1], width)[::-1], _cut(right, width)
    return f"{' ' * (width - columns(left))}{left}  [{text}]  {right}".rstrip()


def _cut(text: str, width: int) -> str:
    """Return as much of a text's start as fits into so many columns."""
    text = text[: 2 * width]
    while columns(text) > width:
        text = text[: min(len(text) - 1, len(text) - (columns(text) - width) // 2)]
    return text
