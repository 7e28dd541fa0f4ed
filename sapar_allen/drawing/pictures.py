"""PNG and PDF, which Typst makes from our SVG."""

import json
from collections.abc import Sequence

from sapar_allen.drawing.drawing import Drawing
from sapar_allen.drawing.svg import size_of, svg_document
from sapar_allen.errors import InputError
from sapar_allen.extras import require

MAX_PIXELS = 200_000_000
_SHARPNESS = 2  # pixels of a PNG for each of the SVG's, where the limit allows
# The trees come in as data, so nothing in them is read as Typst.
_PAGES = b"""
#set page(width: auto, height: auto, margin: 0pt)
#for tree in json(bytes(sys.inputs.trees)) { page(image(bytes(tree), format: "svg")) }
"""


def picture(drawings: Sequence[Drawing], kind: str) -> bytes:
    """Return a `pdf` with a page for each tree, or a `png` with the trees one below another."""
    typst = require("typst", extra="pictures")
    if kind == "pdf":
        trees = json.dumps([svg_document([drawing]) for drawing in drawings])
        return typst.compile(_PAGES, format="pdf", sys_inputs={"trees": trees})
    width, height = size_of(drawings)
    if width * height > MAX_PIXELS:
        raise InputError(f"a PNG can have {MAX_PIXELS:,} pixels. Draw fewer trees, or write a PDF")
    sharpness = _SHARPNESS if width * height * _SHARPNESS**2 <= MAX_PIXELS else 1
    trees = json.dumps([svg_document(drawings)])
    return typst.compile(_PAGES, format="png", ppi=72 * sharpness, sys_inputs={"trees": trees})
