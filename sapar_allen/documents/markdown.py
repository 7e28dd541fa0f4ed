"""The prose of Markdown, with GitHub's tables, footnotes and front matter."""

import re
from collections.abc import Iterator
from typing import Any

import numpy

from sapar_allen.documents.html import HtmlReader
from sapar_allen.documents.marked_text import MarkedText
from sapar_allen.documents.passage import Passage
from sapar_allen.extras import require
from sapar_allen.files.lines import is_undecodable

_EXTENSIONS = (
    "TABLES",
    "FOOTNOTES",
    "STRIKETHROUGH",
    "TASKLISTS",
    "HEADING_ATTRIBUTES",
    "GFM",
    "DEFINITION_LIST",
    "MATH",
)
_NO_PROSE = ("CodeBlock", "Image", "Strikethrough", "HtmlBlock")
_INLINE = ("Emphasis", "Strong", "Strikethrough", "Link", "Image")
# The library would find front matter below any rule, and knows no directives of site generators.
_FRONT_MATTER = (
    r"\A\s*(?:---|\+\+\+) *\r*\n(?:#.*\n)*[\w\"'-]+ *[:=](?s:.*?)\n(?:---|\+\+\+|\.\.\.) *\r*$"
)
_NO_MARKDOWN = re.compile(
    rf"{_FRONT_MATTER}|^ *(?::::.*|\{{%.*%\}}|\{{\{{.*\}}\}})\s*?$", re.MULTILINE
)
_ADMONITION = re.compile(r"^(?:!!!|\?\?\?\+?) \w[^\r\n]*", re.MULTILINE)


def read_markdown(saved: str) -> list[Passage]:
    """Return the prose of a text in Markdown, with each character's place in that text."""
    prose = MarkedText(saved)
    hidden = 0  # how many open elements hold no prose
    tags = HtmlReader(prose)
    for event, value, start, end in _events(saved):
        if event in ("Start", "End"):
            name = value if isinstance(value, str) else next(iter(value))
            if name not in _INLINE:
                prose.end_passage()
            if (event, name) == ("Start", "HtmlBlock"):
                tags.read(start, end)
            if name in _NO_PROSE:
                hidden += 1 if event == "Start" else -1
        elif event == "InlineHtml" and not hidden:
            tags.read_tag(start, end)
        elif hidden or tags.is_hiding:
            continue
        elif event in ("Text", "Code"):
            if (inner := saved.find(value, start, end)) >= 0 and event == "Code":
                start, end = inner, inner + len(value)
            text = saved[start:end] if is_undecodable(saved[start:end]) else value
            prose.add(text, start, end, is_code=event == "Code")
        elif event == "InlineMath":  # or two prices
            prose.add(saved[start:end], start, end, is_code=True)
        elif event in ("SoftBreak", "HardBreak"):
            prose.add(" " if event == "SoftBreak" else "\n", start, end)
    return tags.finish()


def _events(saved: str) -> Iterator[tuple[str, Any, int, int]]:
    """Yield each event with its value, and its start and end in characters."""
    library = require("pyromark", extra="documents")
    options = library.Options(sum(library.Options[f"ENABLE_{name}"] for name in _EXTENSIONS))
    skipped = len(saved) - len(saved.lstrip("\ufeff"))
    # Bytes that were not UTF-8 are reported later, with their sentence.
    text = re.sub(r"\r(?!\r*\n)", "\n", saved[skipped:].encode(errors="replace").decode())
    text = _NO_MARKDOWN.sub(lambda found: re.sub(r"[^\r\n]", " ", found[0]), text)
    # The indented text below an admonition is prose, as that below a footnote's mark is.
    text = _ADMONITION.sub(lambda found: "[^_]:".ljust(len(found[0])), text)
    # The library counts bytes of UTF-8. `characters` has the offset in `saved` for each byte.
    is_first_byte = numpy.frombuffer(text.encode() + b" ", numpy.uint8) & 0xC0 != 0x80
    characters = is_first_byte.cumsum(dtype=numpy.int32) + (skipped - 1)
    for event, bounds in library.events_with_range(text, options=options):
        name, value = (event, None) if isinstance(event, str) else next(iter(event.items()))
        yield name, value, characters.item(bounds["start"]), characters.item(bounds["end"])
