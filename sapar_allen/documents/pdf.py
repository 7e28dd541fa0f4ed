"""The lines of a PDF, with their places on the page."""

import ctypes
import re
from collections.abc import Iterator
from types import ModuleType
from typing import TYPE_CHECKING

import regex

from sapar_allen.documents.containers import reading
from sapar_allen.documents.notes import is_note_mark
from sapar_allen.documents.page_layout import PrintedLine, paragraphs_of
from sapar_allen.documents.passage import Passage
from sapar_allen.errors import InputError
from sapar_allen.extras import require

if TYPE_CHECKING:
    from pypdfium2 import PdfDocument, PdfTextPage

MAX_PAGES = 20_000
_BREAKING_HYPHENS = "\x02\ufffe"  # how the library marks a hyphen at a line's end
_LINE = re.compile(rf"[^\r\n{_BREAKING_HYPHENS}]+[{_BREAKING_HYPHENS}]?")
_WORD = re.compile(r"\S+")
_NUMBER = re.compile(r"\d{1,3}$")
_NOTES_NUMBER = re.compile(r"\d{1,3}")
_RAISED = 0.38  # of a line's height. Other digits stand about a fifth above its foot
_STAMP, _FILLED = 100, 0.8  # a scanner's stamp has fewer characters, and its picture fills more
_MEANINGLESS = regex.compile(r"[\p{Co}\ufffd\x00\x01\x03-\x08\x0e-\x1f]")
_TYPEWRITER = re.compile(rb"Mono|Courier|Consolas|Menlo|CMTT|SFTT")
_CELL_GAP = 1.6  # heights of a line. Justified text has narrower spaces
_SCANNED = "has no text to speak of, only pictures. If it was scanned, run it through OCR first"


def read_pdf(path: str) -> list[Passage]:
    """Return a PDF's paragraphs, numbered by page, and a problem for each unreadable page."""
    pdfium = require("pypdfium2", extra="documents")
    with reading(path, "PDF") as file:
        try:
            document = pdfium.PdfDocument(file)
        except pdfium.PdfiumError as error:
            if "password" in str(error).lower() or "security" in str(error).lower():
                raise InputError(f"{path} is encrypted. Save a copy with no password") from None
            raise
        try:
            if len(document) > MAX_PAGES:
                raise InputError(f"{path} is over the limit of {MAX_PAGES:,} pages. Split it")
            pages = [_page(pdfium, document, index) for index in range(len(document))]
        finally:
            document.close()
    problems = [
        Passage("", [(0, number)], problem=f"this page {problem}")
        for number, (_, problem) in enumerate(pages, start=1)
        if problem
    ]
    if not any(lines for lines, _ in pages):
        reason = next((why for _, why in pages if why), _SCANNED)
        raise InputError(f"{path} {reason}")
    passages = paragraphs_of([lines for lines, _ in pages]) + problems
    return sorted(passages, key=lambda passage: passage.number_at(0))


def _page(pdfium: ModuleType, document: "PdfDocument", index: int) -> tuple[list[PrintedLine], str]:
    """Return a page's lines, and why its text cannot be read, which is empty if it can."""
    try:
        page = document[index]
        letters = page.get_textpage()
    except pdfium.PdfiumError:
        return [], "is damaged"
    codes = (pdfium.raw.FPDFText_GetUnicode(letters, k) for k in range(letters.count_chars()))
    text = "".join(map(chr, codes))
    lines = list(_lines(pdfium, letters, text, index + 1))
    problem = ""
    if 3 * len(_MEANINGLESS.findall(text)) > len(text):
        lines = []
        problem = "has text whose font does not say which letters it shows"
    elif len(text) < _STAMP:
        pictures = [one.get_bounds() for one in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])]
        area = sum((right - left) * (top - bottom) for left, bottom, right, top in pictures)
        if pictures and (not lines or area > _FILLED * page.get_width() * page.get_height()):
            problem = _SCANNED
    page.close()
    return lines, problem


def _lines(
    pdfium: ModuleType, letters: "PdfTextPage", text: str, page: int
) -> Iterator[PrintedLine]:
    """Yield the lines of a page, whose `letters` spell `text`, each with its place.

    A wide gap parts the cells of a table's row, and each cell is a line of its own.
    """

    def box(index: int) -> tuple[float, float, float, float]:
        """Return a letter's left, bottom, right and top, at the full height of its font."""
        return letters.get_charbox(index, loose=True)

    def is_typed(index: int) -> bool:
        """Say if a letter is in a typewriter's font."""
        name = ctypes.create_string_buffer(200)
        pdfium.raw.FPDFText_GetFontInfo(letters, index, name, len(name), None)
        return bool(_TYPEWRITER.search(name.value))

    def without_notes(word: re.Match[str], foot: float, height: float, *, is_first: bool) -> str:
        """Return a word less a note's raised number, which ends a word or starts a line."""
        number = _NUMBER.search(word[0]) or (is_first and _NOTES_NUMBER.match(word[0]))
        if not number:
            return word[0]
        _, bottom, _, _ = letters.get_charbox(word.start() + number.start())
        before, after = word[0][: number.start()], word[0][number.end() :]
        is_mark = is_note_mark(before, number[0]) or not before
        is_raised = bottom > foot + _RAISED * height
        return before + after if is_mark and is_raised else word[0]

    for line in _LINE.finditer(text):
        cells: list[list[re.Match[str]]] = []
        for word in _WORD.finditer(text, *line.span()):
            left, bottom, _, top = box(word.start())
            if not cells or left - box(cells[-1][-1].end() - 1)[2] > _CELL_GAP * (top - bottom):
                cells.append([])
            cells[-1].append(word)
        for words in cells:
            start, end = words[0].start(), words[-1].end()
            longest = max(words, key=lambda word: len(word[0]))
            _, bottom, _, top = box((longest.start() + longest.end()) // 2)
            kept = (
                without_notes(word, bottom, top - bottom, is_first=word is words[0])
                for word in words
            )
            own = re.sub(f"[{_BREAKING_HYPHENS}]", "-", " ".join(filter(None, kept)))
            if not own:
                continue
            own = own.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            is_code = all(is_typed(word.start()) for word in words)
            left, right = box(start)[0], box(end - 1)[2]
            is_cell = len(cells) > 1
            yield PrintedLine(own, page, left, right, bottom, top - bottom, is_code, is_cell)
