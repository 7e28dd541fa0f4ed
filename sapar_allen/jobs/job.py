"""The unit of work: one window of records in, its lines of output out."""

import json
import re
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from sapar_allen.errors import InputError
from sapar_allen.jobs.output import fingerprint
from sapar_allen.parsing.engine import Engine
from sapar_allen.inputs.readers import json_record
from sapar_allen.parsing.loading import EngineOptions, load_engine
from sapar_allen.inputs.options import Options
from sapar_allen.parsing.checking import Record, RequestMaker, checked_options
from sapar_allen.decoding.request import Refusal, Request
from sapar_allen.parsing.result import ANSWER_KEYS, Result
from sapar_allen.parsing.rows import COLUMNS
from sapar_allen.process import tune_for_parsing
from sapar_allen.grammar.conllu import forms_of
from sapar_allen.grammar.conversions import IN_BLOCKS
from sapar_allen.trees.escapes import leaf_text
from sapar_allen.trees.origin import Origin

_LOCK = threading.Lock()  # a cluster's worker may run several tasks at once
_LEAF = re.compile(r"\([^\s()]+ ([^\s()]+)\)")
_FORM = re.compile(r"^\d+\t([^\t]*)", re.MULTILINE)
_BETTER_WITH_FUNCTIONS = ("conllu", "clauses")
_ANSWERS = {
    "k_best": "k_best",
    "readings": "readings",
    "confidence": "probability",
    "heads": "head",
    "function_tags": "functions",
}


class Line(NamedTuple):
    text: str | None  # in CoNLL-U, a sentence with no parse leaves nothing
    error: str | None = None  # why a sentence was lost
    is_blank: bool = False  # the input had no words


# Takes windows, and yields the lines of each in order.
Runner = Callable[[Iterable[list[Record]]], Iterator[list[Line]]]


@dataclass(frozen=True)
class Job:
    """All that a process needs in order to parse. It loads the model on its first window."""

    engine: EngineOptions
    output_format: str = "trees"
    defaults: tuple[tuple[str, Any], ...] = ()  # keys for the records that lack them
    model_version: str = ""  # so that a running cluster notices a model that was overwritten

    @classmethod
    def of(cls, engine: EngineOptions, output_format: str, defaults: Options) -> "Job":
        version = json.dumps(fingerprint(engine.files()))
        return cls(engine, output_format, tuple(defaults.items()), version)

    @property
    def writes_records(self) -> bool:
        """A table is made from records, once they have all been written."""
        return self.output_format in ("jsonl", *COLUMNS)

    def parse(self, records: list[Record]) -> list[Line]:
        defaults = dict(self.defaults)
        with _LOCK:
            engine = engine_of(self)
            if self.output_format in _BETTER_WITH_FUNCTIONS:
                defaults["function_tags"] = engine.backend.abilities.gives_functions
            results = engine.parse([engine.request(record, defaults) for record in records])
        return list(map(self._line, results))

    def local_runner(self) -> Runner:
        """Refuse at once what the model could give for no sentence."""
        engine_of(self).backend.abilities.check(
            Request((), options=checked_options(dict(self.defaults)))
        )
        return lambda windows: map(self.parse, windows)

    def earlier_line(self, text: str, record: Record) -> Line | None:
        """Take a sentence of an earlier run's output. Return None if it is not this record's."""
        request = self._request(record)
        keys = json_record(text, "").keys if self.writes_records else {}
        kept = request.kept
        if isinstance(request, Request) and request.unsplit is not None and "offsets" in kept:
            kept = {**kept, "offsets": keys.get("offsets")}  # ours are those of atoms
        if self.writes_records and not _has_columns(keys, kept):
            return None
        if "error" in keys or text == "\n":
            if isinstance(request, Refusal) and request.is_blank:
                return Line(text, is_blank=True)
            return Line(text, keys.get("error") or f"{record.where}: it had no parse")
        if isinstance(request, Refusal):
            return None
        words = list(request.words)
        if self.writes_records:
            fits = _same_words(keys.get("tokens", ()), words, request) and _answers(keys, request)
        elif self.output_format in IN_BLOCKS:
            written = forms_of(Origin.of_leaves(_FORM.findall(text)))
            fits = _same_words(written, forms_of(Origin.of_leaves(words)), request)
        else:
            leaves = words if record.escaped else list(map(leaf_text, words))
            fits = text.startswith("(") and _same_words(_LEAF.findall(text), leaves, request)
        return Line(text) if fits else None

    def absent_line(self, record: Record) -> Line | None:
        """Return the line of a record that cannot have left any output."""
        if self.output_format not in IN_BLOCKS:
            return None
        request = self._request(record)
        if isinstance(request, Refusal):
            return self._line(Result.refused(request))
        is_too_long = len(request.words) > self.engine.max_words
        return Line(None, f"{record.where}: it had no parse") if is_too_long else None

    def _request(self, record: Record) -> Request | Refusal:
        return _request_maker(self.engine, self.model_version)(record, dict(self.defaults))

    def _line(self, result: Result) -> Line:
        error = None if result.is_blank else result.error
        if self.writes_records:
            text = {} if result.error else {"sentence_text": result.text}
            return Line(json.dumps(result.to_json() | text), error, result.is_blank)
        if result.error is None:
            try:
                return Line(result.written_as(self.output_format))
            except InputError as refusal:
                error = f"{result.where}: {refusal}"
        return Line(None if self.output_format in IN_BLOCKS else "", error, result.is_blank)


def _has_columns(keys: Mapping[str, Any], kept: Mapping[str, Any]) -> bool:
    """Say if a record has just the input's other columns. The input's file may have moved."""
    written = {key: keys[key] for key in keys.keys() - {*ANSWER_KEYS, "file"}}
    wanted = json.loads(json.dumps({key: kept[key] for key in kept.keys() - {"file"}}))
    is_table_row = "row" in wanted  # elsewhere, a model of the user's may add keys
    return written == wanted if is_table_row else written.items() >= wanted.items()


def _answers(keys: Mapping[str, Any], request: Request) -> bool:
    """Say if a record has all that was asked for."""
    given = {*keys, *(key for phrase in keys.get("constituents", ()) for key in phrase)}
    asked = [key for wish, key in _ANSWERS.items() if wish in request.options]
    tags = request.gold_tags or request.tags
    pairs = zip(tags or (), keys.get("pos_tags", ()), strict=False)
    has_tags = all(given in (None, written) for given, written in pairs)
    return has_tags and (not keys.get("constituents") or given.issuperset(asked))


def _same_words(written: Sequence[str], words: Sequence[str], request: Request) -> bool:
    """Only the model knows how it would join atoms."""
    if request.unsplit is None:
        return list(written) == list(words)
    return "".join("".join(written).split()) == "".join(words)


@lru_cache(maxsize=1)
def _request_maker(options: EngineOptions, model_version: str) -> RequestMaker:
    return RequestMaker(options.max_words, options.word_finder(), options.language(), warns=False)


def engine_of(job: Job) -> Engine:
    return _load(job.engine, job.model_version)


@lru_cache(maxsize=1)
def _load(options: EngineOptions, model_version: str) -> Engine:
    engine = load_engine(options)
    tune_for_parsing()
    return engine
