"""The prose of HTML, with each character's place in the saved text."""

import html
import re
from functools import cached_property
from html.parser import HTMLParser
from itertools import accumulate

from sapar_allen.documents.article import Outline
from sapar_allen.documents.marked_text import MarkedText
from sapar_allen.documents.notes import NUMBERS, as_raised, is_note_mark
from sapar_allen.documents.passage import Passage
from sapar_allen.documents.sieve import AROUND_THE_ARTICLE, HIDDEN, NOTE_MARKS, Sieve, count_words
from sapar_allen.patterns import lazy_re


def _set(names: str) -> frozenset[str]:
    return frozenset(names.split())


_BLOCKS = _set("""
address article aside blockquote body button caption center dd details dialog div dl dt fieldset
figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hr html legend li main ol p pre nav
section summary table tbody td tfoot th thead tr ul
""")
_NO_TEXT = _set("script style svg template title")  # no reader sees it, so it is not counted
_NO_PROSE = _NO_TEXT | _set("annotation del iframe noscript object rp rt select textarea")
_CODE = _set("code kbd samp tt")
_RUBY_NOTES = _set("rp rt")  # they never nest, and the end of their `ruby` closes them
_INLINE = _set("a abbr b big br cite em font i img ins mark q s small span strong sub sup u wbr")
_APART = _set("img input label output")  # each is a box of its own, which no word enters
KNOWN_TAGS = _BLOCKS | _NO_PROSE | _CODE | _INLINE
# Any other element may lack its end tag, so to pass over it could lose all that follows.
_CAN_BE_HIDDEN = _set("a aside div p section span sup table ul ol")
_HIDING = lazy_re(r"hidden=(?!until-found)|style=.*display: *none|class=.*mw-editsection")
_NOTE_LINK = lazy_re(
    r"(id|class|role|href)=.*((foot|end)note-?(ref|back|anc|sym)|doc-(noteref|backlink)|headerlink)"
    r"|href=#cite_(note|ref)"
)
_RAISING = lazy_re(r"style=.*vertical-align: *super")
_CODE_CLASS = lazy_re(r"class=.*(code|lang|highlight|brush|prettyprint|hljs|syntax|chroma)", re.I)
_NAME = lazy_re(r"</?([A-Za-z][\w-]*)")
_RAISED = lazy_re(rf"<sup[^<>]*>\s*(?:<a [^<>]*>)?({NUMBERS})(?:</a>)?\s*</sup>", re.IGNORECASE)
ENTITY = r"&(?:#\d+|#[xX][\da-fA-F]+|[A-Za-z]\w*);"
_PIECE = lazy_re(rf"{ENTITY}|&(?:#\d+|amp|nbsp|quot|lt|gt)\b|[\r\n]\s*|[^&\r\n]+|&")
SPOKEN_OF = lazy_re(
    r"(?<=`)<[^<>]*>`|(?<= )<\w+> (?:tag|element)s?\b|(?<=\b[Tt]he )<(?:p|li|hr)> "
    r"|(?<= )<(\w+)> and (?:then )?</\1>"
)
_BETWEEN_OPERANDS = {"mfrac": "/", "msup": "^", "msubsup": " ", "mroot": " "}  # of MathML
NEED_NO_PARTNER = _set("br hr li p wbr")


def read_html(saved: str, sieve: Sieve) -> list[Passage]:
    """Return the prose of a page of HTML, with each character's place in the page's text."""
    reader = HtmlReader(MarkedText(saved, sieve))
    reader.read(0, len(saved))
    passages = reader.finish()
    around = set() if sieve.whole_page else reader.outline.around_the_article()
    kept = []
    for number, passage in enumerate(passages):
        if number in around and not passage.problem:
            sieve.leave_out(AROUND_THE_ARTICLE, passage.text)
        else:
            kept.append(passage)
    return kept


