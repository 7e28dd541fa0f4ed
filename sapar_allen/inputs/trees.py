"""Trees to ask about, by document: from treebanks, saved parses, a model, or Python objects."""

import os
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, groupby, tee
from pathlib import Path
from typing import Any, NamedTuple

from more_itertools import peekable

from sapar_allen.corpora.datapath import DataPath
from sapar_allen.corpora.treebank import Treebank
from sapar_allen.errors import InputError
from sapar_allen.failures import Failures
from sapar_allen.files.lines import place
from sapar_allen.inputs.sources import Sources
from sapar_allen.parsing.engine import Engine
from sapar_allen.inputs.readers import json_record
from sapar_allen.parsing.checking import NO_WORDS, Record
from sapar_allen.decoding.request import Request
from sapar_allen.parsing.result import Result
from sapar_allen.inputs.saved import saved_result
from sapar_allen.trees.origin import Origin
from sapar_allen.trees.syntax import Entry, bracket_lines
from sapar_allen.trees.tree import Tree

_MOST_BAD_AT_FIRST = 20  # trees, after which a file is taken for no treebank
_OF_A_SENTENCE = ("sentence_number", "offsets")


class Subject(NamedTuple):
    """A tree to ask about."""

    tree: Tree
    is_parsed: bool = False  # a model gave it, so NP finds NP-SBJ
    origin: Origin | None = None


class Document(NamedTuple):
    """A file, or a row of a table. Its trees must be read before the next document is."""

    file: str
    trees: Iterable[Subject | None]  # None keeps the number of a sentence that has no tree
    columns: Mapping[str, Any] = {}  # of a table: `row`, and the other cells


def documents_in(trees: Any, treebank: Treebank, failures: Failures) -> Iterator[Document]:
    """Take what a Python call was given: a data path, or objects."""
    if isinstance(trees, (str, os.PathLike)):
        treebank.some_files(DataPath.parse(os.fspath(trees)))  # a wrong path is an error at once
        return documents_at(os.fspath(trees), treebank, failures)
    return iter([Document("", _subjects(trees, treebank))])


def documents_at(data_path: str, treebank: Treebank, failures: Failures) -> Iterator[Document]:
    """A bad tree or file is reported, and the rest are read."""
    try:
        path = DataPath.parse(data_path)
        files = treebank.some_files(path)
    except InputError as error:
        yield Document(data_path, _reported(error, failures))
        return
    for file in files:
        items: Any = peekable(stored_trees(file, path.split, treebank))
        if isinstance(items.peek(None), Result):
            named = ((str(result.kept.get("file", file)), result) for result in items)
            yield from _by_document(named, failures)
        else:
            yield Document(str(file), _trees_of(file, items, failures))


def stored_trees(file: Path, split: str, treebank: Treebank) -> Iterator[Entry | Result]:
    """A file holds brackets, or the records that `sapar parse` wrote."""
    try:
        lines, copy = tee(treebank.lines(file, split))
        has_records = next(filter(str.strip, copy), "").lstrip().startswith("{")
        del copy
        if not has_records:
            yield from treebank.entries_in(file, lines, split)
            return
        for number, line in enumerate(lines, start=1):
            yield saved_result(json_record(line, place(file, number)))
    except InputError as error:
        yield Entry(file, 0, None, str(error), malformed=True)


def parsed_documents(
    engine: Engine, sources: Sources, failures: Failures, *, function_tags: bool
) -> Iterator[Document]:
    """All the files form one stream, so that short ones share their batches."""
    engine.backend.abilities.check(Request((), options={"function_tags": function_tags}))
    nothing = Record({}, problem=NO_WORDS, is_blank=True)
    for_names, for_parsing = tee(
        (file, record)
        for file, records in sources.by_file()
        for record in chain([next(records, nothing)], records)
    )
    wished = (_wishing(record, function_tags) for _, record in for_parsing)
    results = engine.stream(engine.request(record, {}) for record in wished)
    return _by_document(zip((file for file, _ in for_names), results, strict=True), failures)


def _wishing(record: Record, function_tags: bool) -> Record:
    if "trees" in record.keys and "file" in record.keys:  # its documents would run together
        raise InputError(
            f"{record.where}: this is parsed already. Leave out --model, or give it the texts"
        )
    return record._replace(keys=record.keys | {"function_tags": function_tags})


def _by_document(named: Iterable[tuple[str, Result]], failures: Failures) -> Iterator[Document]:
    for (file, row), pairs in groupby(named, lambda pair: (pair[0], pair[1].kept.get("row"))):
        results = peekable(result for _, result in pairs)
        kept = {} if row is None else results.peek().kept
        columns = {key: kept[key] for key in kept if key not in (*_OF_A_SENTENCE, "file")}
        yield Document(file, (_of_result(result, failures) for result in results), columns)


def _of_result(result: Result, failures: Failures) -> Subject | None:
    if result.error and not result.is_blank:
        failures.add(result.error)
    return None if result.error else Subject(result.flat_tree(), True, result.origin)


def _trees_of(file: Path, entries: Iterable[Entry], failures: Failures) -> Iterator[Subject | None]:
    trees = bad = 0
    for entry in entries:
        if entry.malformed:
            failures.add(entry.message)
        if entry.tree or entry.malformed:
            yield Subject(entry.tree) if entry.tree else None
        trees, bad = trees + bool(entry.tree), bad + (entry.malformed and entry.line > 0)
        if bad == _MOST_BAD_AT_FIRST and not trees:
            break
    if bad and not trees:
        failures.add(
            f"{file} has no trees that are written in brackets alone. "
            "For plain text, give a model: --model en_fast"
        )


def _reported(error: InputError, failures: Failures) -> Iterator[Subject]:
    """The report is made when the trees are asked for, as a file's own are."""
    failures.add(str(error))
    yield from ()


def sentences_in(items: Any) -> Iterator[Any]:
    """Open up spaCy's docs, and the lists of results that `parse_documents` gives."""
    if isinstance(items, (Result, Tree, Mapping, str)) or hasattr(items, "pformat"):
        yield saved_result(Record(items)) if isinstance(items, Mapping) else items
    elif hasattr(items, "sents"):
        sentences = list(items.sents)
        is_part = sum(map(len, sentences)) > len(items)  # such as a noun phrase
        yield from (one for one in ([items] if is_part else sentences) if one.text.strip())
    elif isinstance(items, Iterable):
        for item in items:
            yield from sentences_in(item)
    else:
        yield items


def _subjects(items: Any, treebank: Treebank) -> Iterator[Subject | None]:
    for number, item in enumerate(sentences_in(items), start=1):
        if isinstance(item, Result):
            yield None if item.error else Subject(item.flat_tree(), True, item.origin)
            continue
        origin = _of_spacy(item) if hasattr(item, "sents") else None
        lines = bracket_lines([item._.parse_string if origin else item])
        entry = next(treebank.entries_in("", lines), None)
        if entry and entry.malformed:
            raise InputError(f"tree {number}: {entry.problem}")
        yield Subject(entry.tree, bool(origin), origin) if entry and entry.tree else None


def _of_spacy(sentence: Any) -> Origin:
    offsets = [(token.idx, token.idx + len(token)) for token in sentence if not token.is_space]
    places = [(start - sentence.start_char, end - sentence.start_char) for start, end in offsets]
    return Origin(sentence.text, offsets, places)
