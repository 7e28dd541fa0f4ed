"""The paragraphs of an OpenDocument text, with tracked changes accepted. Its notes come last."""

import zipfile
from collections.abc import Iterable, Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from sapar_allen.documents.containers import check_zip, reading
from sapar_allen.documents.notes import read_raised
from sapar_allen.documents.office import (
    CODE_STYLES,
    MAX_MEGABYTES,
    attribute,
    child,
    name_of,
    numbered,
)
from sapar_allen.documents.passage import Passage
from sapar_allen.documents.sieve import CODE, CONTENTS, HIDDEN, NOTE_MARKS, Sieve
from sapar_allen.patterns import lazy_re

_SPACES = {"s": " ", "tab": "\t", "line-break": "\n"}
_RAISED = lazy_re(r"super|[1-9]\d")  # or by so many hundredths of the line
_LEFT_OUT = {
    **dict.fromkeys(["tracked-changes", "annotation", "placeholder", "ruby-text"], HIDDEN),
    "hidden-text": HIDDEN,
    "note-citation": NOTE_MARKS,
    "table-of-content": CONTENTS,
}


def read_open_document(path: str, sieve: Sieve) -> list[Passage]:
    """Return an `.odt` file's paragraphs, numbered from 1, less code and tables of contents."""
    with reading(path, "OpenDocument") as file:
        check_zip(file, path, MAX_MEGABYTES)
        with zipfile.ZipFile(file) as archive:
            root = ElementTree.parse(archive.open("content.xml")).getroot()
        reader = _OpenDocumentReader(root, sieve)
        texts = list(reader.paragraphs(root))
        for note in reader.notes:
            texts += reader.paragraphs(note)
    return numbered(texts)


class _OpenDocumentReader:
    """Walks the XML of an OpenDocument text.

    Attributes:
        notes: The notes that were met. They are put by, and not read where they stand.
    """

    def __init__(self, root: Element, sieve: Sieve) -> None:
        styles = (one for one in root.iter() if name_of(one) == "style")
        self._styles = {attribute(style, "name"): style for style in styles}
        self._sieve = sieve
        self.notes: list[Element] = []

    def paragraphs(self, element: Element) -> Iterator[str]:
        """Yield the text of each paragraph or heading in an element. A frame follows its own."""
        parts: Iterable[Element] = element
        if name_of(element) in ("p", "h"):
            pieces: list[str] = []
            frames: list[Element] = []
            self._gather(element, pieces, frames)
            yield "".join(pieces)
            parts = frames
        for part in filter(self._is_kept, parts):
            yield from self.paragraphs(part)

    def _gather(self, element: Element, pieces: list[str], frames: list[Element]) -> None:
        """Add the text in a part of a paragraph to `pieces`, and its frames to `frames`."""
        text = (element.text or "").replace("\n", " ")
        if _RAISED.match(self._setting(element, "text-position")):
            text = read_raised("".join(pieces[-5:]), text, self._sieve)
        pieces.append(text)
        for part in element:
            if name_of(part) in _SPACES:
                pieces.append(_SPACES[name_of(part)])
            elif name_of(part) == "note":
                self.notes.append(part)
            elif ":drawing:" in part.tag:
                frames.append(part)
            elif self._is_kept(part):
                self._gather(part, pieces, frames)
            pieces.append((part.tail or "").replace("\n", " "))

    def _is_kept(self, element: Element) -> bool:
        """Say if an element is to be read. One that the file marks as no prose is counted."""
        if name_of(element) == "object":  # a formula or a chart, which has a file of its own
            self._sieve.words[CODE] += 1
            return False
        kind = _LEFT_OUT.get(name_of(element))
        if name_of(element) == "p":
            style = attribute(element, "style-name")
            names = (style, attribute(self._styles.get(style), "parent-style-name"))
            if any(name.replace("_20_", " ").lower() in CODE_STYLES for name in names):
                kind = CODE
        if "none" in (attribute(element, "display"), self._setting(element, "display")):
            kind = HIDDEN
        if kind:
            self._sieve.leave_out(kind, " ".join(element.itertext()))
        return not kind

    def _setting(self, element: Element, name: str) -> str:
        """Return a setting of the text in an element, as its style gives it."""
        style = self._styles.get(attribute(element, "style-name"))
        return attribute(child(style, "text-properties"), name)
