"""The paragraphs of a Word file, with tracked changes accepted. Its notes come last."""

from sapar_allen.documents.containers import check_zip, reading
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


def read_word(path: str) -> list[Passage]:
    mammoth = require("mammoth", extra="documents")
    with reading(path, "Word") as file:
        check_zip(file, path, MAX_MEGABYTES)
        page = mammoth.convert_to_html(
            file, style_map=_STYLE_MAP, include_embedded_style_map=False, convert_image=lambda _: []
        )
    paragraphs = enumerate(read_html(page.value), start=1)
    return [Passage(passage.text, [(0, number)]) for number, passage in paragraphs]
