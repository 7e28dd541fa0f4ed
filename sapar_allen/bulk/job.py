"""The unit of work: one window of records in, its lines of output out."""

import gc
import json
import logging
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from sapar_allen.compat.memory import keep_few_kernels, keep_freed_memory
from sapar_allen.predictors.loading import include_packages, load_predictor
from sapar_allen.predictors.records import Record

_LOCK = threading.Lock()  # a cluster's worker may run several tasks at once


class Line(NamedTuple):
    text: str
    error: str | None


# Takes windows, and yields the lines of each in order.
Parser = Callable[[Iterable[list[Record]]], Iterator[list[Line]]]


@dataclass(frozen=True)
class Job:
    """All that a process needs in order to parse. It loads the model on its first window."""

    model: str
    output_format: str
    max_words: int
    tagger: str | None = None
    cuda_device: int = -1
    packages: tuple[str, ...] = ()
    ensemble: tuple[str, ...] = ()
    defaults: tuple[tuple[str, Any], ...] = ()  # keys for the records that lack them

    def parse(self, records: list[Record]) -> list[Line]:
        with _LOCK:
            results = _load(self).predict_batch_json(records)
        return [
            Line(
                json.dumps(result) if self.output_format == "jsonl" else result.get("trees", ""),
                result.get("error"),
            )
            for result in results
        ]

    def local_parser(self) -> Parser:
        _load(self)
        return lambda windows: map(self.parse, windows)


@lru_cache(maxsize=1)
def _load(job: Job) -> Any:
    keep_few_kernels()
    include_packages(job.packages)
    logging.getLogger("allennlp").setLevel(logging.WARNING)
    options = {"max_words": job.max_words, "tagger": job.tagger, "ensemble": job.ensemble}
    predictor = load_predictor(job.model, job.cuda_device, defaults=dict(job.defaults), **options)
    keep_freed_memory()
    gc.freeze()  # or every full collection would search all that the libraries have loaded
    return predictor
