"""A record for each sentence of a document, with its place there."""

import io
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from sapar_allen.documents.html import has_markup, read_cell
from sapar_allen.documents.passage import Passage
from sapar_allen.documents.kinds import DOCUMENTS, passages_in
from sapar_allen.files.lines import place
from sapar_allen.parsing.checking import Record
from sapar_allen.text.sentences import Sentence, Unread, split_sentences
from sapar_allen.text.words import Segmenter

Keys = Mapping[str, Any]


def read_text(text: str, where: str, kept: Keys, segmenter: Segmenter | None) -> Iterator[Record]:
    """Take plain text in memory. Each record gets the keys in `kept`."""
    return read_plain(io.StringIO(text, newline=""), lambda _: where, kept, segmenter)


def read_cell_text(
    text: str, where: str, kept: Keys, segmenter: Segmenter | None
) -> Iterator[Record]:
    """Like `read_text`, for a table's cell, which can hold HTML."""
    if not has_markup(text):
        return read_text(text, where, kept, segmenter)
    records = _of_passages(read_cell(text), segmenter)
    return _numbered((record._replace(where=where) for _, record in records), kept)


def read_plain(
    lines: Iterable[str], where: Callable[[int], str], kept: Keys, segmenter: Segmenter | None
) -> Iterator[Record]:
    sentences = split_sentences(lines, segmenter)
    return _numbered((_record(one)._replace(where=where(one.line)) for one in sentences), kept)


def read_document(
    path: str, input_format: str, encoding: str, segmenter: Segmenter | None
) -> Iterator[Record]:
    unit = DOCUMENTS[input_format].unit

    def placed(number: int, record: Record) -> Record:
        if unit == "line":
            return record._replace(where=place(path, number))
        return record._replace(where=f"{path}, {unit} {number}", kept={unit: number, **record.kept})

    records = _of_passages(passages_in(path, input_format, encoding), segmenter)
    yield from _numbered((placed(*pair) for pair in records), {"file": path})


def _of_passages(
    passages: Iterable[Passage], segmenter: Segmenter | None
) -> Iterator[tuple[int, Record]]:
    """Yield each record with its line, paragraph or page."""
    for passage in passages:
        if passage.problem:
            yield passage.number_at(0), _record(Unread(passage.problem, 0))
        for sentence in split_sentences(io.StringIO(passage.text, newline=""), segmenter):
            if isinstance(sentence, Unread):
                yield passage.number_at(0), _record(sentence)
            elif passage.starts:
                record = _record(sentence)
                for pair in record.kept["offsets"]:
                    pair[:] = passage.starts[pair[0]], passage.ends[pair[1] - 1]
                yield passage.number_at(sentence.start), record
            else:  # there is no saved text to count in, so the sentence's own serves
                yield passage.number_at(sentence.start), _record(sentence._replace(start=0))


def _record(sentence: Sentence | Unread) -> Record:
    if isinstance(sentence, Unread):
        return Record({"sentence": ""}, problem=sentence.problem)
    words, starts = sentence.found.words, (sentence.start + k for k in sentence.found.offsets)
    offsets = [[start, start + len(word)] for start, word in zip(starts, words, strict=True)]
    return Record({"sentence": sentence.text}, found=sentence.found, kept={"offsets": offsets})


def _numbered(records: Iterable[Record], kept: Keys) -> Iterator[Record]:
    for number, record in enumerate(records, start=1):
        yield record._replace(kept={**kept, "sentence_number": number, **record.kept})
