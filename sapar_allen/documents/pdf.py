"""The lines of a PDF, with their places on the page."""

import ctypes
import re
from collections.abc import Iterator
from typing import Any

import regex

from sapar_allen.documents.containers import reading
from sapar_allen.documents.notes import is_note_mark
from sapar_allen.documents.page_layout import Line, paragraphs_of
from sapar_allen.documents.passage import Passage
from sapar_allen.errors import InputError
from sapar_allen.extras import require

MAX_PAGES = 20_000
_BREAKING_HYPHENS = "\x02\ufffe"  # how the library marks a hyphen at a line's end
_LINE = re.compile(rf"[^\r\n{_BREAKING_HYPHENS}]+[{_BREAKING_HYPHENS}]?")
_WORD = re.compile(r"\S+")
_NUMBER, _NOTES_NUMBER = re.compile(r"\d{1,3}$"), re.compile(r"\d{1,3}")
_RAISED = 0.38  # of a line's height. Other digits stand about a fifth above its foot
_STAMP, _FILLED = 100, 0.8  # a scanner's stamp has fewer characters, and its picture fills more
_MEANINGLESS = regex.compile(r"[\p{Co}\ufffd\x00\x01\x03-\x08\x0e-\x1f]")
_TYPEWRITER = re.compile(rb"Mono|Courier|Consolas|Menlo|CMTT|SFTT")
_CELL_GAP = 1.6  # heights of a line. Justified text has narrower spaces
_SCANNED = "has no text to speak of, only pictures. If it was scanned, run it through OCR first"


def read_pdf(path: str) -> list[Passage]:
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
        raise InputError(f"{path} {next((why for _, why in pages if why), _SCANNED)}")
    passages = paragraphs_of([lines for lines, _ in pages]) + problems
    return sorted(passages, key=lambda passage: passage.number_at(0))


def _page(pdfium: Any, document: Any, index: int) -> tuple[list[Line], str]:
    """Return the lines or, if they cannot be read, why."""
    try:
        page = document[index]
        letters = page.get_textpage()
    except pdfium.PdfiumError:
        return [], "is damaged"
    codes = (pdfium.raw.FPDFText_GetUnicode(letters, k) for k in range(letters.count_chars()))
    text = "".join(map(chr, codes))
    lines, problem = list(_lines(pdfium, letters, text, index + 1)), ""
    if 3 * len(_MEANINGLESS.findall(text)) > len(text):
        lines, problem = [], "has text whose font does not say which letters it shows"
    elif len(text) < _STAMP:
        pictures = [one.get_bounds() for one in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])]
        area = sum((right - left) * (top - bottom) for left, bottom, right, top in pictures)
        if pictures and (not lines or area > _FILLED * page.get_width() * page.get_height()):
            problem = _SCANNED
    page.close()
    return lines, problem


def _lines(pdfium: Any, letters: Any, text: str, page: int) -> Iterator[Line]:
    """A wide gap parts the cells of a table's row, and each cell is a line of its own."""

    def box(index: int) -> tuple[float, float, float, float]:
        return letters.get_charbox(index, loose=True)

    def is_typed(index: int) -> bool:
        name = ctypes.create_string_buffer(200)
        pdfium.raw.FPDFText_GetFontInfo(letters, index, name, len(name), None)
        return bool(_TYPEWRITER.search(name.value))

    def without_notes(word: re.Match[str], foot: float, height: float, *, is_first: bool) -> str:
        """A note's number is raised. It ends a word, or starts the note's own line."""
        number = _NUMBER.search(word[0]) or (is_first and _NOTES_NUMBER.match(word[0]))
        if not number:
            return word[0]
        _, bottom, _, _ = letters.get_charbox(word.start() + number.start())
        before, after = word[0][: number.start()], word[0][number.end() :]
        is_mark = is_note_mark(before, number[0]) or not before
        return before + after if is_mark and bottom > foot + _RAISED * height else word[0]

    for line in _LINE.finditer(text):
        cells: list[list[re.Match[str]]] = []
        for word in _WORD.finditer(text, *line.span()):
            left, bottom, _, top = box(word.start())
            if not cells or left - box(cells[-1][-1].end() - 1)[2] > _CELL_GAP * (top - bottom):
                cells.append([])
            cells[-1].append(word)
        for words in cells:
            start, end = words[0].start(), words[-1].end()
            _, bottom, _, top = box(sum(max(words, key=lambda word: len(word[0])).span()) // 2)
            kept = (
                without_notes(word, bottom, top - bottom, is_first=word is words[0])
                for word in words
            )
            own = re.sub(f"[{_BREAKING_HYPHENS}]", "-", " ".join(filter(None, kept)))
            if not own:
                continue
            own = own.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            is_code = all(is_typed(word.start()) for word in words)
            place = (box(start)[0], box(end - 1)[2], bottom, top - bottom)
            yield Line(own, page, *place, is_code, is_cell=len(cells) > 1)