class HtmlReader(HTMLParser):
    """Finds the prose in HTML. It can take its text in parts, as they stand among Markdown.

    Args:
        prose: It has the saved text, and gathers what is found.
        keeps_lines: Whether a line's end stays one. Otherwise it is a space, as in a browser.

    Attributes:
        outline: The elements that were met, by which a page's article can be found.
    """

    def __init__(self, prose: MarkedText, *, keeps_lines: bool = False) -> None:
        super().__init__()
        self._prose = prose
        self._keeps_lines = keeps_lines
        self._hidden_by = ""  # the name of the element that is being passed over
        self._hidden_kind: str | None = None  # what its text is counted as
        self._hidden_at = 0  # its offset
        self._depth = 0  # how many elements of that name are open
        self._in_code = self._in_pre = False
        self._raised_by = ""  # the name of the element that raises the present text
        self._follows_an_end = False  # the last tag was an end tag
        self._last_link: list[str] = []  # its attributes
        self.outline = Outline(_BLOCKS)
        self._line_starts = [0]
        self._text_start: int | None = None  # of text that is not yet added

    @property
    def is_hiding(self) -> bool:
        """Whether the reader is within an element that has no prose, such as a script."""
        return self._depth > 0

    @property
    def is_raised(self) -> bool:
        """Whether the reader is within a superscript."""
        return bool(self._raised_by)

    def read(self, start: int, end: int) -> None:
        """Read saved[start:end] as HTML."""
        part = self._prose.saved[start:end]
        lengths = (len(line) + 1 for line in part.split("\n"))  # as the library counts lines
        self._line_starts = list(accumulate(lengths, initial=start))
        self.reset()
        self.feed(part)
        self.close()
        self._end_text(end)

    def read_among_prose(self, start: int, end: int) -> None:
        """Read saved[start:end], which starts like a tag, but stands among typed prose.

        There `<your name>` is text, and so is a `<title>` that is only spoken of.
        """
        saved = self._prose.saved
        found = _NAME.match(saved, start)
        name = found[1].lower() if found else ""  # a comment has none
        tag = saved[start : saved.find(">", start) + 1]
        stands_alone = name in NEED_NO_PARTNER or "=" in tag or tag.endswith("/>")
        if not name or (name in self._closed or stands_alone) and not SPOKEN_OF.match(saved, start):
            self.read(start, end)
        else:
            self.add_text(start, end)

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
            if self._hidden_kind:
                self._prose.sieve.leave_out(self._hidden_kind, self._prose.saved[start:end])
            return
        words = count_words(self._prose.saved[start:end])
        if words and not self._in_code:
            self.outline.add_words(len(self._prose.passages), words)
        for piece in _PIECE.finditer(self._prose.saved, start, end):
            text = html.unescape(piece[0])
            if piece[0][0] in "\r\n" and not (self._keeps_lines or self._in_pre):
                text = " "
            elif self.is_raised:
                text = as_raised(text)
            self._prose.add(text, piece.start(), piece.end(), is_code=self._in_code)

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
        settings = [f"{name}={value or ''}"[:200] for name, value in attrs]
        self._hide_if_no_prose(tag, settings, offset)
        if not self.is_hiding:
            if self._follows_an_end and self.outline.innermost in _BETWEEN_OPERANDS:
                self._prose.add(_BETWEEN_OPERANDS[self.outline.innermost], offset, offset + 1)
            self.outline.start(tag, dict(attrs))
            if tag == "sup" or any(map(_RAISING.match, settings)):
                self._raised_by = tag
        self._follows_an_end = False
        if tag in _BLOCKS:
            self._prose.end_passage()
            self._raised_by = ""
        elif tag == "br":
            self._prose.add("\n", offset, offset + 1)
        elif tag in _APART or (tag == "a" and self._is_another_link(settings, offset)):
            self._prose.add(" ", offset, offset + 1)
        if tag == "pre":
            self._in_pre = True
            self._in_code = any(map(_CODE_CLASS.match, settings))
        elif tag in _CODE:
            self._in_code = True
        elif tag in _BLOCKS and not self._in_pre:
            self._in_code = False

    def handle_endtag(self, tag: str) -> None:
        """Close a hidden element, a block or a piece of code."""
        offset = self._offset()
        self._end_text(offset)
        if self.is_hiding:
            if self._closes_hidden_element(tag):
                self._depth -= 1
            return
        self.outline.end(tag)
        if tag in _BLOCKS:
            self._prose.end_passage()
        elif tag == "label":
            self._prose.add(" ", offset, offset + 1)
        self._follows_an_end = True
        if tag == self._raised_by:
            self._raised_by = ""
        if tag == "pre":
            self._in_pre = False
        if tag in _CODE or tag == "pre":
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

    def _is_another_link(self, settings: list[str], offset: int) -> bool:
        """Say if a link directly follows one that leads elsewhere, as in a menu."""
        last_link, self._last_link = self._last_link, settings
        is_the_same = bool(settings) and settings == last_link
        return self._prose.saved.endswith("</a>", 0, offset) and not is_the_same

    def _hide_if_no_prose(self, tag: str, settings: list[str], offset: int) -> None:
        """Begin to pass over an element, if its name or its attributes say that it is no prose."""
        can_be_hidden = tag in _CAN_BE_HIDDEN
        raised = _RAISED.match(self._prose.saved, offset) if tag == "sup" else None
        is_note = raised and is_note_mark(self._prose.last_words(), raised[1])
        if is_note or (can_be_hidden and any(map(_NOTE_LINK.match, settings))):
            self._hidden_kind = NOTE_MARKS
        elif tag in _NO_PROSE or (can_be_hidden and any(map(_HIDING.match, settings))):
            self._hidden_kind = None if tag in _NO_TEXT else HIDDEN
        else:
            return
        self._hidden_by, self._hidden_at, self._depth = tag, offset, 1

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
