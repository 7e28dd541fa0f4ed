"""The unit of work: one window of records in, its lines of output out."""

import json
import re
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from sapar_allen.parsing.bulk.output import fingerprint
from sapar_allen.parsing.engine import Engine
from sapar_allen.parsing.inputs import json_record
from sapar_allen.parsing.loading import EngineOptions, load_engine
from sapar_allen.parsing.records import Record, RequestMaker
from sapar_allen.parsing.request import Refusal, Request
from sapar_allen.parsing.result import Result
from sapar_allen.process import tune_for_parsing
from sapar_allen.trees.escapes import leaf_text

_LOCK = threading.Lock()  # a cluster's worker may run several tasks at once
_LEAF = re.compile(r"\([^\s()]+ ([^\s()]+)\)")
_NO_PARSE = {"conllu": "# no parse\n"}
_ANSWERS = {
    "k_best": "k_best",
    "confidence": "probability",
    "heads": "head",
    "function_tags": "functions",
}


class Line(NamedTuple):
    text: str
    error: str | None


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
    def of(cls, engine: EngineOptions, output_format: str, defaults: dict[str, Any]) -> "Job":
        version = json.dumps(fingerprint(engine.files()))
        return cls(engine, output_format, tuple(defaults.items()), version)

    def parse(self, records: list[Record]) -> list[Line]:
        defaults = dict(self.defaults)
        with _LOCK:
            engine = engine_of(self)
            results = engine.parse([engine.request(record, defaults) for record in records])
        return [Line(self._text(result), result.error) for result in results]

    def local_runner(self) -> Runner:
        engine_of(self)
        return lambda windows: map(self.parse, windows)

    def could_have_written(self, text: str, record: Record) -> bool:
        """Say if a sentence of output is in this format, and has this record's words."""
        maker = RequestMaker(self.engine.max_words, self.engine.word_finder(), warns=False)
        request = maker(record, dict(self.defaults))
        words = None if isinstance(request, Refusal) else list(request.words)
        if self.output_format == "jsonl":
            keys = json_record(text, "").keys
            return "error" in keys or (keys.get("tokens", ()) == words and _answers(keys, request))
        if text == _NO_PARSE.get(self.output_format, "") + "\n":
            return True
        if self.output_format == "conllu":
            return words is not None and len(re.findall(r"^\d+\t", text, re.M)) == len(words)
        leaves = words if record.escaped or words is None else list(map(leaf_text, words))
        return text.startswith("(") and _LEAF.findall(text) == leaves

    def _text(self, result: Result) -> str:
        if self.output_format == "jsonl":
            return json.dumps(result.to_json())
        if result.error is None:
            return result.written_as(self.output_format)
        return _NO_PARSE.get(self.output_format, "")


def _answers(keys: Mapping[str, Any], request: Request | Refusal) -> bool:
    """Say if a record has all that was asked for."""
    given = {*keys, *(key for phrase in keys.get("constituents", ()) for key in phrase)}
    asked = [key for wish, key in _ANSWERS.items() if getattr(request, wish, False)]
    return not keys.get("constituents") or given.issuperset(asked)


def engine_of(job: Job) -> Engine:
    return _load(job.engine, job.model_version)


@lru_cache(maxsize=1)
def _load(options: EngineOptions, model_version: str) -> Engine:
    engine = load_engine(options)
    tune_for_parsing()
    return engine
