"""The sizes, colours and text that the layouts share."""

from html import escape

from sapar_allen.drawing.letters import inert

LETTER, GAP, MARGIN = 8.5, 14, 12  # in pixels, for a 14-pixel font
INK, FAINT, DOUBTFUL = "#1a1a1a", "#707070", "#9a4300"
RIGHT, WRONG_RED, MISSING = "#007a4d", "#c81e1e", "#1f5fbf"


def text(x: float, y: int, words: str, colour: str, weight: str = "normal") -> str:
    """Return an SVG element that shows some words, centred at `x`, on the baseline `y`."""
    style = f'fill="{colour}" font-weight="{weight}" text-anchor="middle" stroke="none"'
    return f'<text x="{x:.1f}" y="{y}" {style}>{escape(inert(words))}</text>'


def title(*lines: str | None) -> str:
    """Return an SVG tooltip with those of the lines that are not empty, or nothing if all are.

    A browser shows it to whoever points at its group, and no other program draws it.
    """
    shown = "\n".join(escape(inert(line)) for line in lines if line)
    return f"<title>{shown}</title>" if shown else ""
