"""The prose of a page of HTML, or of a table's cell that has some."""

import html
import re
from functools import cached_property
from html.parser import HTMLParser
from itertools import accumulate

from sapar_allen.documents.marked_text import MarkedText
from sapar_allen.documents.notes import NUMBERS, is_note_mark
from sapar_allen.documents.passage import Passage


def _set(names: str) -> frozenset[str]:
    return frozenset(names.split())


_BLOCKS = _set("""
address article aside blockquote body button caption center dd details div dl dt fieldset figcaption
figure footer form h1 h2 h3 h4 h5 h6 head header hr html legend li main ol p pre nav section summary
table tbody td tfoot th thead tr ul
""")
_NO_PROSE = _set("""
annotation del iframe nav noscript object pre rp rt script select style svg template textarea title
""")
_CODE = _set("code kbd samp tt")
_RUBY_NOTES = _set("rp rt")  # they never nest, and the end of their `ruby` closes them
_INLINE = _set("a abbr b big br cite em font i img ins mark q s small span strong sub sup u wbr")
_KNOWN = _BLOCKS | _NO_PROSE | _CODE | _INLINE
# Any other element may lack its end tag, so to pass over it could lose all that follows.
_CAN_BE_HIDDEN = _set("a aside div p section span sup table ul ol")
_HIDING = re.compile(
    r"hidden=(?!until-found)|style=.*display: *none|class=.*mw-editsection"
    r"|(id|class|role|href)=.*((foot|end)note-?(ref|back|anc|sym)|doc-(noteref|backlink)|headerlink)"
    r"|href=#cite_(note|ref)"
)
_NAME = re.compile(r"</?([A-Za-z][\w-]*)")
_RAISED = re.compile(rf"<sup[^<>]*>\s*(?:<a [^<>]*>)?({NUMBERS})(?:</a>)?\s*</sup>", re.IGNORECASE)
_ENTITY = r"&(?:#\d+|#[xX][\da-fA-F]+|[A-Za-z]\w*);"
_PIECE = re.compile(rf"{_ENTITY}|&(?:#\d+|amp|nbsp|quot|lt|gt)\b|[\r\n]\s*|[^&\r\n]+|&")
_ATTRIBUTES = r"""(?:\s+[\w:-]+\s*=\s*(?:"[^"<>]*"|'[^'<>]*'|[^\s<>"']+))*\s*/?"""
_TAG = re.compile(rf"</?(?:{'|'.join(sorted(_KNOWN))}){_ATTRIBUTES}>", re.IGNORECASE)


def has_markup(text: str) -> bool:
    """Say if a text has a tag or an entity that HTML knows."""
    if _TAG.search(text):
        return True
    return any(html.unescape(entity) != entity for entity in re.findall(_ENTITY, text))


def read_html(saved: str) -> list[Passage]:
    """Return the prose of a page of HTML, with each character's place in the page's text."""
    prose = MarkedText(saved)
    reader = HtmlReader(prose)
    reader.read(0, len(saved))
    return reader.finish()


def read_cell(saved: str) -> list[Passage]:
    """Return the prose of a table's cell that has some HTML in it.

    People typed most of a cell, so its lines stay lines, and `a <b and c> d` stays text.
    """
    prose = MarkedText(saved)
    position = 0
    reader = HtmlReader(prose, keeps_lines=True)
    for tag in _TAG.finditer(saved):
        reader.add_text(position, tag.start())
        reader.read_tag(*tag.span())
        position = tag.end()
    reader.add_text(position, len(saved))
    return reader.finish()


