"""The paragraphs of a Word file, with tracked changes accepted. Its notes come last."""

import io
import re
import zipfile
from typing import BinaryIO

from sapar_allen.documents.containers import MEDIA, check_zip, reading
from sapar_allen.documents.html import read_html
from sapar_allen.documents.passage import Passage
from sapar_allen.extras import require

MAX_MEGABYTES = 100  # unpacked. A long novel takes a tenth of that
CODE_STYLES = ("Source Code", "Preformatted Text", "HTML Preformatted", "Code")
_STYLE_MAP = "\n".join(
    [
        *(f"p[style-name='{name}'] => !" for name in CODE_STYLES),
        "p[style-name^='toc '] => !",
        "br[type='page'] => br",
        "br[type='column'] => br",
    ]
)
# The library would drop the text of these, or show what is hidden.
_REWRITES = {
    rb"</?w:(?:fldSimple|dir|bdo)\b[^>]*>": b"",
    rb"<w:(?:cr|ptab)\b[^>]*/>": b"<w:tab/>",
    rb"<w:r(?: [^>]*)?><w:rPr>(?:<w:\w+[^<>]*/>)*?<w:vanish/>.*?</w:r>": b"",
    rb"<m:oMathPara\b.*?</m:oMathPara>": b"",
}
_FORMULA = re.compile(rb"<m:oMath[ >].*?</m:oMath>", re.DOTALL)
_PASTED = "a part of this file is another document, pasted in whole. Open it in Word and save it"


def read_word(path: str) -> list[Passage]:
    """Return a `.docx` file's paragraphs, numbered from 1, less code and tables of contents."""
    mammoth = require("mammoth", extra="documents")
    with reading(path, "Word") as file:
        check_zip(file, path, MAX_MEGABYTES)
        page = mammoth.convert_to_html(
            _simplified(file),
            style_map=_STYLE_MAP,
            include_embedded_style_map=False,
            convert_image=lambda _: [],
        )
    paragraphs = enumerate(read_html(page.value), start=1)
    passages = [Passage(passage.text, [(0, number)]) for number, passage in paragraphs]
    if any("altChunk" in message.message for message in page.messages):
        passages.append(Passage("", [(0, len(passages) + 1)], problem=_PASTED))
    return passages


def _simplified(file: BinaryIO) -> io.BytesIO:
    """Return a copy of a Word file, with no pictures and no markup that the library gets wrong."""
    copy = io.BytesIO()
    with zipfile.ZipFile(file) as saved, zipfile.ZipFile(copy, "w") as written:
        for name in saved.namelist():
            if name.lower().endswith(MEDIA):
                continue
            content = saved.read(name)
            for pattern, replacement in _REWRITES.items():
                content = re.sub(pattern, replacement, content)
            written.writestr(name, _FORMULA.sub(_as_a_run, content))
    return copy


def _as_a_run(formula: re.Match[bytes]) -> bytes:
    """Return a formula as plain text in Word's markup. In a sentence, it is one of the words."""
    return b"<w:r><w:t>%s</w:t></w:r>" % re.sub(rb"<[^>]*>", b"", formula[0])
