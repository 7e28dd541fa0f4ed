"""The paragraphs of a Word file, with tracked changes accepted. Its notes come last."""

import posixpath
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from sapar_allen.documents.containers import check_zip, reading
from sapar_allen.documents.notes import as_raised, read_raised
from sapar_allen.documents.office import (
    CODE_STYLES,
    MAX_MEGABYTES,
    attribute,
    child,
    name_of,
    numbered,
)
from sapar_allen.documents.passage import Passage
from sapar_allen.documents.sieve import CODE, CONTENTS, HIDDEN, Sieve

_CHARACTERS = {
    **dict.fromkeys(["tab", "ptab"], "\t"),
    **dict.fromkeys(["br", "cr"], "\n"),
    "noBreakHyphen": "-",
    "softHyphen": "\u00ad",
}
# By the letter that has each one's code in the font Symbol.
_SYMBOLS = dict(zip("abgdelmpsDSW±°´£³»¹-¸", "αβγδελµπσΔΣΩ±°×≤≥≈≠−÷", strict=True))
_LEFT_OUT = {"del": HIDDEN, "moveFrom": HIDDEN, "rt": HIDDEN, "oMathPara": CODE}  # rt: pinyin
_PASTED = "a part of this file is another document, pasted in whole. Open it in Word and save it"


def read_word(path: str, sieve: Sieve) -> list[Passage]:
    """Return a `.docx` file's paragraphs, numbered from 1, less code and tables of contents."""
    with reading(path, "Word") as file:
        check_zip(file, path, MAX_MEGABYTES)
        with zipfile.ZipFile(file) as archive:
            main = _related_parts(archive, "")["officeDocument"]
            parts = _related_parts(archive, main)
            styles = archive.read(parts["styles"]) if "styles" in parts else "<styles/>"
            reader = _WordReader(ElementTree.fromstring(styles), sieve)
            texts: list[str] = []
            for name in filter(None, [main, parts.get("footnotes"), parts.get("endnotes")]):
                texts += reader.paragraphs(ElementTree.parse(archive.open(name)).getroot())
    passages = numbered(texts)
    if "aFChunk" in parts:
        passages.append(Passage("", [(0, len(passages) + 1)], problem=_PASTED))
    return passages


def _related_parts(archive: zipfile.ZipFile, part: str) -> dict[str, str]:
    """Return the names of the parts that a part refers to, by their kinds, such as `styles`."""
    folder, name = posixpath.split(part)
    listing = posixpath.join(folder, "_rels", f"{name}.rels")
    if part and listing not in archive.namelist():
        return {}
    related = {}
    for relation in ElementTree.fromstring(archive.read(listing)):
        kind = posixpath.basename(attribute(relation, "Type"))
        target = posixpath.join(folder, attribute(relation, "Target"))
        related[kind] = posixpath.normpath(target).lstrip("/")
    return related


