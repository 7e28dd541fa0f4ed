"""The Python door: `sapar_allen.Parser`."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from more_itertools import split_after

from sapar_allen.archive.named import DEFAULT_MODEL
from sapar_allen.corpora.treebank import Treebank
from sapar_allen.errors import InputError, ParseError
from sapar_allen.inputs.sources import Sources
from sapar_allen.inputs.readers import FORMATS
from sapar_allen.parsing.loading import EngineOptions, load_engine
from sapar_allen.inputs.options import OF_MANY_SENTENCES, OPTIONS, Option, Options
from sapar_allen.inputs.prose import read_cell_text, read_text
from sapar_allen.parsing.checking import NO_WORDS, Record
from sapar_allen.parsing.result import Result
from sapar_allen.parsing.rows import COLUMNS, Row, rows_of
from sapar_allen.text.words import Segmenter
from sapar_allen.trees.tree import MAX_WORDS

if TYPE_CHECKING:
    from typing_extensions import Unpack

Model = str | os.PathLike[str]  # a name such as "en", an archive, a run's folder, or hf://user/repo
Input = str | Sequence[str] | Mapping[str, Any]  # a sentence, its tokens, or a record

Documents = Iterable[str | None] | Mapping[Any, str | None]  # or a pandas column
_MISSING = ("None", "nan", "<NA>", "NaT")  # as Python, numpy and pandas print them


class Parser:
    """The `Options` of its calls are a record's keys. A record's own keys win."""

    def __init__(self, options: EngineOptions) -> None:
        self._options = options.anchored()
        self._engine = load_engine(self._options)

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds the options alone. A process loads their model once."""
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
        """Load a model, or several as an ensemble. `tagger` serves one that needs POS tags."""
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
        return self._engine.needs_tags

    def parse(self, sentence: Input, **options: "Unpack[Options]") -> Result:
        """Parse one sentence, or raise `ParseError`."""
        (result,) = self.parse_many([sentence], **options)
        if result.error is not None:
            raise ParseError(result.error)
        return result

    def parse_many(
        self, sentences: Iterable[Input], **options: "Unpack[Options]"
    ) -> Iterator[Result]:
        """Yield a result for each sentence, in order, reading a few hundred ahead."""
        if isinstance(sentences, (str, Mapping)):
            raise TypeError("parse_many takes an iterable of sentences. For one, use parse")
        if hasattr(sentences, "columns"):  # a data frame would yield their names
            raise TypeError('parse_many takes one column of a table, such as table["text"]')
        return self._results(map(_record, sentences), options, OPTIONS.values())

    def parse_text(self, text: str, **options: "Unpack[Options]") -> list[Result]:
        """Split a document into sentences, and parse each. Their offsets count in `text`."""
        if not isinstance(text, str):
            raise TypeError(f"parse_text takes a document as a string, not {type(text).__name__}")
        records = read_text(text, "", {}, self._engine.request.segmenter)
        return list(self._results(records, options, OF_MANY_SENTENCES))

    def parse_file(
        self,
        path: str | os.PathLike[str],
        *,
        input_format: str | None = None,
        text_column: str | None = None,
        encoding: str = "utf-8",
        **options: "Unpack[Options]",
    ) -> Iterator[Result]:
        """Yield a result for each sentence of a document, a table, or a folder of them."""
        if input_format not in (None, *FORMATS):
            raise InputError(f"{input_format!r} is none of {', '.join(FORMATS)}")
        reading = (Treebank(encoding), text_column, self._engine.request.segmenter)
        sources = Sources([os.fspath(path)], input_format, *reading, plain_format="text")
        return self._results(sources.records(), options, OF_MANY_SENTENCES)

    def parse_documents(
        self, texts: Documents, **options: "Unpack[Options]"
    ) -> Iterator[list[Result]]:
        """Yield each document's results. Short documents share their batches.

        A result's `id` is its document's key in a mapping or a pandas column, or else its position.
        A missing value is a document with no sentences.
        """
        if isinstance(texts, str) or hasattr(texts, "columns"):
            raise TypeError('give a series of documents, such as one column: table["text"]')
        labelled = texts.items() if hasattr(texts, "items") else enumerate(texts)
        records = (record for pair in labelled for record in self._document(*pair))
        results = self._results(records, options, OF_MANY_SENTENCES)
        return (document[:-1] for document in split_after(results, _ends_a_document))

    def table(
        self, texts: Documents, of: str = "phrases", **options: "Unpack[Options]"
    ) -> list[Row]:
        """Return a row for each of the documents' `phrases` or `clauses`, for `DataFrame`."""
        if of not in COLUMNS:
            raise InputError(f"{of!r} is none of {', '.join(COLUMNS)}")
        if of == "clauses" and self._engine.backend.abilities.gives_functions:
            options["function_tags"] = True
        documents = self.parse_documents(texts, **options)
        return [row for results in documents for result in results for row in rows_of(result, of)]

    def _document(self, label: Any, text: Any) -> Iterator[Record]:
        if isinstance(text, str):
            yield from read_cell_text(text, "", {"id": label}, self._engine.request.segmenter)
        elif str(text) not in _MISSING:
            problem = f"a document must be a string, not {type(text).__name__}"
            yield Record({}, problem=problem, kept={"id": label})
        yield Record({}, problem=NO_WORDS, is_blank=True)

    def _results(
        self, records: Iterable[Record], options: Options, allowed: Iterable[Option]
    ) -> Iterator[Result]:
        if unknown := options.keys() - {option.name for option in allowed}:
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        return self._engine.stream(self._engine.request(record, options) for record in records)


@lru_cache(maxsize=4)
def _loaded_again(kind: type[Parser], options: EngineOptions) -> Parser:
    return kind(options.for_this_process())


def _ends_a_document(result: Result) -> bool:
    return not result.kept


def _record(sentence: Input) -> Record:
    if isinstance(sentence, Mapping):
        return Record(sentence)
    return Record({"sentence" if isinstance(sentence, str) else "tokens": sentence})
