"""Trees as one HTML page, with no script and no other file."""

from collections.abc import Iterable, Iterator
from html import escape

from sapar_allen.drawing.drawing import WRONG, Drawing
from sapar_allen.drawing.letters import inert, runs_leftwards
from sapar_allen.drawing.marks import MISSING, RIGHT, WRONG_RED
from sapar_allen.drawing.svg import svg_document

_HEAD = """<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><title>Trees</title>
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
body { font: 15px sans-serif; margin: 16px; }
figure { margin: 0; padding: 8px 0; border-top: 1px solid #ddd; }
figcaption { color: #707070; }
figure div { overflow-x: auto; }
figure:has(:checked) svg { max-width: none !important; }
.phrase { cursor: default; outline: none; }
.phrase:hover .note, svg:not(:has(.phrase:hover)) .phrase:focus .note { visibility: visible; }
</style></head><body>
"""
_KEY = (
    f'<p><b style="color:{RIGHT}">Right</b>, <b style="color:{WRONG_RED}">wrong {WRONG}</b> and '
    f'<b style="color:{MISSING}">missing</b> brackets, against the gold trees.</p>\n'
)
_CLOSER = '<label><input type="checkbox"> Full size</label>'


def html_page(drawings: Iterable[Drawing], *, gold: bool, notes: bool) -> Iterator[str]:
    """Yield the pieces of a page that has a figure for each tree.

    Args:
        drawings: The trees.
        gold: Whether to explain the colours of right, wrong and missing brackets.
        notes: Whether to say that pointing at a phrase shows its details.
    """
    head = _HEAD
    if gold:
        head += _KEY
    if notes:
        head += "<p>Point at a phrase for its details.</p>\n"
    yield head
    for drawing in drawings:
        caption = f"<figcaption>{escape(inert(drawing.caption))} {_CLOSER}</figcaption>"
        direction = "rtl" if runs_leftwards(drawing.tree.words) else "ltr"
        tree = svg_document([drawing], hovers=True)
        yield f'<figure>{caption}<div dir="{direction}">{tree}</div></figure>\n'
    yield "</body></html>\n"
