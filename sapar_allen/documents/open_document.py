"""The paragraphs of an OpenDocument text, with tracked changes accepted. Its notes come last."""

import io
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

from sapar_allen.documents.containers import check_zip, reading
from sapar_allen.documents.notes import is_note_mark
from sapar_allen.documents.passage import Passage
from sapar_allen.documents.word import CODE_STYLES, MAX_MEGABYTES
from sapar_allen.extras import require

_NO_PROSE = ("tracked-changes", "annotation", "note-citation", "table-of-content", "desc", "title")
_SPACES = {"s": " ", "tab": "\t", "line-break": "\n"}


def read_open_document(path: str) -> list[Passage]:
    odfdo = require("odfdo", extra="documents")
    with reading(path, "OpenDocument") as file:
        check_zip(file, path, MAX_MEGABYTES)
        content = odfdo.Document(io.BytesIO(file.read())).get_part("content.xml")
        root = ElementTree.fromstring(content.serialize())
        code = {name.replace(" ", "_20_") for name in CODE_STYLES}
        code |= {_key(one, "name") for one in root.iter() if _key(one, "parent-style-name") in code}
        _drop_note_marks(root)
        notes: list[Any] = []
        texts = list(_paragraphs(root, code, notes))
        texts += [text for note in notes for text in _paragraphs(note, code, [])]
    paragraphs = enumerate(filter(str.strip, texts), start=1)
    return [Passage(text, [(0, number)]) for number, text in paragraphs]


def _drop_note_marks(root: Any) -> None:
    """These are the ones that someone typed, and raised by hand."""
    raised = {
        _key(style, "name")
        for style in root.iter()
        if any(_key(part, "text-position").startswith(("super", "33%")) for part in style)
    }
    for parent in root.iter() if raised else ():
        before = parent.text or ""
        for child in parent:
            if _key(child, "style-name") in raised and is_note_mark(before, child.text or ""):
                child.text = ""
            before = (child.text or "") + (child.tail or "")


def _paragraphs(element: Any, code: set[str], notes: list[Any]) -> Iterator[str]:
    """A frame in a paragraph follows it. Notes are put by for the caller."""
    if _name(element) in ("p", "h"):
        frames: list[Any] = []
        text = "".join(_text(element, frames, notes))
        yield "" if _key(element, "style-name") in code else text
        element = frames
    for child in element:
        if _name(child) not in _NO_PROSE:
            yield from _paragraphs(child, code, notes)


def _text(element: Any, frames: list[Any], notes: list[Any]) -> Iterator[str]:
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


def _name(element: Any) -> str:
    return element.tag.rpartition("}")[2]


def _key(element: Any, name: str) -> str:
    return next((value for key, value in element.items() if key.endswith(f"}}{name}")), "")
