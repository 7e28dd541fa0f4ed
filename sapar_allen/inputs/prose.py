"""The sentences of a document, each with its place there."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import replace

from sapar_allen.documents.kinds import DOCUMENTS, passages_in, passages_in_markup
from sapar_allen.documents.passage import Passage
from sapar_allen.documents.sieve import Sieve
from sapar_allen.inputs.items import Input, Item, Refusal
from sapar_allen.process import option_name
from sapar_allen.text.context import with_contexts
from sapar_allen.text.sentence import Offsets, Sentence, Source
from sapar_allen.text.sentences import Cut, Unread, sentences_by_block
from sapar_allen.text.words import Segmenter

# A sentence or a stretch that could not be read, its offsets, and its line, paragraph or page.
_Placed = tuple[Cut | Unread, Offsets | None, int]


def read_plain(
    lines: Iterable[str], source: Source, segmenter: Segmenter | None, *, reads_ahead: bool = True
) -> Iterator[Item]:
    """Yield the sentences of a file of plain text. Each one's source gains its line.

    Without `reads_ahead`, a paragraph is yielded before any more is read.
    """
    return _items(_in_plain_text(lines, segmenter), source, unit="line", reads_ahead=reads_ahead)


def read_text(text: str, source: Source, segmenter: Segmenter | None) -> Iterator[Item]:
    """Yield the sentences of a string of plain text, which all have the place of `source`."""
    return _items(_in_plain_text(io.StringIO(text, newline=""), segmenter), source)


def read_markup(
    text: str, input_format: str, source: Source, segmenter: Segmenter | None, sieve: Sieve
) -> Iterator[Item]:
    """Yield the sentences of a string of `html` or `markdown`."""
    passages = passages_in_markup(text, input_format, sieve, "the text")
    return _items(_in_passages(passages, segmenter), source)


def read_cell_text(
    text: str, source: Source, segmenter: Segmenter | None, sieve: Sieve
) -> Iterator[Item]:
    """Yield the sentences of a table's cell, which can hold HTML."""
    from sapar_allen.documents.cells import has_markup, read_cell  # plain text needs no HTML

    if not has_markup(text):
        return read_text(text, source, segmenter)
    return _items(_in_passages(read_cell(text, sieve), segmenter), source)


def read_document(
    path: str, input_format: str, encoding: str, segmenter: Segmenter | None, sieve: Sieve
) -> Iterator[Item]:
    """Yield the sentences of a file in one of the formats of `DOCUMENTS`, such as PDF."""
    found = _in_passages(passages_in(path, input_format, encoding, sieve), segmenter)
    yield from _items(found, Source(path), DOCUMENTS[input_format].unit)


def report_left_out(sieve: Sieve) -> None:
    """Log one line on the text that was left out of documents, if any was."""
    sieve.report(option_name("whole_page"))


def _in_plain_text(lines: Iterable[str], segmenter: Segmenter | None) -> Iterator[list[_Placed]]:
    """Yield the sentences of each paragraph of plain text."""
    for cuts in sentences_by_block(lines, segmenter):
        yield [
            (cut, None if isinstance(cut, Unread) else _offsets(cut, cut.start), cut.line)
            for cut in cuts
        ]


def _in_passages(
    passages: Iterable[Passage], segmenter: Segmenter | None
) -> Iterator[list[_Placed]]:
    """Yield the sentences of each paragraph of a document."""
    for passage in passages:
        if passage.problem:
            yield [(Unread(passage.problem, 0), None, passage.number_at(0))]
        for cuts in sentences_by_block(io.StringIO(passage.text, newline=""), segmenter):
            yield [_placed_in(passage, cut) for cut in cuts]


def _placed_in(passage: Passage, cut: Cut | Unread) -> _Placed:
    if isinstance(cut, Unread):
        return cut, None, passage.number_at(0)
    if not passage.starts:  # there is no saved text to count in, so the sentence's own serves
        return cut, _offsets(cut, 0), passage.number_at(cut.start)
    in_passage = _offsets(cut, cut.start)
    saved = [(passage.starts[start], passage.ends[end - 1]) for start, end in in_passage]
    return cut, saved, passage.number_at(cut.start)


def _text_of(placed: _Placed) -> str:
    cut, _, _ = placed
    return "" if isinstance(cut, Unread) else cut.text


def _offsets(cut: Cut, first: int) -> Offsets:
    """Return each word's start and end, if the sentence starts at `first`."""
    pairs = zip(cut.found.offsets, cut.found.words, strict=True)
    return [(first + start, first + start + len(word)) for start, word in pairs]


def _items(
    paragraphs: Iterable[list[_Placed]],
    document: Source,
    unit: str | None = None,
    *,
    reads_ahead: bool = True,
) -> Iterator[Item]:
    """Number a document's sentences. With a `unit`, each also gets a place of its own."""
    found = with_contexts(paragraphs, _text_of, reads_ahead=reads_ahead)
    for count, ((cut, offsets, number), context) in enumerate(found, start=1):
        if unit:
            source = replace(document, sentence_number=count, unit=unit, number=number)
        else:
            source = replace(document, sentence_number=count)
        if isinstance(cut, Unread):
            yield Refusal.at(source, cut.problem)
        else:
            sentence = Sentence(cut.found.words, cut.text, cut.found.offsets, offsets, source)
            yield Input(sentence, context=context)
