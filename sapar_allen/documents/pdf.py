"""The lines of a PDF. Their text and their order are PDFium's, and each gains its place."""

import ctypes
import math
import re
import threading
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from statistics import mode
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

from sapar_allen.documents.containers import reading
from sapar_allen.documents.notes import as_raised, read_raised
from sapar_allen.documents.page_margins import without_margins
from sapar_allen.documents.paragraphs import PrintedLine, paragraphs_of
from sapar_allen.documents.passage import Passage
from sapar_allen.documents.sieve import NOTE_MARKS, Sieve
from sapar_allen.errors import InputError
from sapar_allen.extras import require
from sapar_allen.patterns import lazy_re, lazy_regex

if TYPE_CHECKING:
    from pypdfium2 import PdfDocument, PdfPage

MAX_PAGES = 20_000
_ONE_AT_A_TIME = threading.Lock()  # PDFium must never run in two threads at once
_BREAKING_HYPHENS = "\x02\ufffe"  # how the library marks a hyphen at a line's end
_LINE = lazy_re(rf"(?=\S)[^\r\n{_BREAKING_HYPHENS}]*\S")
_WORD = lazy_re(r"\S+")
_ACCENTS = {  # each as it stands alone, and as it joins a letter
    **{"`": "\u0300", "´": "\u0301", "ˆ": "\u0302", "˜": "\u0303", "¯": "\u0304", "˘": "\u0306"},
    **{"˙": "\u0307", "¨": "\u0308", "˚": "\u030a", "˝": "\u030b", "ˇ": "\u030c", "¸": "\u0327"},
}
# What the plain text can get wrong: an accent before its letter, or a number that may be raised.
_DOUBTFUL = lazy_re(rf"(?P<accent>[{''.join(_ACCENTS)}]) ?[^\W\d]|\d+(?:[,–]\d+)*")
_SMALL, _RAISED = 0.58, 0.17  # of the print's size. A plain digit is 0.7 high, and stands at 0
_STAMP, _FILLED = 100, 0.8  # a scanner's stamp has fewer characters, and its picture fills more
_MEANINGLESS = lazy_regex(r"[\p{Co}\ufffd\x00\x01\x03-\x08\x0e-\x1f]")
_SCANNED = "has no text to speak of, only pictures. If it was scanned, run it through OCR first"


def read_pdf(path: str, sieve: Sieve) -> list[Passage]:
    """Return a PDF's paragraphs, numbered by page, and a problem for each unreadable page."""
    pdfium = require("pypdfium2", extra="documents")
    with (
        _ONE_AT_A_TIME,
        reading(path, "PDF", pdfium.PdfiumError) as file,
        closing(_opened(pdfium, file, path)) as document,
    ):
        if len(document) > MAX_PAGES:
            raise InputError(f"{path} is over the limit of {MAX_PAGES:,} pages. Split it")
        pages = [_page(pdfium, document, index, sieve) for index in range(len(document))]
    problems = {number: why for number, (_, why) in enumerate(pages, start=1) if why}
    if not any(lines for lines, _ in pages):
        raise InputError(f"{path} {next(iter(problems.values()), _SCANNED)}")
    # A few pictures are a text's figures. If most pages are, the text itself was scanned.
    pictures = [number for number, why in problems.items() if why == _SCANNED]
    if 2 * len(pictures) <= len(pages):
        sieve.picture_pages += len(pictures)
        problems = {number: why for number, why in problems.items() if why != _SCANNED}

    passages = paragraphs_of(without_margins([lines for lines, _ in pages], sieve))
    for number, why in problems.items():
        passages.append(Passage("", [(0, number)], problem=f"this page {why}"))
    return sorted(passages, key=lambda passage: passage.number_at(0))


def _opened(pdfium: Any, file: BinaryIO, path: str) -> "PdfDocument":
    try:
        return pdfium.PdfDocument(file)
    except pdfium.PdfiumError as error:
        if "password" in str(error).lower() or "security" in str(error).lower():
            raise InputError(f"{path} is encrypted. Save a copy with no password") from None
        raise


def _page(
    pdfium: Any, document: "PdfDocument", index: int, sieve: Sieve
) -> tuple[list[PrintedLine], str]:
    """Return a page's lines, and why its text cannot be read, which is empty if it can."""
    try:
        with closing(document[index]) as page:
            letters = _Letters(pdfium.raw, page)
            if 3 * len(_MEANINGLESS.findall(letters.text)) > len(letters.text):
                return [], "has text whose font does not say which letters it shows"
            lines = list(letters.lines(index + 1, sieve))
            if len(letters.text) < _STAMP:
                pictures = page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])
                boxes = [picture.get_bounds() for picture in pictures]
                area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
                if boxes and (not lines or area > _FILLED * math.prod(page.get_size())):
                    return lines, _SCANNED
            return lines, ""
    except pdfium.PdfiumError:
        return [], "is damaged"


def _with_raised(before: str, digits: str, after: str, sieve: Sieve) -> str:
    """Return the start of a line with some raised digits added, unless they number a note."""
    if not before:  # they open a footnote
        sieve.leave_out(NOTE_MARKS, digits)
        return ""
    if after[:1].isdigit():  # they are a fraction's upper half
        return f"{before} {digits}/"
    if before.rstrip("\r\n").endswith(" ") and after[:1].isalpha():  # as in ¹⁴C
        return before + as_raised(digits)
    before = before.rstrip("\r\n")
    return before + read_raised(before.rstrip(), digits, sieve)


