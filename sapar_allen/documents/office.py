"""What Word's and OpenDocument's files share: they are zipped XML, and give plain paragraphs."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element

from sapar_allen.documents.passage import Passage

MAX_MEGABYTES = 100  # unpacked. A long novel takes a tenth of that
CODE_STYLES = ("source code", "code")  # the names by which a file says that a paragraph is code


def numbered(paragraphs: Iterable[str]) -> list[Passage]:
    """Return the paragraphs that are not blank, numbered from 1."""
    with_text = enumerate(filter(str.strip, paragraphs), start=1)
    return [Passage(text, [(0, number)]) for number, text in with_text]


def name_of(element: Element) -> str:
    """Return an element's name without its namespace."""
    return element.tag.rpartition("}")[2]


def attribute(element: Element | None, name: str) -> str:
    """Return the value of an element's attribute, in whatever namespace, or else nothing."""
    pairs = () if element is None else element.items()
    return next((value for key, value in pairs if key.rpartition("}")[2] == name), "")


def child(element: Element | None, *names: str) -> Element | None:
    """Return the element that these names lead down to, in whatever namespace, if there is one."""
    for name in names:
        children = () if element is None else element
        element = next((one for one in children if name_of(one) == name), None)
    return element
