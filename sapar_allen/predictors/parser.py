"""The Python interface: `sapar_allen.Parser`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from os import PathLike
from typing import Any, NamedTuple

from more_itertools import chunked

from sapar_allen.analysis.drawing import Drawing
from sapar_allen.analysis.svg import svg_document
from sapar_allen.compat.launcher import ensure_allennlp
from sapar_allen.predictors.loading import archive_file, load_predictor
from sapar_allen.predictors.records import WINDOW
from sapar_allen.predictors.results import result_tree
from sapar_allen.trees.nested import to_nltk
from sapar_allen.trees.request import KEYS

Input = str | Sequence[str] | Mapping[str, Any]  # a sentence, its tokens, or a record


class ParseError(ValueError):
    """A sentence has no parse. The message says why."""


class Constituent(NamedTuple):
    """A phrase: tokens[start:end], which is text[start_char:end_char] of its sentence."""

    label: str
    start: int
    end: int
    text: str
    start_char: int
    end_char: int
    probability: float | None = None
    ngrams: list[dict[str, Any]] | None = None


class ParsedSentence:
    """If `error` is set, asking for any part of the parse raises `ParseError`."""

    def __init__(self, result: dict[str, Any], text: str | None) -> None:
        self._result, self._text = result, text
        self.error: str | None = result.get("error")
        self.id = result.get("id")

    @property
    def record(self) -> dict[str, Any]:
        """The predictor's own output."""
        if self.error is not None:
            raise ParseError(self.error)
        return self._result

    @property
    def brackets(self) -> str:
        return self.record["trees"]

    @property
    def tokens(self) -> list[str]:
        return self.record["tokens"]

    @property
    def pos_tags(self) -> list[str]:
        return self.record["pos_tags"]

    @property
    def k_best(self) -> list[dict[str, Any]] | None:
        return self.record.get("k_best")

    @property
    def text(self) -> str:
        """The sentence as given, or its tokens with spaces between."""
        return " ".join(self.tokens) if self._text is None else self._text

    @cached_property
    def tree(self) -> Any:
        """An `nltk.Tree`, whose leaves are escaped as in `brackets`."""
        return to_nltk(result_tree(self.record).escaped())

    @cached_property
    def constituents(self) -> list[Constituent]:
        text, starts, ends = self.text, [], [0]
        for number, token in enumerate(self.tokens):
            # A given token can itself be a space, so tokens are not searched for.
            is_joined = self._text is None
            starts.append(ends[-1] + (number > 0) if is_joined else text.index(token, ends[-1]))
            ends.append(starts[-1] + len(token))
        return [
            Constituent(**phrase, text=text[first:last], start_char=first, end_char=last)
            for phrase in self.record["constituents"]
            for first, last in [(starts[phrase["start"]], ends[phrase["end"]])]
        ]

    def __str__(self) -> str:
        return self.brackets

    def __repr__(self) -> str:
        return f"<ParsedSentence {f'error: {self.error}' if self.error else self.brackets}>"

    def _repr_svg_(self) -> str | None:
        if self.error:
            return None
        return svg_document([Drawing(result_tree(self.record), self.record["constituents"])])


class Parser:
    """Keyword arguments of `parse` and `parse_many` are a record's keys, such as `k_best=5`."""

    def __init__(self, predictor: Any) -> None:
        self._predictor = predictor

    @classmethod
    def load(
        cls, path: str | PathLike, *others: str | PathLike, cuda_device: int = -1, **options: Any
    ) -> "Parser":
        """Take an archive or a run's folder, or several for an ensemble, and predictor options."""
        ensure_allennlp()
        if unknown := options.keys() - {"max_words", "batch_pieces", "tagger"}:
            raise TypeError(f"Parser.load has no option {unknown.pop()!r}")
        ensemble = [archive_file(other) for other in others]
        return cls(load_predictor(archive_file(path), cuda_device, ensemble=ensemble, **options))

    @property
    def needs_pos_tags(self) -> bool:
        return self._predictor.needs_pos_tags

    def parse(self, sentence: Input, **keys: Any) -> ParsedSentence:
        """Parse one sentence, or raise `ParseError`."""
        (result,) = self.parse_many([sentence], **keys)
        if result.error is not None:
            raise ParseError(result.error)
        return result

    def parse_many(self, sentences: Iterable[Input], **keys: Any) -> Iterator[ParsedSentence]:
        """Yield a result for each sentence, in order, reading a few hundred ahead."""
        if isinstance(sentences, (str, Mapping)):
            raise TypeError("parse_many takes an iterable of sentences. For one, use parse")
        if unknown := keys.keys() - {*KEYS, "pos_tags"}:
            raise TypeError(f"{unknown.pop()!r} is none of pos_tags, {', '.join(KEYS)}")
        return self._results(keys | _record(sentence) for sentence in sentences)

    def _results(self, records: Iterable[dict[str, Any]]) -> Iterator[ParsedSentence]:
        for window in chunked(records, WINDOW):
            results = self._predictor.predict_batch_json(window)
            for record, result in zip(window, results, strict=True):
                text = record.get("sentence") if record.get("tokens") is None else None
                yield ParsedSentence(result, text)


def _record(sentence: Input) -> dict[str, Any]:
    if isinstance(sentence, Mapping):
        return dict(sentence)
    return {"sentence" if isinstance(sentence, str) else "tokens": sentence}
