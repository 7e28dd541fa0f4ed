"""The unit of work: one window of records in, its lines of output out."""

import json
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from sapar_allen.parsing.engine import Engine
from sapar_allen.parsing.loading import EngineOptions, load_engine
from sapar_allen.parsing.records import Record, to_request
from sapar_allen.parsing.result import Result
from sapar_allen.process import tune_for_parsing

_LOCK = threading.Lock()  # a cluster's worker may run several tasks at once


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

    def parse(self, records: list[Record]) -> list[Line]:
        defaults = dict(self.defaults)
        with _LOCK:
            requests = [to_request(x, defaults, self.engine.max_words) for x in records]
            results = _load(self.engine).parse(requests)
        return [Line(self._text(result), result.error) for result in results]

    def local_runner(self) -> Runner:
        _load(self.engine)
        return lambda windows: map(self.parse, windows)

    def _text(self, result: Result) -> str:
        if self.output_format == "jsonl":
            return json.dumps(result.to_json())
        if result.error is None:
            return result.written_as(self.output_format)
        return "# no parse\n" if self.output_format == "conllu" else ""


@lru_cache(maxsize=1)
def _load(options: EngineOptions) -> Engine:
    engine = load_engine(options)
    tune_for_parsing()
    return engine
