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
    return bool(_TAG.search(text)) or any(html.unescape(x) != x for x in re.findall(_ENTITY, text))


def read_html(saved: str) -> list[Passage]:
    prose = MarkedText(saved)
    reader = HtmlReader(prose)
    reader.read(0, len(saved))
    return reader.finish()


def read_cell(saved: str) -> list[Passage]:
    """People typed most of a cell, so its lines stay lines, and `a <b and c> d` stays text."""
    prose, position = MarkedText(saved), 0
    reader = HtmlReader(prose, keeps_lines=True)
    for tag in _TAG.finditer(saved):
        reader.add_text(position, tag.start())
        reader.read_tag(*tag.span())
        position = tag.end()
    reader.add_text(position, len(saved))
    return reader.finish()


class HtmlReader(HTMLParser):
    """It can take its text in parts, as they stand among Markdown."""

    def __init__(self, prose: MarkedText, *, keeps_lines: bool = False) -> None:
        super().__init__()
        self._prose, self._keeps_lines = prose, keeps_lines
        self._hidden_by, self._hidden_at, self._depth = "", 0, 0
        self._in_code = False
        self._line_starts = [0]
        self._text_start: int | None = None

    @property
    def is_hiding(self) -> bool:
        return self._depth > 0

    def read(self, start: int, end: int) -> None:
        part = self._prose.saved[start:end]
        lengths = (len(line) + 1 for line in part.split("\n"))  # as the library counts lines
        self._line_starts = list(accumulate(lengths, initial=start))
        self.reset()
        self.feed(part)
        self.close()
        self._end_text(end)

    def read_tag(self, start: int, end: int) -> None:
        """Among prose, `<name>` is text, and so is a `<title>` that is only spoken of."""
        found = _NAME.match(self._prose.saved, start)
        name = found[1].lower() if found else ""  # a comment has none
        is_bare = found and found.end() + 1 == end and name not in self._closed
        if is_bare and (name not in _KNOWN or name in _NO_PROSE):
            self.add_text(start, end)
        else:
            self.read(start, end)

    @cached_property
    def _closed(self) -> set[str]:
        return set(re.findall(r"</([\w-]+)", self._prose.saved.lower()))

    def parse_marked_section(self, start: int, report: int = 1) -> int:
        """Word writes such as `<![if !supportLists]>`, and the library fails on some."""
        return self.parse_bogus_comment(start)

    def finish(self) -> list[Passage]:
        if self.is_hiding and self._hidden_by != "p":
            problem = f"<{self._hidden_by}> is never closed, so the rest was not read"
            self._prose.add_problem(problem, self._hidden_at)
        self._prose.end_passage()
        return self._prose.passages

    def add_text(self, start: int, end: int) -> None:
        for piece in () if self.is_hiding else _PIECE.finditer(self._prose.saved, start, end):
            text = " " if piece[0][0] in "\r\n" and not self._keeps_lines else piece[0]
            self._prose.add(html.unescape(text), *piece.span(), is_code=self._in_code)

    def handle_data(self, data: str) -> None:
        """The library has replaced its entities, so the text is taken from the saved one."""
        if self._text_start is None:
            self._text_start = self._offset()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._end_text(offset := self._offset())
        if self.is_hiding and self._hidden_by == "p" and tag in _BLOCKS:  # which ends a paragraph
            self._depth = 0
        if self.is_hiding:
            self._depth += tag == self._hidden_by and tag not in ("rp", "rt")
            return
        settings = (f"{name}={value or ''}"[:200] for name, value in attrs)
        raised = _RAISED.match(self._prose.saved, offset) if tag == "sup" else None
        is_note = raised and is_note_mark(self._prose.last_words(), raised[1])
        is_hidden = tag in _CAN_BE_HIDDEN and any(map(_HIDING.match, settings))
        if tag in _NO_PROSE or is_note or is_hidden:
            self._hidden_by, self._hidden_at, self._depth = tag, offset, 1
        if tag in _BLOCKS:
            self._prose.end_passage()
        elif tag in ("br", "img") or (tag == "a" and self._prose.saved.endswith("</a>", 0, offset)):
            self._prose.add("\n" if tag == "br" else " ", offset, offset + 1)
        self._in_code = tag in _CODE or (self._in_code and tag not in _BLOCKS)

    def handle_endtag(self, tag: str) -> None:
        self._end_text(self._offset())
        if self.is_hiding:
            self._depth -= tag == self._hidden_by or (tag, self._hidden_by[0]) == ("ruby", "r")
        elif tag in _BLOCKS:
            self._prose.end_passage()
        self._in_code = self._in_code and tag not in _CODE

    def handle_comment(self, data: str) -> None:
        self._end_text(self._offset())

    def handle_decl(self, decl: str) -> None:
        self._end_text(self._offset())

    def handle_pi(self, data: str) -> None:
        self._end_text(self._offset())

    def unknown_decl(self, data: str) -> None:
        self._end_text(self._offset())

    def _end_text(self, end: int) -> None:
        if self._text_start is not None:
            self.add_text(self._text_start, end)
        self._text_start = None

    def _offset(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column
