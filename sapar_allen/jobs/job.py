"""The unit of work: one window of sentences in, and their text for the output file out."""

import json
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple, cast

from sapar_allen.editing.chunks import Limit
from sapar_allen.errors import InputError
from sapar_allen.grammar.conversions import IN_BLOCKS
from sapar_allen.inputs.items import Item
from sapar_allen.inputs.options import Options
from sapar_allen.jobs.output import fingerprint
from sapar_allen.parsing.engine import Engine
from sapar_allen.parsing.loading import EngineOptions, load_engine
from sapar_allen.parsing.result import Result
from sapar_allen.parsing.rows import COLUMNS, rows_of
from sapar_allen.process import tune_for_parsing

ROWS = "sapar:rows"  # the key under which a record carries its rows, until the table is written
_LOCK = threading.Lock()  # a cluster's worker may run several tasks at once
_BETTER_WITH_FUNCTIONS = ("conllu", "clauses", "words")


class Written(NamedTuple):
    """What one sentence leaves in the output."""

    text: str | None  # in CoNLL-U, a sentence with no parse leaves nothing
    error: str | None = None  # why a sentence was lost
    is_blank: bool = False  # the input had no words


# Takes windows of sentences, and yields what each window writes, in order.
Runner = Callable[[Iterable[list[Item]]], Iterator[list[Written]]]


@dataclass(frozen=True)
class Job:
    """All that a process needs in order to parse. It loads the model on its first window."""

    engine: EngineOptions
    output_format: str = "trees"
    defaults: tuple[tuple[str, Any], ...] = ()  # the items of `options`, so that it can be hashed
    model_version: str = ""  # so that a running cluster notices a model that was overwritten
    limit: Limit | None = None  # of a chunk

    @classmethod
    def of(
        cls, engine: EngineOptions, output_format: str, options: Options, limit: Limit | None = None
    ) -> "Job":
        """Return the job for the model's files as they are now."""
        version = json.dumps(fingerprint(engine.files()))
        return cls(engine, output_format, tuple(options.items()), version, limit)

    @property
    def options(self) -> Options:
        """What is asked of each sentence whose own record does not say otherwise."""
        return cast(Options, dict(self.defaults))

    @property
    def writes_records(self) -> bool:
        """Whether each sentence is a line of JSON. It is for a table too, until that is written."""
        return self.output_format in ("jsonl", *COLUMNS)

    def parse(self, items: list[Item]) -> list[Written]:
        """Parse one window, and return what each of its sentences writes."""
        options = self.options
        with _LOCK:
            engine = engine_of(self)
            if self.output_format in _BETTER_WITH_FUNCTIONS:
                options["function_tags"] = engine.backend.abilities.gives_functions
            results = engine.parse([engine.request(item, options) for item in items])
        return list(map(self.written, results))

    def written(self, result: Result) -> Written:
        """Return a result in the job's output format."""
        error = None if result.is_blank else result.error
        if self.writes_records:
            return Written(json.dumps(self._record(result)), error, result.is_blank)
        if result.error is None:
            try:
                return Written(result.written_as(self.output_format))
            except InputError as refusal:
                error = result.sentence.source.message(str(refusal))
        text = None if self.output_format in IN_BLOCKS else ""
        return Written(text, error, result.is_blank)

    def _record(self, result: Result) -> dict[str, Any]:
        record = dict(result.record)
        if result.error is None:
            record["sentence_text"] = result.text
        if self.output_format in COLUMNS:
            record[ROWS] = rows_of(result, self.output_format, self.limit)
        return record


def engine_of(job: Job) -> Engine:
    """Return a job's engine, which each process loads once."""
    return _load(job.engine, job.model_version)


@lru_cache(maxsize=1)
def _load(options: EngineOptions, model_version: str) -> Engine:
    engine = load_engine(options)
    tune_for_parsing()
    return engine
