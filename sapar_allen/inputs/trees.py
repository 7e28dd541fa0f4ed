"""Trees from whatever a user has, in the one form that `search`, `measure`, `draw` and `score` use.

That can be a path of a treebank or of saved records, brackets in a string, our trees and results,
NLTK's trees, spaCy's docs and sentences, records, or any nesting of lists of those.
"""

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
from sapar_allen.inputs.items import Refusal, SentenceTree
from sapar_allen.inputs.records import record_on_line, source_keys
from sapar_allen.inputs.saved import saved_tree
from sapar_allen.process import option_name
from sapar_allen.text.sentence import Sentence, Source
from sapar_allen.trees.cleaning import clean
from sapar_allen.trees.nested import from_nltk
from sapar_allen.trees.syntax import Entry, holds_records
from sapar_allen.trees.tree import Tree

Trees = str | os.PathLike[str] | Tree | Iterable[Any] | Any  # any of those that are listed above
TreeItem = SentenceTree | Refusal

_MOST_BAD_AT_FIRST = 20  # trees, after which a file is taken for no treebank


class Document(NamedTuple):
    """A file, or a row of a table. Its trees must be read before the next document is."""

    file: str
    trees: Iterable[SentenceTree | None]  # None keeps the number of a sentence that has no tree
    columns: Mapping[str, Any] = {}  # of a table: `row`, and the other cells


def data_path_of(trees: Trees) -> str | None:
    """Return the data path that a user gave, or None if they gave the trees themselves."""
    if isinstance(trees, os.PathLike):
        return os.fspath(trees)
    if not isinstance(trees, str):
        return None
    has_brackets = trees.lstrip().startswith(("(", "[")) and trees.rstrip().endswith((")", "]"))
    if has_brackets and not os.path.exists(trees):
        return None
    return trees


def documents_in(trees: Trees, treebank: Treebank, failures: Failures) -> Iterator[Document]:
    """Return the documents at a data path, or else one document with all the given trees."""
    if (data_path := data_path_of(trees)) is not None:
        treebank.some_files(DataPath.parse(data_path))  # a wrong path is an error at once
        return documents_at(data_path, treebank, failures)
    found = (_tree_or_none(item) for item in given_trees(trees, treebank))
    return iter([Document("", found)])


def documents_at(data_path: str, treebank: Treebank, failures: Failures) -> Iterator[Document]:
    """Yield the documents at a data path. A bad tree or file is reported, and the rest are read."""
    try:
        path = DataPath.parse(data_path)
        files = treebank.some_files(path)
    except InputError as error:
        yield Document(data_path, _reported(error, failures))
        return
    for file in files:
        has_records, items = _open(file, path.split, treebank)
        if has_records:
            named = ((item.sentence.source.input_path or str(file), item) for item in items)
            yield from parses_by_document(named, failures)
        else:
            yield Document(str(file), _treebank_trees(file, items, failures))


def parses_by_document(
    named: Iterable[tuple[str, TreeItem]], failures: Failures
) -> Iterator[Document]:
    """Group parses, each with its file's name, into a document for each file or table's row."""
    groups = groupby(named, lambda pair: (pair[0], pair[1].sentence.source.row))
    for (file, row), pairs in groups:
        items = peekable(item for _, item in pairs)
        columns = {}
        if row is not None:
            keys = source_keys(items.peek().sentence.source)
            columns = {key: keys[key] for key in keys if key not in ("file", "sentence_number")}
        yield Document(file, (_tree_or_none(item, failures) for item in items), columns)


def stored_trees(data_path: str, treebank: Treebank) -> Iterator[TreeItem]:
    """Yield each tree or saved record at a data path, or the refusal that holds its place."""
    path = DataPath.parse(data_path)
    files = treebank.some_files(path)
    return chain.from_iterable(_open(file, path.split, treebank)[1] for file in files)


def given_trees(trees: Trees, treebank: Treebank) -> Iterator[TreeItem]:
    """Yield the trees of Python objects. Those that no parser of ours made are cleaned."""
    for number, item in enumerate(one_by_one(trees), start=1):
        if isinstance(item, (SentenceTree, Refusal)):
            yield item
            continue
        if isinstance(item, str):
            entries = list(treebank.entries_in("", item.splitlines()))
        else:
            entries = [treebank.cleaned(Entry("", 1, item))]
        if not entries:
            yield Refusal.blank()
        for entry in entries:
            if entry.malformed:
                raise InputError(f"tree {number}: {entry.problem}")
            yield _of_entry(entry, Source())


