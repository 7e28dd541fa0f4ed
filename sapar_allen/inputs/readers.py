"""The readers of plain text, tokens, records and trees. Each item gives one line of output."""

from collections.abc import Callable, Iterator

from sapar_allen.corpora.tagfile import with_tags
from sapar_allen.corpora.treebank import Treebank
from sapar_allen.documents.kinds import DOCUMENTS
from sapar_allen.documents.sieve import Sieve
from sapar_allen.files.lines import MAX_LINE, TOO_LONG, LongLine, read_lines, saved_lines
from sapar_allen.inputs.items import Input, Item, Refusal
from sapar_allen.inputs.json_files import records_in
from sapar_allen.inputs.prose import read_document, read_plain
from sapar_allen.inputs.records import Record, item_of_record, record_on_line
from sapar_allen.patterns import lazy_re
from sapar_allen.process import option_name
from sapar_allen.text.sentence import Sentence, Source
from sapar_allen.text.words import Segmenter

FORMATS = ("text", "lines", "tokens", "jsonl", "csv", "trees", *DOCUMENTS, "xlsx", "parquet")
_LOOKS_LIKE_JSON = lazy_re(r"""\{ ?(["']|\}$|$)|\[ ?(\{|\]$|"[^"]*" ?[,\]]|$)""")
_LOOKS_LIKE_A_TREE = lazy_re(r"\( ?[A-Z1]* ?\([A-Z]+[-=\w]* .*\) ?\)$")


def read_input(
    path: str,
    input_format: str,
    treebank: Treebank,
    segmenter: Segmenter | None,
    sieve: Sieve,
    *,
    reads_ahead: bool = True,
) -> Iterator[Item]:
    """Yield the sentences of a file in any format but a table's.

    `treebank` gives the encoding of every format, and reads the format `trees`. Without
    `reads_ahead`, each paragraph of running text is yielded before any more is read.
    """
    if input_format == "trees":
        yield from _read_trees(path, treebank)
    elif input_format in DOCUMENTS:
        yield from read_document(path, input_format, treebank.encoding, segmenter, sieve)
    elif input_format == "text":
        lines = saved_lines(path, treebank.encoding, MAX_LINE)
        items = read_plain(lines, Source(path), segmenter, reads_ahead=reads_ahead)
        yield from map(_unless_another_format, items)
    elif input_format == "jsonl":
        for source, record in records_in(path, treebank.encoding):
            yield record if isinstance(record, Refusal) else item_of_record(record, source)
    else:
        read_line = _LINE_READERS[input_format]
        for number, line in enumerate(read_lines(path, treebank.encoding, MAX_LINE), start=1):
            source = Source(path, "line", number)
            if isinstance(line, LongLine):
                yield Refusal.at(source, TOO_LONG)
            else:
                yield read_line(line, source)


def read_with_tags(path: str, treebank: Treebank, tag_file: str) -> Iterator[Item]:
    """Yield a treebank's sentences, with a file's tags for the model.

    The parsed trees will keep the treebank's own tags, which EVALB needs.
    """
    for number, (tree, tags) in enumerate(with_tags(treebank.read(path), tag_file), start=1):
        sentence = Sentence(tree.words, source=Source(path, "tree", number), has_leaves=True)
        yield Input(sentence, {"pos_tags": tags}, gold_tags=tree.tags)


def read_any_lines(path: str) -> Iterator[tuple[Source, Record | Refusal]]:
    """Yield a record for each line that is not blank. If the first is JSON, all must be."""
    read_line: Callable[[str, Source], Record | Refusal] | None = None
    for number, line in enumerate(read_lines(path, limit=MAX_LINE), start=1):
        source = Source(path, "line", number)
        if isinstance(line, LongLine):
            yield source, Refusal.at(source, TOO_LONG)
        elif line.strip():
            if read_line is None:
                read_line = record_on_line if _looks_like_json(line) else record_on_any_line
            yield source, read_line(line, source)


def record_on_any_line(line: str, source: Source) -> Record | Refusal:
    """Read a line as JSON if it looks like JSON, and otherwise as a sentence."""
    if _looks_like_json(line):
        return record_on_line(line, source)
    return {"sentence": line.strip()}


def _read_trees(path: str, treebank: Treebank) -> Iterator[Item]:
    for entry in treebank.entries(path):
        source = Source(str(entry.file), "line", entry.line)
        if entry.tree is None:
            yield Refusal(entry.problem, Sentence(source=source), is_blank=not entry.malformed)
        else:
            sentence = Sentence(entry.tree.words, source=source, has_leaves=True)
            yield Input(sentence, {"pos_tags": entry.tree.tags})


def _typed_line(line: str, source: Source) -> Item:
    return _unless_another_format(Input(Sentence(text=line, source=source)))


def _line_of_tokens(line: str, source: Source) -> Item:
    return Input(Sentence(line.split(), source=source))


_LINE_READERS = {"lines": _typed_line, "tokens": _line_of_tokens}


def _unless_another_format(item: Item) -> Item:
    """Refuse a sentence of plain text that is really a record or a tree."""
    text = item.sentence.text or ""
    if isinstance(item, Input) and text.lstrip()[:1] in ("{", "[", "("):
        for looks, name in ((_LOOKS_LIKE_JSON, "jsonl"), (_LOOKS_LIKE_A_TREE, "trees")):
            if looks.match(_outline(text)):
                problem = f"this is not plain text. Try {option_name('input_format', name)}"
                return Refusal(problem, item.sentence)
    return item


def _looks_like_json(line: str) -> bool:
    return _LOOKS_LIKE_JSON.match(_outline(line)) is not None


def _outline(line: str) -> str:
    """Return a line's two ends, with single spaces, so that a pattern's work is bounded."""
    line = line.strip()
    if len(line) >= 2000:
        line = line[:1000] + line[-1000:]
    return " ".join(line.split())
