"""The formats of documents, behind one call."""

import re
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple

from sapar_allen.documents.passage import Passage
from sapar_allen.documents.sieve import Sieve
from sapar_allen.errors import InputError
from sapar_allen.files.lines import LongLine, is_undecodable, saved_lines
from sapar_allen.patterns import lazy_re

MAX_MARKUP = 50_000_000  # characters in a file of HTML or Markdown
# Memory grows with the markup more than with the text. So each format has its characters that
# start markup, the most of them that a text can have, and what a message calls them.
MARKUP = {
    "html": ("<", 2_000_000, "tags"),
    "markdown": ("\n*_[<>|`&\\~$", 1_000_000, "lines and marks"),
}
_AS_IN_BROWSERS = {"iso-8859-1": "cp1252", "us-ascii": "cp1252", "gb2312": "gb18030"}
_CHARSET = lazy_re(r"""<(?:meta[^>]{0,200}charset|\?xml[^>]{0,50}encoding)=["']?([\w-]+)""", re.I)


class Format(NamedTuple):
    """A kind of document: the suffixes of its files, and how it is read."""

    suffixes: tuple[str, ...]
    unit: str  # what the numbers of its passages count
    reader: str  # a module of this folder and its function, which is imported when it is needed

    def read(self, given: str, sieve: Sieve) -> list[Passage]:
        """Return the prose of a document, which is given as markup's text or any other's path."""
        return resolve_name(f"{__package__}.{self.reader}")(given, sieve)


DOCUMENTS = {
    "html": Format((".html", ".htm", ".xhtml"), "line", "html:read_html"),
    "markdown": Format((".md", ".markdown"), "line", "markdown:read_markdown"),
    "docx": Format((".docx",), "paragraph", "word:read_word"),
    "odt": Format((".odt",), "paragraph", "open_document:read_open_document"),
    "pdf": Format((".pdf",), "page", "pdf:read_pdf"),
}


def passages_in(path: str, name: str, encoding: str, sieve: Sieve) -> list[Passage]:
    """Return the prose of a file, in the format that has this `name` in `DOCUMENTS`.

    A page that is not in `encoding` is read in the one that it names.
    """
    if name in MARKUP:
        saved = _markup(path, encoding)
        passages = passages_in_markup(saved, name, sieve, path)
    else:
        saved = path
        passages = DOCUMENTS[name].read(path, sieve)
    if saved.strip() and not passages and name != "markdown":
        raise InputError(f"{path} has no prose. It is empty, or has only pictures, code or scripts")
    return passages


def passages_in_markup(saved: str, name: str, sieve: Sieve, called: str) -> list[Passage]:
    """Return the prose of a text in `html` or `markdown`. Messages name the text as `called`."""
    marks, most, what = MARKUP[name]
    if len(saved) > MAX_MARKUP:
        raise InputError(f"{called} is over the limit of {MAX_MARKUP:,} characters. Split it")
    if sum(map(saved.count, marks)) > most:
        raise InputError(f"{called} is over the limit of {most:,} {what}. Split it")
    return DOCUMENTS[name].read(saved, sieve)


def _markup(path: str, encoding: str) -> str:
    """Return the text of a file of HTML or Markdown, in `encoding` or else in its own."""
    saved = _whole_text(path, encoding)
    if is_undecodable(saved) and Path(path).is_file() and (named := _CHARSET.search(saved[:5000])):
        saved = _whole_text(path, _AS_IN_BROWSERS.get(named[1].lower(), named[1]))
    if "\0" in saved:
        raise InputError(f"{path} is damaged, or is not text: it holds a NUL character")
    return saved


def _whole_text(path: str, encoding: str) -> str:
    """Return a file's text as it was saved, if it is within `MAX_MARKUP`."""
    lines, size = [], 0
    for line in saved_lines(path, encoding, MAX_MARKUP):
        size += line.size + 1 if isinstance(line, LongLine) else len(line)
        if size > MAX_MARKUP:
            raise InputError(f"{path} is over the limit of {MAX_MARKUP:,} characters. Split it")
        lines.append(line)
    return "".join(lines)