class _Place(NamedTuple):
    """Where a letter stands, measured along its own line and across it, however that is turned."""

    along: float
    level: float
    size: float
    angle: float  # of its line, anticlockwise, in degrees


class _Letters:
    """The text of one page, and the place of each of its letters."""

    def __init__(self, library: Any, page: "PdfPage") -> None:
        self._library = library
        self._load(page)
        # The library puts text in order only if it stands upright, so the page is turned to it.
        angles = [self._place(line.start()).angle for line in _LINE.finditer(self.text)]
        turn = round(mode(angles or [0]) / 90) * 90 % 360
        if turn != page.get_rotation():
            page.set_rotation(turn)
            self._load(page)

    def lines(self, page_number: int, sieve: Sieve) -> Iterator[PrintedLine]:
        """Yield the lines in the library's order."""
        for start, end in self._line_spans():
            longest = max(_WORD.finditer(self.text, start, end), key=lambda word: len(word[0]))
            first, last = self._place(start), self._place(end - 1)
            usual = self._place((longest.start() + longest.end()) // 2)
            text = self._mended(start, end, usual, sieve)
            text = re.sub(f"[{_BREAKING_HYPHENS}]", "-", " ".join(text.split()))
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            if text:
                yield PrintedLine(
                    text, page_number, first.along, last.along, usual.level, usual.size, first.size
                )

    def _line_spans(self) -> list[tuple[int, int]]:
        """Return each line's start and end. The library also breaks one beside raised text."""
        spans: list[tuple[int, int]] = []
        for line in _LINE.finditer(self.text):
            start, end = line.span()
            if spans:
                last, first = self._place(spans[-1][1] - 1), self._place(start)
                size = max(last.size, first.size)
                is_level = abs(first.level - last.level) < 0.6 * size
                step = first.along - last.along
                is_small = size < 0.85 * self._place(spans[-1][0]).size
                is_fraction = is_small and abs(step) < size and last.level - first.level < 2 * size
                if is_fraction or (is_level and 0 < step < 2 * size):
                    start, _ = spans.pop()
            spans.append((start, end))
        return spans

    def _mended(self, start: int, end: int, usual: _Place, sieve: Sieve) -> str:
        """Return a line's text with each accent on its letter, and with raised numbers read."""

        def is_raised(index: int) -> bool:
            """Say if a digit is small, and stands above the line."""
            foot, head = self._extent(index, usual.angle)
            return head - foot < _SMALL * usual.size and foot > usual.level + _RAISED * usual.size

        text, position = "", start
        for found in _DOUBTFUL.finditer(self.text, start, end):
            text += self.text[position : found.start()]
            position = found.end()
            if found["accent"]:
                text += self._accented(found, usual.size)
            elif not (is_raised(found.start()) or is_raised(found.end() - 1)):
                text += found[0]
            else:
                for raised, group in groupby(range(*found.span()), is_raised):
                    indices = list(group)
                    digits = self.text[indices[0] : indices[-1] + 1]
                    if raised:
                        after = self.text[indices[-1] + 1 : min(end, indices[-1] + 4)]
                        text = _with_raised(text, digits, after.lstrip("\r\n"), sieve)
                    else:
                        text += digits
        return (text + self.text[position:end]).replace("/\r\n", "/")

    def _accented(self, found: re.Match[str], size: float) -> str:
        """Return an accent and the next letter as one, unless the accent only stands beside it."""
        accent, letter = self._place(found.start()), self._place(found.end() - 1)
        if abs(letter.along - accent.along) > size / 4:
            return found[0]
        plain = found[0][-1].replace("ı", "i")
        return unicodedata.normalize("NFC", plain + _ACCENTS[found["accent"]])

    def _load(self, page: "PdfPage") -> None:
        self._letters = page.get_textpage()
        indices = range(self._letters.count_chars())
        codes = (self._library.FPDFText_GetUnicode(self._letters.raw, index) for index in indices)
        self.text = "".join(map(chr, codes))

    def _extent(self, index: int, angle: float) -> tuple[float, float]:
        """Return the levels of a letter's foot and head, in a line that runs at this angle."""
        left, bottom, right, top = self._letters.get_charbox(index)
        cosine, sine = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        levels = [y * cosine - x * sine for x in (left, right) for y in (bottom, top)]
        return min(levels), max(levels)

    def _place(self, index: int) -> _Place:
        x, y, matrix = ctypes.c_double(), ctypes.c_double(), self._library.FS_MATRIX()
        self._library.FPDFText_GetCharOrigin(self._letters.raw, index, x, y)
        self._library.FPDFText_GetMatrix(self._letters.raw, index, matrix)
        size = self._library.FPDFText_GetFontSize(self._letters.raw, index)
        angle = math.atan2(matrix.b, matrix.a)
        cosine, sine = math.cos(angle), math.sin(angle)
        return _Place(
            along=x.value * cosine + y.value * sine,
            level=y.value * cosine - x.value * sine,
            size=abs(size * (matrix.d * cosine - matrix.c * sine)),
            angle=round(math.degrees(angle)),
        )
