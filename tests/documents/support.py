"""Write small documents, and read them as every command does."""

import io
import zipfile

import pytest

from sapar_allen.corpora.treebank import Treebank
from sapar_allen.inputs.sources import Sources
from sapar_allen.trees.escapes import plain_text

for library in ("openpyxl", "pyarrow", "pypdfium2", "pyromark"):
    pytest.importorskip(library)


def records(*paths, **options):
    paths = list(map(str, paths))
    return list(Sources(paths, None, Treebank(), plain_format="text", **options).items())


def sentences(path, **options):
    """Return each sentence's words with spaces between them, or else its problem."""
    return [
        getattr(x, "problem", "") or " ".join(map(plain_text, x.sentence.words))
        for x in records(path, **options)
    ]


def texts(path, **options):
    """Return each sentence as it was typed, or else its problem."""
    return [getattr(x, "problem", "") or x.sentence.text for x in records(path, **options)]


def zip_of(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as file:
        for name, content in members.items():
            file.writestr(name, content)
    return buffer.getvalue()


def word_file(body, styles="", footnotes=""):
    spaces = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("w", "m", "mc", "wps"))
    relation = '<Relationship Type="urn:kinds/{}" Target="{}"/>'.format
    parts = relation("styles", "styles.xml") + relation("footnotes", "/word/notes.xml")
    return zip_of(
        {
            "_rels/.rels": f"<r>{relation('officeDocument', 'word/document2.xml')}</r>",
            "word/_rels/document2.xml.rels": f"<r>{parts}</r>",
            "word/document2.xml": f"<w:document {spaces}><w:body>{body}</w:body></w:document>",
            "word/styles.xml": f"<w:styles {spaces}>{styles}</w:styles>",
            "word/notes.xml": f"<w:footnotes {spaces}>{footnotes}</w:footnotes>",
        }
    )


def run(text, settings=""):
    return f"<w:r><w:rPr>{settings}</w:rPr><w:t>{text}</w:t></w:r>"


def open_document(body, styles=""):
    spaces = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("office", "text", "style"))
    spaces += ' xmlns:draw="urn:drawing:1.0"'
    content = f"<office:styles>{styles}</office:styles><office:text>{body}</office:text>"
    return zip_of({"content.xml": f"<office:document {spaces}>{content}</office:document>"})


def typeset(source):
    typst = pytest.importorskip("typst")
    return typst.compile(f"#set smartquote(enabled: false)\n{source}".encode(), format="pdf")