def one_by_one(trees: Trees) -> Iterator[TreeItem | Tree | str]:
    """Take apart lists and spaCy's docs, and yield each sentence as one of our own types.

    A string is yielded as it is, since its reader decides what the brackets mean.
    """
    if trees is None:
        yield Refusal.blank()
    elif isinstance(trees, (SentenceTree, Refusal, Tree, str)):
        yield trees
    elif hasattr(trees, "sentence_tree"):  # a `Result`
        yield trees.sentence_tree()
    elif hasattr(trees, "pformat"):  # NLTK's tree
        yield from_nltk(trees)
    elif hasattr(trees, "sents"):  # spaCy's doc or span
        yield from _of_spacy(trees)
    elif isinstance(trees, Mapping):
        found = saved_tree(trees)
        if isinstance(found, Refusal) and "error" not in trees:
            raise InputError(found.problem)
        yield found
    elif isinstance(trees, os.PathLike):
        raise InputError(f"{trees}: a path cannot stand in a list. Give one file, or their folder")
    elif isinstance(trees, Iterable) and not isinstance(trees, bytes):
        for item in trees:
            yield from one_by_one(item)
    else:  # another library's tree, such as Stanza's, prints as brackets
        yield str(trees)


def _of_spacy(doc: Any) -> Iterator[SentenceTree]:
    """Yield the trees of a doc's or a span's sentences, or that of a span within a sentence."""
    spans = list(doc.sents)
    if sum(map(len, spans)) > len(doc):
        spans = [doc]
    for span in spans:
        if tokens := [token for token in span if not token.is_space]:
            words = [token.text for token in tokens]
            starts = [token.idx - span.start_char for token in tokens]
            offsets = [(token.idx, token.idx + len(token)) for token in tokens]
            tree = clean(Tree.from_string(span._.parse_string), function_tags=True)
            yield SentenceTree(tree, Sentence(words, span.text, starts, offsets), is_parsed=True)


def _open(file: Path, split: str, treebank: Treebank) -> tuple[bool, Iterator[TreeItem]]:
    """Say if a file holds saved records and not brackets, and return its trees."""
    try:
        lines, ahead = tee(treebank.lines(file, split))
        has_records = holds_records(ahead)
    except InputError as error:
        return False, iter([Refusal(str(error))])
    if has_records:
        return True, _until_failure(_saved_trees(file, lines))
    entries = treebank.entries_in(file, lines, split)
    items = (_of_entry(entry, Source(str(file), "line", entry.line)) for entry in entries)
    return False, _until_failure(items)


def _saved_trees(file: Path, lines: Iterable[str]) -> Iterator[TreeItem]:
    for number, line in enumerate(lines, start=1):
        source = Source(str(file), "line", number)
        record = record_on_line(line, source)
        yield record if isinstance(record, Refusal) else saved_tree(record, source)


def _until_failure(items: Iterable[TreeItem]) -> Iterator[TreeItem]:
    """Yield a file's items, and a refusal in the place of its rest if that cannot be read."""
    try:
        yield from items
    except InputError as error:
        yield Refusal(str(error))


def _of_entry(entry: Entry, source: Source) -> TreeItem:
    if entry.tree is None:
        return Refusal(entry.problem, Sentence(source=source), is_blank=not entry.malformed)
    return SentenceTree(entry.tree, sentence_of(entry, entry.tree, source))


def sentence_of(entry: Entry, tree: Tree, source: Source) -> Sentence:
    """Return a tree's sentence: as it was typed, if its treebank has that, or else its leaves."""
    if entry.typed:
        return Sentence(entry.typed.words, entry.typed.text, entry.typed.starts(), source=source)
    return Sentence(tree.words, source=source, has_leaves=True)


def _tree_or_none(item: TreeItem, failures: Failures | None = None) -> SentenceTree | None:
    """Return None for a refusal, which is reported to `failures` if a sentence was lost."""
    if isinstance(item, SentenceTree):
        return item
    if failures and not item.is_blank:
        failures.add(item.message)
    return None


def _treebank_trees(
    file: Path, items: Iterable[TreeItem], failures: Failures
) -> Iterator[SentenceTree | None]:
    """Yield a treebank file's trees. Give up early on a file that is plainly none."""
    good = bad = 0
    for item in items:
        if isinstance(item, SentenceTree):
            good += 1
            yield item
        elif not item.is_blank:
            bad += item.sentence.source.number is not None  # or else the whole file has failed
            yield _tree_or_none(item, failures)
        if bad == _MOST_BAD_AT_FIRST and not good:
            break
    if bad and not good:
        advice = option_name("model", "en_fast", in_python="`Parser.parse_file` parses it")
        failures.add(
            f"{file} has no trees that are written in brackets alone. "
            f"For plain text, give a model: {advice}"
        )


def _reported(error: InputError, failures: Failures) -> Iterator[SentenceTree]:
    """Yield nothing, and report the error when the trees are asked for, as a file's own are."""
    failures.add(str(error))
    yield from ()
