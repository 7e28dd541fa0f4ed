"""The Python door: `sapar_allen.Parser`."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from typing_extensions import Unpack

from sapar_allen.archive.named import DEFAULT_MODEL
from sapar_allen.corpora.treebank import Treebank
from sapar_allen.errors import InputError, ParseError
from sapar_allen.files.tables import Row
from sapar_allen.inputs.items import Item, Refusal
from sapar_allen.inputs.options import OF_MANY_SENTENCES, OPTIONS, Options, options_of_call
from sapar_allen.inputs.prose import read_cell_text, read_text
from sapar_allen.inputs.readers import FORMATS
from sapar_allen.inputs.records import item_of_record
from sapar_allen.inputs.sources import Sources
from sapar_allen.parsing.documents import results_by_document
from sapar_allen.parsing.loading import EngineOptions, load_engine
from sapar_allen.parsing.result import Result, Results
from sapar_allen.parsing.rows import COLUMNS, rows_of
from sapar_allen.text.sentence import NO_SOURCE, Source
from sapar_allen.text.words import Segmenter
from sapar_allen.trees.tree import MAX_WORDS

Model = str | os.PathLike[str]  # a name such as "en", an archive, a run's folder, or hf://user/repo
Given = str | Sequence[str] | Mapping[str, Any]  # a sentence, its tokens, or a record
Documents = Iterable[str | None] | Mapping[Any, str | None]  # or a pandas column

_MISSING = ("None", "nan", "<NA>", "NaT")  # as Python, numpy and pandas print them


class Parser:
    """Parses sentences and documents with one model. Get one from `Parser.load`.

    Each method takes the `Options` as keyword arguments. A record's own keys win over them.
    """

    def __init__(self, options: EngineOptions) -> None:
        self._options = options.anchored()
        self._engine = load_engine(self._options)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the options alone. A process that unpickles them loads their model once."""
        return _loaded_again, (type(self), self._options)

    @classmethod
    def load(
        cls,
        path: Model = DEFAULT_MODEL,
        *others: Model,
        cuda_device: int = -1,
        max_words: int = MAX_WORDS,
        batch_pieces: int | None = None,
        tagger: Model | None = None,
        head_rules: str | os.PathLike[str] | None = None,
        segmenter: str | Segmenter | None = None,
        any_language: bool = False,
    ) -> "Parser":
        """Load a model, or several as an ensemble.

        Args:
            path: A name such as `en`, an archive, a run's folder, or `hf://user/repo`.
            others: Further models, which parse together with the first.
            cuda_device: A GPU's number, or -1 for the CPU.
            max_words: A longer sentence gets an error.
            batch_pieces: The most word pieces in a batch. The default suits the device.
            tagger: A model that gives POS tags to one that needs them as input.
            head_rules: `english`, `chinese`, `nltk` or a file. The default goes by the tags.
            segmenter: A function, or its name, that finds words in the place of the model's way.
            any_language: Whether to parse text that is not in the model's language.
        """
        options = EngineOptions(
            model=os.fspath(path),
            ensemble=tuple(os.fspath(other) for other in others),
            tagger=None if tagger is None else os.fspath(tagger),
            cuda_device=cuda_device,
            max_words=max_words,
            batch_pieces=batch_pieces,
            head_rules=None if head_rules is None else os.fspath(head_rules),
            segmenter=segmenter,
            any_language=any_language,
        )
        return cls(options)

    @property
    def needs_pos_tags(self) -> bool:
        """Whether each sentence must come with `pos_tags`."""
        return self._engine.needs_tags

    def parse(self, sentence: Given, **options: Unpack[Options]) -> Result:
        """Parse one sentence: a text, a list of tokens, or a record. Or raise `ParseError`."""
        (result,) = self.parse_many([sentence], **options)
        if result.error is not None:
            raise ParseError(result.error)
        return result

    def parse_many(
        self, sentences: Iterable[Given], **options: Unpack[Options]
    ) -> Iterator[Result]:
        """Yield a result for each sentence, in order, reading a few hundred ahead.

        This is much faster than a loop over `parse`. A bad sentence's result has an `error`.
        """
        if isinstance(sentences, (str, Mapping)):
            raise TypeError("parse_many takes an iterable of sentences. For one, use parse")
        if hasattr(sentences, "columns"):  # a data frame would yield their names
            raise TypeError('parse_many takes one column of a table, such as table["text"]')
        asked = options_of_call(options, OPTIONS.values())
        return self._engine.results(map(_item, sentences), asked)

    def parse_text(self, text: str, **options: Unpack[Options]) -> Results:
        """Split a document into sentences, and parse each. Their offsets count in `text`."""
        if not isinstance(text, str):
            raise TypeError(f"parse_text takes a document as a string, not {type(text).__name__}")
        asked = options_of_call(options, OF_MANY_SENTENCES)
        items = read_text(text, NO_SOURCE, self._engine.request.segmenter)
        return Results(self._engine.results(items, asked))

    def parse_file(
        self,
        path: str | os.PathLike[str],
        *,
        input_format: str | None = None,
        text_column: str | None = None,
        encoding: str = "utf-8",
        **options: Unpack[Options],
    ) -> Iterator[Result]:
        """Yield a result for each sentence of a document, a table, or a folder of them.

        Args:
            path: The file or the folder.
            input_format: One of those of `sapar parse`. The default goes by the suffix.
            text_column: In a table, the column that has the text.
            encoding: That of a file of text with no byte order mark.
        """
        if input_format not in (None, *FORMATS):
            raise InputError(f"{input_format!r} is none of {', '.join(FORMATS)}")
        asked = options_of_call(options, OF_MANY_SENTENCES)
        sources = Sources(
            [os.fspath(path)],
            input_format,
            Treebank(encoding),
            text_column,
            self._engine.request.segmenter,
            plain_format="text",
        )
        return self._engine.results(sources.items(), asked)

    def parse_documents(self, texts: Documents, **options: Unpack[Options]) -> Iterator[Results]:
        """Yield each document's results, for a list, a mapping or a pandas column of texts.

        A result's `id` is its document's key or index, or else its position. A missing value is a
        document with no sentences.
        """
        if isinstance(texts, str) or hasattr(texts, "columns"):
            raise TypeError('give a series of documents, such as one column: table["text"]')
        asked = options_of_call(options, OF_MANY_SENTENCES)
        labelled = texts.items() if hasattr(texts, "items") else enumerate(texts)
        documents = (self._document(label, text) for label, text in labelled)
        return map(Results, results_by_document(self._engine, documents, asked))

    def table(self, texts: Documents, of: str = "phrases", **options: Unpack[Options]) -> list[Row]:
        """Return a row for each of the documents' `phrases` or `clauses`, for `DataFrame`."""
        if of not in COLUMNS:
            raise InputError(f"{of!r} is none of {', '.join(COLUMNS)}")
        if of == "clauses" and self._engine.backend.abilities.gives_functions:
            options["function_tags"] = True
        documents = self.parse_documents(texts, **options)
        return [row for results in documents for result in results for row in rows_of(result, of)]

    def _document(self, label: object, text: object) -> list[Item]:
        """Return the sentences of one of many documents, each with `label` as its id."""
        source = Source(id=label, has_id=True)
        if isinstance(text, str):
            return list(read_cell_text(text, source, self._engine.request.segmenter))
        if str(text) in _MISSING:
            return []
        return [Refusal.at(source, f"a document must be a string, not {type(text).__name__}")]


@lru_cache(maxsize=4)
def _loaded_again(kind: type[Parser], options: EngineOptions) -> Parser:
    return kind(options.for_this_process())


def _item(sentence: Given) -> Item:
    if isinstance(sentence, Mapping):
        return item_of_record(sentence)
    return item_of_record({"sentence" if isinstance(sentence, str) else "tokens": sentence})