class HtmlReader(HTMLParser):
    """Finds the prose in HTML. It can take its text in parts, as they stand among Markdown.

    Args:
        prose: It has the saved text, and gathers what is found.
        keeps_lines: Whether a line's end stays one. Otherwise it is a space, as in a browser.
    """

    def __init__(self, prose: MarkedText, *, keeps_lines: bool = False) -> None:
        super().__init__()
        self._prose = prose
        self._keeps_lines = keeps_lines
        self._hidden_by = ""  # the name of the element that is being passed over
        self._hidden_at = 0  # its offset
        self._depth = 0  # how many elements of that name are open
        self._in_code = False
        self._line_starts = [0]
        self._text_start: int | None = None  # of text that is not yet added

    @property
    def is_hiding(self) -> bool:
        """Whether the reader is within an element that has no prose, such as a script."""
        return self._depth > 0

    def read(self, start: int, end: int) -> None:
        """Read saved[start:end] as HTML."""
        part = self._prose.saved[start:end]
        lengths = (len(line) + 1 for line in part.split("\n"))  # as the library counts lines
        self._line_starts = list(accumulate(lengths, initial=start))
        self.reset()
        self.feed(part)
        self.close()
        self._end_text(end)

    def read_tag(self, start: int, end: int) -> None:
        """Read the one tag at saved[start:end], which stands among prose.

        There `<name>` is text, and so is a `<title>` that is only spoken of.
        """
        found = _NAME.match(self._prose.saved, start)
        name = found[1].lower() if found else ""  # a comment has none
        is_bare = found and found.end() + 1 == end and name not in self._closed
        if is_bare and (name not in _KNOWN or name in _NO_PROSE):
            self.add_text(start, end)
        else:
            self.read(start, end)

    @cached_property
    def _closed(self) -> set[str]:
        """The names that have an end tag anywhere in the saved text."""
        return set(re.findall(r"</([\w-]+)", self._prose.saved.lower()))

    def parse_marked_section(self, start: int, report: int = 1) -> int:
        """Take Word's `<![if !supportLists]>` and such for comments. The library fails on some."""
        return self.parse_bogus_comment(start)

    def finish(self) -> list[Passage]:
        """Return all the passages, with a problem if a hidden element was never closed."""
        if self.is_hiding and self._hidden_by != "p":
            problem = f"<{self._hidden_by}> is never closed, so the rest was not read"
            self._prose.add_problem(problem, self._hidden_at)
        self._prose.end_passage()
        return self._prose.passages

    def add_text(self, start: int, end: int) -> None:
        """Add saved[start:end] as prose, with its entities replaced, unless it is hidden."""
        if self.is_hiding:
            return
        for piece in _PIECE.finditer(self._prose.saved, start, end):
            text = piece[0]
            if text[0] in "\r\n" and not self._keeps_lines:
                text = " "
            self._prose.add(html.unescape(text), piece.start(), piece.end(), is_code=self._in_code)

    def handle_data(self, data: str) -> None:
        """Note where text starts. `data` has lost its entities, so the saved text is used."""
        if self._text_start is None:
            self._text_start = self._offset()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        """Begin to hide an element, end the passage at a block, or add a space for a tag."""
        offset = self._offset()
        self._end_text(offset)
        if self.is_hiding and self._hidden_by == "p" and tag in _BLOCKS:  # which ends a paragraph
            self._depth = 0
        if self.is_hiding:
            if tag == self._hidden_by and tag not in _RUBY_NOTES:
                self._depth += 1
            return
        settings = (f"{name}={value or ''}"[:200] for name, value in attrs)
        raised = _RAISED.match(self._prose.saved, offset) if tag == "sup" else None
        is_note = raised and is_note_mark(self._prose.last_words(), raised[1])
        is_hidden = tag in _CAN_BE_HIDDEN and any(map(_HIDING.match, settings))
        if tag in _NO_PROSE or is_note or is_hidden:
            self._hidden_by = tag
            self._hidden_at = offset
            self._depth = 1
        if tag in _BLOCKS:
            self._prose.end_passage()
        elif tag == "br":
            self._prose.add("\n", offset, offset + 1)
        elif tag == "img" or (tag == "a" and self._prose.saved.endswith("</a>", 0, offset)):
            self._prose.add(" ", offset, offset + 1)
        if tag in _CODE:
            self._in_code = True
        elif tag in _BLOCKS:
            self._in_code = False

    def handle_endtag(self, tag: str) -> None:
        """Close a hidden element, a block or a piece of code."""
        self._end_text(self._offset())
        if self.is_hiding:
            if self._closes_hidden_element(tag):
                self._depth -= 1
        elif tag in _BLOCKS:
            self._prose.end_passage()
        if tag in _CODE:
            self._in_code = False

    def handle_comment(self, data: str) -> None:
        """End the text before a comment."""
        self._end_text(self._offset())

    def handle_decl(self, decl: str) -> None:
        """End the text before a doctype."""
        self._end_text(self._offset())

    def handle_pi(self, data: str) -> None:
        """End the text before a processing instruction."""
        self._end_text(self._offset())

    def unknown_decl(self, data: str) -> None:
        """End the text before any other declaration."""
        self._end_text(self._offset())

    def _closes_hidden_element(self, tag: str) -> bool:
        return tag == self._hidden_by or (tag == "ruby" and self._hidden_by in _RUBY_NOTES)

    def _end_text(self, end: int) -> None:
        """Add the text that has been waiting, which ends at this offset."""
        if self._text_start is not None:
            self.add_text(self._text_start, end)
        self._text_start = None

    def _offset(self) -> int:
        """Return the offset in the saved text of what the library is reading."""
        line, column = self.getpos()
        return self._line_starts[line - 1] + column
