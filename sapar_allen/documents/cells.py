"""The prose of a table's cell, which people typed, and which can have some HTML in it."""

import html
import re

from sapar_allen.documents.html import ENTITY, KNOWN_TAGS, NEED_NO_PARTNER, SPOKEN_OF, HtmlReader
from sapar_allen.documents.marked_text import MarkedText
from sapar_allen.documents.passage import Passage
from sapar_allen.documents.sieve import Sieve
from sapar_allen.patterns import lazy_re

_ATTRIBUTES = r"""(?:\s+[\w:-]+\s*=\s*(?:"[^"<>]*"|'[^'<>]*'|[^\s<>"']+))*\s*/?"""
_TAG = lazy_re(
    rf"<(?P<end>/?)(?P<name>{'|'.join(sorted(KNOWN_TAGS))}){_ATTRIBUTES}>", re.IGNORECASE
)


def has_markup(text: str) -> bool:
    """Say if a text that people typed has a tag or an entity that is meant as HTML."""
    if _tags_in_use(text):
        return True
    return any(html.unescape(entity) != entity for entity in re.findall(ENTITY, text))


def read_cell(saved: str, sieve: Sieve) -> list[Passage]:
    """Return the prose of a table's cell that has some HTML in it.

    People typed most of a cell, so its lines stay lines, and `a <b and c> d` stays text.
    """
    position = 0
    reader = HtmlReader(MarkedText(saved, sieve), keeps_lines=True)
    for tag in _tags_in_use(saved):
        reader.add_text(position, tag.start())
        reader.read(*tag.span())
        position = tag.end()
    reader.add_text(position, len(saved))
    return reader.finish()


def _tags_in_use(typed: str) -> list[re.Match[str]]:
    """Return the tags of a typed text, less those that it only speaks of.

    A tag is spoken of if it is quoted, if it is followed by "tag", or if it has no partner that it
    needs: "Use <b> for bold."
    """
    tags = [tag for tag in _TAG.finditer(typed) if not SPOKEN_OF.match(typed, tag.start())]
    opened = {tag["name"].lower() for tag in tags if not tag["end"]}
    closed = {tag["name"].lower() for tag in tags if tag["end"]}
    in_use = (opened & closed) | NEED_NO_PARTNER
    return [tag for tag in tags if tag["name"].lower() in in_use or "=" in tag[0]]
