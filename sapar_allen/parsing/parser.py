"""The Python door: `sapar_allen.Parser`."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

from typing_extensions import Unpack

from sapar_allen.archive.named import DEFAULT_MODEL
from sapar_allen.corpora.treebank import Treebank
from sapar_allen.documents.kinds import MARKUP
from sapar_allen.documents.sieve import Sieve
from sapar_allen.errors import InputError, ParseError
from sapar_allen.inputs.items import Item, Refusal
from sapar_allen.inputs.options import OF_MANY_SENTENCES, OPTIONS, Options, options_of_call
from sapar_allen.inputs.prose import read_cell_text, read_markup, read_text, report_left_out
from sapar_allen.inputs.readers import FORMATS
from sapar_allen.inputs.records import item_of_record
from sapar_allen.inputs.sources import Sources
from sapar_allen.parsing.documents import results_by_document
from sapar_allen.parsing.loading import EngineOptions, load_engine
from sapar_allen.parsing.result import Result, Results
from sapar_allen.parsing.rows import COLUMNS, Rows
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
        if not isinstance(options, EngineOptions):
            raise TypeError(f"to load a model, call Parser.load({options!r})")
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
            head_rules: `english`, `chinese`, `universal`, `nltk` or a file. Or else the tags tell.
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

    def parse_text(
        self,
        text: str,
        *,
        input_format: str = "text",
        whole_page: bool = False,
        **options: Unpack[Options],
    ) -> Results:
        """Split a document into sentences, and parse each. Their offsets count in `text`.

        Args:
            text: The document.
            input_format: `text` for plain text, or `markdown` or `html`.
            whole_page: Whether to read the menus and footers of HTML too.
        """
        if not isinstance(text, str):
            raise TypeError(f"parse_text takes a document as a string, not {type(text).__name__}")
        _check_string_format(input_format)
        asked = options_of_call(options, OF_MANY_SENTENCES)
        sieve = Sieve(whole_page=whole_page)
        items = self._sentences(text, input_format, NO_SOURCE, sieve)
        report_left_out(sieve)
        return Results(self._engine.results(items, asked))

    def parse_file(
        self,
        path: str | os.PathLike[str],
        *,
        input_format: str | None = None,
        text_column: str | None = None,
        encoding: str = "utf-8",
        whole_page: bool = False,
        **options: Unpack[Options],
    ) -> Iterator[Result]:
        """Yield a result for each sentence of a document, a table, or a folder of them.

        Args:
            path: The file or the folder.
            input_format: One of those of `sapar parse`. The default goes by the suffix.
            text_column: In a table, the column that has the text.
            encoding: That of a file of text with no byte order mark.
            whole_page: Whether to read the menus and footers of HTML too.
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
            whole_page=whole_page,
        )
        return self._engine.results(sources.items(), asked)

    def parse_documents(
        self,
        texts: Documents,
        *,
        input_format: str | None = None,
        whole_page: bool = False,
        **options: Unpack[Options],
    ) -> Iterator[Results]:
        """Yield each document's results, for a list, a mapping or a pandas column of texts.

        A result's `id` is its document's key or index, or else its position. A missing value is a
        document with no sentences. `input_format` and `whole_page` are those of `parse_text`, but
        by default each text is read as a table's cell is: as plain text that can hold some HTML.
        """
        if isinstance(texts, str) or hasattr(texts, "columns"):
            raise TypeError('give a series of documents, such as one column: table["text"]')
        asked = options_of_call(options, OF_MANY_SENTENCES)
        _check_string_format(input_format or "text")
        labelled = texts.items() if hasattr(texts, "items") else enumerate(texts)
        documents = self._documents(labelled, input_format, Sieve(whole_page=whole_page))
        return map(Results, results_by_document(self._engine, documents, asked))

    def table(self, texts: Documents, of: str = "phrases", **options: Unpack[Options]) -> Rows:
        """Return a row for each of the documents' `phrases`, `clauses`, `chunks` or `words`.

        The rows are dictionaries with the same keys. The list's `schema` has each column's type.
        """
        if of not in COLUMNS:
            raise InputError(f"{of!r} is none of {', '.join(COLUMNS)}")
        if of in ("clauses", "words") and self._engine.backend.abilities.gives_functions:
            options["function_tags"] = True
        return Rows(chain.from_iterable(self.parse_documents(texts, **options)), of)

    def _documents(
        self, labelled: Iterable[tuple[object, object]], input_format: str | None, sieve: Sieve
    ) -> Iterator[list[Item]]:
        """Yield the sentences of each of many documents, with its label as their id."""
        for label, text in labelled:
            source = Source(id=label, has_id=True)
            if isinstance(text, str):
                try:
                    yield list(self._sentences(text, input_format, source, sieve))
                except InputError as error:
                    yield [Refusal.at(source, str(error))]
            elif str(text) in _MISSING:
                yield []
            else:
                problem = f"a document must be a string, not {type(text).__name__}"
                yield [Refusal.at(source, problem)]
        report_left_out(sieve)

    def _sentences(
        self, text: str, input_format: str | None, source: Source, sieve: Sieve
    ) -> Iterator[Item]:
        """Return the sentences of a string. With no format, it is read as a table's cell."""
        segmenter = self._engine.request.segmenter
        if input_format is None:
            return read_cell_text(text, source, segmenter, sieve)
        if input_format in MARKUP:
            return read_markup(text, input_format, source, segmenter, sieve)
        return read_text(text, source, segmenter)


def _check_string_format(input_format: str) -> None:
    if input_format not in ("text", *MARKUP):
        raise InputError(f"{input_format!r} is none of text, {', '.join(MARKUP)}")


@lru_cache(maxsize=4)
def _loaded_again(kind: type[Parser], options: EngineOptions) -> Parser:
    return kind(options.for_this_process())


def _item(sentence: Given) -> Item:
    if isinstance(sentence, Mapping):
        return item_of_record(sentence)
    return item_of_record({"sentence" if isinstance(sentence, str) else "tokens": sentence})
