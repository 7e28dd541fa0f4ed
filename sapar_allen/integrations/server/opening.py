"""What a person opens or pastes on the page, as trees or as sentences to parse."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, ClassVar

from sapar_allen.corpora.treebank import Treebank
from sapar_allen.decoding.request import check_length
from sapar_allen.documents.sieve import Sieve
from sapar_allen.errors import InputError
from sapar_allen.files.lines import MAX_LINE, is_undecodable, read_lines, wrong_encoding
from sapar_allen.inputs.formats import TABLES, check_readable, format_among, format_of, suffix_of
from sapar_allen.inputs.items import Item, Refusal, SentenceTree
from sapar_allen.inputs.prose import read_cell_text, read_markup
from sapar_allen.inputs.readers import read_input
from sapar_allen.inputs.tables import read_table
from sapar_allen.inputs.trees import stored_trees
from sapar_allen.integrations.server.page_trees import page_tree
from sapar_allen.parsing.engine import Engine
from sapar_allen.patterns import lazy_re
from sapar_allen.text.sentence import Source

_PASTED = "the text"
_LINES_TO_SNIFF = 50
_BANNERS = ("*x*", ";;")  # before the trees of Brown and of the Arabic Treebank
_OPENS_A_TREE = lazy_re(r"\(\s*([^\s()a-z][^\s()]*)?\s*\(\s*[^\s()]+[\s(]")
_OPENS_A_SAVED_RECORD = lazy_re(r'\{.*"trees":', re.DOTALL)
_OPENS_HTML = lazy_re(r"\s*<(!doctype|html|head|body|article|main|div|p|h[1-6])[\s>]", re.I)
_MARKDOWN = lazy_re(
    r"^(#{1,6} \S|```)"  # a heading, or a block of code
    r"|\]\([^\s()]{1,2000}\)"  # a link
    r"|(?<!\S)(?P<mark>\*\*?|__?|`)\w[^\n*_`]{0,200}(?<!\s)(?P=mark)(?!\w)",  # emphasis, or code
    re.MULTILINE,
)

Found = Item | SentenceTree


@dataclass
class _WholeTrees(Treebank):
    """Reads trees with nothing taken out, so that they can be written back as they came."""

    knows_markup: ClassVar[bool] = True  # a leaf such as (CODE <b>) stays a leaf


def opened(content: bytes, name: str | None, engine: Engine, most: int) -> dict[str, Any]:
    """Return the `sentences` of a file or of a pasted text, and what was `left_out` as no prose.

    Each sentence has a `tree`, or a `text` to parse, or an `error` with its place. Raises an
    `InputError` if nothing can be read, or if there are too many sentences.

    Args:
        content: The file's bytes.
        name: The file's name, whose suffix tells its format. A pasted text has None.
        engine: Gives the way to find words, and the longest sentence.
        most: The most sentences that there may be.
    """
    called = name or _PASTED
    sieve = Sieve()
    with TemporaryDirectory() as folder:
        file = Path(folder, f"opened{_suffixes(name or '')}")
        file.write_bytes(content)
        try:
            items = _items(file, engine, sieve, is_pasted=name is None)
            sentences = [_sentence(item, engine) for item in islice(_with_words(items), most + 1)]
        except InputError as error:
            raise InputError(str(error).replace(str(file), called)) from None
    if len(sentences) > most:
        raise InputError(f"{called} has over {most:,} sentences. Open a part of it at a time")
    for sentence in sentences:
        if "error" in sentence:
            sentence["error"] = sentence["error"].replace(str(file), called)
    return {"sentences": sentences, "left_out": dict(sieve.words.most_common())}


def _suffixes(name: str) -> str:
    """Return the end of a file's name that tells its format. No other part of the name is used."""
    suffix = suffix_of(Path(name))[:20]
    return f"{suffix}.gz" if name.lower().endswith(".gz") else suffix


def _items(file: Path, engine: Engine, sieve: Sieve, *, is_pasted: bool) -> Iterable[Found]:
    """Return a file's trees or sentences, by the reader that its name or its opening calls for."""
    segmenter = engine.request.segmenter
    usual = format_among([file], is_table=False) or "text"
    input_format = format_of(file, usual, is_asked=False)
    if not is_pasted:
        check_readable(file, as_text=input_format in ("text", "csv"))
    if input_format == "trees" or (input_format in ("text", "jsonl") and _holds_trees(file)):
        return stored_trees(str(file), _WholeTrees(traces=True))
    if is_pasted:
        return _pasted(file.read_text("utf-8-sig", "surrogateescape"), engine, sieve)
    if input_format in TABLES:
        return read_table(str(file), input_format, None, "utf-8", segmenter, sieve)
    return read_input(str(file), input_format, Treebank(), segmenter, sieve)


def _holds_trees(file: Path) -> bool:
    """Say if a file opens with a tree in brackets, or with a record that `sapar parse` saved."""
    lines = islice(read_lines(file, limit=MAX_LINE), _LINES_TO_SNIFF)
    opening = "".join(line for line in lines if not line.startswith(_BANNERS)).lstrip()
    return bool(_OPENS_A_TREE.match(opening) or _OPENS_A_SAVED_RECORD.match(opening))


def _pasted(text: str, engine: Engine, sieve: Sieve) -> Iterable[Item]:
    """Return the sentences of HTML, of Markdown, or of plain text that may have a few tags."""
    source, segmenter = Source(name=_PASTED), engine.request.segmenter
    if _OPENS_HTML.match(text):
        return read_markup(text, "html", source, segmenter, sieve)
    if _MARKDOWN.search(text):
        return read_markup(text, "markdown", source, segmenter, sieve)
    return read_cell_text(text, source, segmenter, sieve)


def _with_words(items: Iterable[Found]) -> Iterator[Found]:
    """Yield all but the blank lines and empty cells, in which nothing is lost."""
    return (item for item in items if not (isinstance(item, Refusal) and item.is_blank))


def _sentence(item: Found, engine: Engine) -> dict[str, Any]:
    """Return one sentence as the page takes it."""
    sentence = item.sentence
    if isinstance(item, Refusal):
        return {"error": item.message}
    if is_undecodable(sentence.full_text):
        return {"error": sentence.source.message(wrong_encoding())}
    if not isinstance(item, SentenceTree):
        if sentence.text is None:
            return {"text": sentence.full_text, "tokens": list(sentence.words)}
        return {"text": sentence.text}
    try:
        check_length(len(item.tree.words), engine.max_words)
    except InputError as error:
        return {"error": sentence.source.message(str(error))}
    tokens = sentence.words if item.is_parsed else ()
    return {"tree": page_tree(item.tree, tokens, item.notes), "is_parsed": item.is_parsed}
