"""The prose of Markdown, with GitHub's tables, footnotes and front matter."""

import re
from typing import Any, NamedTuple

import numpy

from sapar_allen.documents.html import HtmlReader
from sapar_allen.documents.marked_text import MarkedText
from sapar_allen.documents.notes import as_raised
from sapar_allen.documents.passage import Passage
from sapar_allen.documents.sieve import CODE, HIDDEN, SETTINGS, Sieve
from sapar_allen.extras import require
from sapar_allen.files.lines import is_undecodable
from sapar_allen.patterns import lazy_re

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
_INLINE = ("Emphasis", "Strong", "Strikethrough", "Link", "Image")
# The library would find front matter below any rule, and knows no directives of site generators.
_KEY = r"(?:[a-z_\"'][\w\"'. -]{0,40}|(?i:title|authors?|date|tags|category|slug|status)) *[:=]"
_SETTING = r"(?:[\w\"'. -]{1,40}[:=]|[ \t#\[\]-]|(?=\r*\n))"  # how each line of it starts
_FRONT_MATTER = (
    rf"\A\s*(?:---|\+\+\+) *\r*\n(?:#.*\n)*{_KEY}.*\n(?:(?={_SETTING}).*\n)*?"
    r"(?:---|\+\+\+|\.\.\.) *\r*$"
)
_NO_MARKDOWN = lazy_re(
    rf"{_FRONT_MATTER}|^ *(?::::.*|\{{%.*%\}}|\{{\{{[^{{}}\n]*\}}\}})\s*?$", re.MULTILINE
)
_ADMONITION = lazy_re(r'^(?:!!!|\?\?\?\+?) [\w-]+(?: inline(?: end)?)?(?= *(?:".*" *)?\r*$)', re.M)
_YEAR = lazy_re(r"^(\d{4})[.)](?= )", re.MULTILINE)  # it would number a list's item
# `[Ann]: Hello.` has the shape of a link's definition, but no address, and no link uses it.
_SPEAKER = lazy_re(r"^( {0,3}(\[[^\]^\n][^\]\n]{0,99}\])):(?!\s*(?:[./#<]|www\.|\w+:\S))", re.M)
_LABEL = lazy_re(r"\[[^\[\]\n]{1,100}\](?!:)")
_SECOND_OPENING = lazy_re(r"(?<=\n) {0,3}```\w+[ \r]*\n")
_INDENT = lazy_re(r"(?:\A|(?<=\n)\r*\n)[ \t]+")  # of a paragraph's first line
_CELL = lazy_re(r"[^|\s][^|\r\n]*")
_CLOSING_FENCE = lazy_re(r"\n[ \t>]*(?:```|~~~)+[`~]*\s*$")


class _Event(NamedTuple):
    """What the library has found at some characters of a text."""

    kind: str  # such as `Text`, or the `Start` or the `End` of an element
    value: Any  # the text, or else the element's name, alone or as the key to its details
    start: int
    end: int

    @property
    def element(self) -> str:
        """The name of the element that starts or ends."""
        return self.value if isinstance(self.value, str) else next(iter(self.value))


def read_markdown(saved: str, sieve: Sieve) -> list[Passage]:
    """Return the prose of a text in Markdown, with each character's place in that text."""
    prose = MarkedText(saved, sieve)
    tags = HtmlReader(prose)
    skipped_to = 0  # the end of the last element that holds no prose
    cell_end = 0  # of the last cell of a table
    for event in _events_of_prose(saved, sieve):
        kind, _, start, end = event
        if start < skipped_to:
            continue
        if kind in ("Start", "End") and event.element not in _INLINE:
            prose.end_passage()
        if kind == "End" and event.element == "TableCell":
            cell_end = end
        elif kind == "End" and event.element == "TableRow":
            _add_surplus_cells(prose, cell_end, end)
        if kind == "Start" and event.element == "HtmlBlock":
            tags.read_among_prose(start, end)
            skipped_to = end
        elif left_out := _why_left_out(event, saved):
            sieve.leave_out(left_out, saved[start:end].strip("`~$\r\n"))
            skipped_to = end
        elif kind == "InlineHtml":
            tags.read_among_prose(start, end)
        elif not tags.is_hiding:
            _add(event, prose, is_raised=tags.is_raised)
    return tags.finish()


def _add_surplus_cells(prose: MarkedText, start: int, end: int) -> None:
    """Add the cells that a row has beyond its table's header, which the library drops."""
    for cell in _CELL.finditer(prose.saved, start, end):
        prose.add(cell[0], *cell.span())
        prose.end_passage()


