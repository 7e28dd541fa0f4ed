"""The paragraphs of an OpenDocument text, with tracked changes accepted. Its notes come last."""

import io
from collections.abc import Iterable, Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from sapar_allen.documents.containers import check_zip, reading
from sapar_allen.documents.notes import is_note_mark
from sapar_allen.documents.passage import Passage
from sapar_allen.documents.word import CODE_STYLES, MAX_MEGABYTES
from sapar_allen.extras import require

_NO_PROSE = ("tracked-changes", "annotation", "note-citation", "table-of-content", "desc", "title")
_SPACES = {"s": " ", "tab": "\t", "line-break": "\n"}


def read_open_document(path: str) -> list[Passage]:
    """Return an `.odt` file's paragraphs, numbered from 1, less code and tables of contents."""
    odfdo = require("odfdo", extra="documents")
    with reading(path, "OpenDocument") as file:
        check_zip(file, path, MAX_MEGABYTES)
        content = odfdo.Document(io.BytesIO(file.read())).get_part("content.xml")
        root = ElementTree.fromstring(content.serialize())
        code = {name.replace(" ", "_20_") for name in CODE_STYLES}
        code |= {_key(one, "name") for one in root.iter() if _key(one, "parent-style-name") in code}
        _drop_note_marks(root)
        notes: list[Element] = []
        texts = list(_paragraphs(root, code, notes))
        texts += [text for note in notes for text in _paragraphs(note, code, [])]
    paragraphs = enumerate(filter(str.strip, texts), start=1)
    return [Passage(text, [(0, number)]) for number, text in paragraphs]


def _drop_note_marks(root: Element) -> None:
    """Blank the numbers of notes that someone typed, and raised by hand."""
    raised = {
        _key(style, "name")
        for style in root.iter()
        if any(_key(part, "text-position").startswith(("super", "33%")) for part in style)
    }
    if not raised:
        return
    for parent in root.iter():
        before = parent.text or ""
        for child in parent:
            if _key(child, "style-name") in raised and is_note_mark(before, child.text or ""):
                child.text = ""
            before = (child.text or "") + (child.tail or "")


def _paragraphs(element: Element, code: set[str], notes: list[Element]) -> Iterator[str]:
    """Yield the text of each paragraph or heading in an element. A frame follows its paragraph.

    Args:
        element: Any part of the document.
        code: The names of the styles of code. A paragraph in one of them gives an empty text.
        notes: The notes that are met are added to it, and not read.
    """
    children: Iterable[Element] = element
    if _name(element) in ("p", "h"):
        frames: list[Element] = []
        text = "".join(_text(element, frames, notes))
        yield "" if _key(element, "style-name") in code else text
        children = frames
    for child in children:
        if _name(child) not in _NO_PROSE:
            yield from _paragraphs(child, code, notes)


def _text(element: Element, frames: list[Element], notes: list[Element]) -> Iterator[str]:
    """Yield the pieces of a paragraph's own text, and put its frames and notes by in the lists."""
    yield (element.text or "").replace("\n", " ")
    for child in element:
        if _name(child) in _SPACES:
            yield _SPACES[_name(child)]
        elif _name(child) == "note":
            notes.append(child)
        elif ":drawing:" in child.tag:
            frames.append(child)
        elif _name(child) not in _NO_PROSE or _name(child) == "title":  # the field, here
            yield from _text(child, frames, notes)
        yield (child.tail or "").replace("\n", " ")


def _name(element: Element) -> str:
    """Return an element's name without its namespace."""
    return element.tag.rpartition("}")[2]


def _key(element: Element, name: str) -> str:
    """Return the value of an element's attribute, in whatever namespace, or else nothing."""
    return next((value for key, value in element.items() if key.endswith(f"}}{name}")), "")