class _WordReader:
    """Walks the XML of a Word file, in which all text stands in `t` elements, within runs."""

    def __init__(self, styles: Element, sieve: Sieve) -> None:
        self._styles = {attribute(style, "styleId"): style for style in styles}
        self._sieve = sieve

    def paragraphs(self, element: Element) -> Iterator[str]:
        """Yield the text of each paragraph in an element. A text box follows its paragraph."""
        pieces: list[str] = []
        boxes: list[Element] = []
        for paragraph in self._paragraphs_in(element):
            self._gather(paragraph, pieces, boxes)
            settings = child(paragraph, "pPr")
            is_drop_cap = attribute(child(settings, "framePr"), "dropCap") in ("drop", "margin")
            if is_drop_cap or child(settings, "rPr", "del") is not None:  # or its end was deleted
                continue
            yield "".join(pieces)
            for box in boxes:
                yield from self.paragraphs(box)
            pieces, boxes = [], []
        yield "".join(pieces)

    def _paragraphs_in(self, element: Element) -> Iterator[Element]:
        for part in self._parts_to_read(element):
            if name_of(part) == "p":
                yield part
            else:
                yield from self._paragraphs_in(part)

    def _gather(self, element: Element, pieces: list[str], boxes: list[Element]) -> None:
        """Add the text in a part of a paragraph to `pieces`, and its text boxes to `boxes`."""
        for part in self._parts_to_read(element):
            name = name_of(part)
            if name == "t":
                text = (part.text or "").replace("\n", " ")
                if self._is_raised(element, text):
                    text = read_raised("".join(pieces[-5:]), text, self._sieve)
                pieces.append(text)
            elif name in _CHARACTERS:
                pieces.append(_CHARACTERS[name])
            elif name == "sym":
                letter = chr(int(attribute(part, "char")[-2:] or "20", 16))
                is_known = attribute(part, "font") == "Symbol" and letter in _SYMBOLS
                pieces.append(_SYMBOLS[letter] if is_known else "□")
            elif name == "txbxContent":
                boxes.append(part)
            elif name == "oMath":
                pieces.append(_formula(part))
            else:
                self._gather(part, pieces, boxes)

    def _parts_to_read(self, element: Element) -> Iterator[Element]:
        """Yield an element's children, less settings and what the file marks as no prose."""
        if name_of(element) == "AlternateContent" and len(element):  # each child says the same
            yield max(element, key=lambda choice: len(_all_text(choice)))
            return
        for part in element:
            if name_of(part).endswith("Pr"):
                continue
            if kind := self._why_left_out(part):
                self._sieve.leave_out(kind, _all_text(part))
            else:
                yield part

    def _why_left_out(self, element: Element) -> str | None:
        """Return the kind of text that an element is, if it is no prose."""
        name = name_of(element)
        if name == "p":
            style = self._styles.get(attribute(child(element, "pPr", "pStyle"), "val"))
            style_name = attribute(child(style, "name"), "val").lower()
            if style_name in CODE_STYLES:
                return CODE
            if style_name[:4] == "toc " and style_name[4:].isdigit():
                return CONTENTS
            is_hidden = _is_on(child(style, "rPr", "vanish"))
        elif name == "r":
            is_hidden = _is_on(self._setting(element, "vanish"))
        else:
            is_hidden = name == "sdt" and _is_on(child(element, "sdtPr", "showingPlcHdr"))
        return HIDDEN if is_hidden else _LEFT_OUT.get(name)

    def _is_raised(self, run: Element, text: str) -> bool:
        """Say if a run is a superscript, or a short number that was moved up by hand."""
        if attribute(self._setting(run, "vertAlign"), "val") == "superscript":
            return True
        half_points = attribute(self._setting(run, "position"), "val")
        return text.isdigit() and len(text) < 3 and half_points.isdigit() and int(half_points) >= 5

    def _setting(self, run: Element, name: str) -> Element | None:
        """Return a setting of a run, which is its own or else its style's."""
        if (settings := child(run, "rPr")) is None:
            return None
        if (own := child(settings, name)) is not None:
            return own
        style_id = attribute(child(settings, "rStyle"), "val")
        return child(self._styles.get(style_id), "rPr", name) if style_id else None


def _is_on(switch: Element | None) -> bool:
    return switch is not None and attribute(switch, "val") not in ("0", "false", "off")


def _all_text(element: Element) -> str:
    """Return all the text below an element, for counting it."""
    texts = {"t": "", "delText": "", "p": " "}
    parts = (part for part in element.iter() if name_of(part) in texts)
    return "".join(part.text or texts[name_of(part)] for part in parts)


def _formula(element: Element) -> str:
    """Return a formula as one would type it, such as 1/2 or x². It is a word of its sentence."""
    name = name_of(element)
    if name == "t":
        return element.text or ""
    parts = [_formula(part) for part in element if not name_of(part).endswith("Pr")]
    if name == "f":
        return " " + "/".join(part if part.isalnum() else f"({part})" for part in parts)
    if name == "rad":
        return f"{as_raised(''.join(parts[:-1]))}√{''.join(parts[-1:])}"
    if name == "nary":  # a sum or an integral: its limits, and then its body
        sign = attribute(child(element, "naryPr", "chr"), "val") or "∫"
        return f"{sign}{''.join(parts[:-1])} {''.join(parts[-1:])}"
    if name == "d":
        opening, closing = (child(element, "dPr", side) for side in ("begChr", "endChr"))
        return (
            ("(" if opening is None else attribute(opening, "val"))
            + ",".join(parts)
            + (")" if closing is None else attribute(closing, "val"))
        )
    text = "".join(parts)
    if name == "sup" and text:
        return as_raised(text) if text.isdigit() else f"^{text}"
    return text.strip()