def _why_left_out(event: _Event, saved: str) -> str | None:
    """Return the kind of text that begins with an event, if it is no prose."""
    if event.kind == "DisplayMath":  # unless it is within a line, as between two prices
        before = saved[saved.rfind("\n", 0, event.start) + 1 : event.start]
        after = saved[event.end : event.end + 80].partition("\n")[0]
        return None if before.strip(" \t>") or after.strip(" \r.,") else CODE
    if event.kind != "Start":
        return None
    if event.element == "CodeBlock":
        return CODE
    is_struck = event.element == "Strikethrough" and saved.startswith("~~", event.start)
    return HIDDEN if is_struck or event.element == "Image" else None


def _add(event: _Event, prose: MarkedText, *, is_raised: bool) -> None:
    """Add an event's text, if it has any."""
    kind, value, start, end = event
    saved = prose.saved[start:end]
    if kind == "Text":  # as it was saved, unless an entity or an escape was replaced
        text = saved if len(saved) == len(value) else value
        prose.add(as_raised(text) if is_raised else text, start, end)
    elif kind == "Code":
        if (inner := saved.find(value)) >= 0:
            start, end = start + inner, start + inner + len(value)
        prose.add(saved if is_undecodable(saved) else value, start, end, is_code=True)
    elif kind in ("InlineMath", "DisplayMath"):
        prose.add(saved, start, end, is_code=True)
    elif kind in ("SoftBreak", "HardBreak"):
        prose.add(" " if kind == "SoftBreak" else "\n", start, end)


def _events_of_prose(saved: str, sieve: Sieve) -> list[_Event]:
    """Return a text's events, once the marks that would hide its prose are disarmed.

    Each change to the text keeps its length, so that the offsets still hold in `saved`.
    """

    def blanked(found: re.Match[str]) -> str:
        sieve.leave_out(SETTINGS, found[0].strip("-+.\r\n"))
        return re.sub(r"[^\r\n]", " ", found[0])

    # Bytes that were not UTF-8 are reported later, with their sentence.
    text = saved.replace("\ufeff", "\n", saved.startswith("\ufeff"))
    text = re.sub(r"\r(?!\r*\n)", "\n", text.encode(errors="replace").decode())
    text = _NO_MARKDOWN.sub(blanked, text)
    # The indented text below an admonition is prose, as that below a footnote's mark is.
    text = _ADMONITION.sub(lambda found: "[^_]:".ljust(len(found[0])), text)
    used = set(_LABEL.findall(text.lower()))
    text = _SPEAKER.sub(
        lambda found: found[0] if found[2].lower() in used else f"{found[1]};", text
    )
    text = _YEAR.sub(r"\1;", text)
    for _ in range(2):  # what an unclosed fence hid may in turn be indented
        events = _events(text)
        if (opened := _without_false_code(text, events)) == text:
            return events
        text = opened
    return _events(text)


def _without_false_code(text: str, events: list[_Event]) -> str:
    """Return a text in which only closed fences make code. An indent does not say that it is."""
    pieces, position = [], 0
    for event in events:
        if event.kind != "Start" or event.element != "CodeBlock":
            continue
        start, block = event.start, text[event.start : event.end]
        if event.value["CodeBlock"] == "Indented":
            while start > position and text[start - 1] in " \t":
                start -= 1
            block = _INDENT.sub(lambda found: "\n" * len(found[0]), text[start : event.end])
        elif not _CLOSING_FENCE.search(block[-200:]) or _swallows_a_fence(block):
            block = re.sub(r"\A[`~]+[\w+-]*", lambda found: "\n" * len(found[0]), block)
        pieces += [text[position:start], block]
        position = event.end
    return "".join([*pieces, text[position:]])


def _swallows_a_fence(block: str) -> bool:
    """Say if a block of code was closed only by the fence that was meant for a later block."""
    return bool(re.match("```(?!`)", block) and _SECOND_OPENING.search(block))


def _events(text: str) -> list[_Event]:
    """Return what the library finds in a text, with offsets in characters."""
    library = require("pyromark", extra="documents")
    options = library.Options(sum(library.Options[f"ENABLE_{name}"] for name in _EXTENSIONS))
    # The library counts bytes of UTF-8. `characters` has the offset in `text` for each byte.
    is_first_byte = numpy.frombuffer(text.encode() + b" ", numpy.uint8) & 0xC0 != 0x80
    characters = is_first_byte.cumsum(dtype=numpy.int32) - 1
    events = []
    for event, bounds in library.events_with_range(text, options=options):
        kind, value = (event, None) if isinstance(event, str) else next(iter(event.items()))
        start, end = characters.item(bounds["start"]), characters.item(bounds["end"])
        events.append(_Event(kind, value, start, end))
    return events
