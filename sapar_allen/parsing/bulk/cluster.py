"""Spread windows over Dask workers. Dask reruns the window of a worker that dies."""

import logging
import os
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from sapar_allen.extras import require
from sapar_allen.parsing.bulk.job import Job, Line, Runner
from sapar_allen.parsing.records import Record

_WINDOWS_PER_WORKER = 3  # in flight: enough to keep each busy, and a bound on memory


@contextmanager
def cluster_runner(job: Job, *, workers: int | None, scheduler: str | None) -> Iterator[Runner]:
    """Join a running cluster or start a local one, and check that it can load the model."""
    distributed = require("distributed", extra="dask")
    with ExitStack() as stack:
        cluster = scheduler or stack.enter_context(_local_cluster(distributed, workers or 1))
        client = stack.enter_context(distributed.Client(cluster))

        def parse(windows: Iterable[list[Record]]) -> Iterator[list[Line]]:
            pending: deque[Any] = deque()
            for window in windows:
                pending.append(client.submit(_Task(job, window), pure=False))
                while len(pending) >= _WINDOWS_PER_WORKER * max(1, len(client.nthreads())):
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()

        try:
            list(parse([[]] * (workers or 1)))
            yield parse
        except distributed.KilledWorker:
            raise OSError(
                "workers keep dying on the same sentences. Are they short of memory?"
            ) from None


class _Task:
    """One callable, since Dask would search a bare list of records for tasks, and rebuild them."""

    def __init__(self, job: Job, window: list[Record]) -> None:
        self.job, self.window = job, window

    def __call__(self) -> list[Line]:
        return self.job.parse(self.window)

    def __repr__(self) -> str:
        return "parse"


def _local_cluster(distributed: Any, workers: int) -> Any:
    from dask.system import CPU_COUNT

    # `silence_logs` misses our handler, to which the scheduler would narrate each step.
    logging.getLogger("distributed").setLevel(logging.WARNING)
    threads = os.environ.get("OMP_NUM_THREADS") or str(max(1, CPU_COUNT // workers))
    return distributed.LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        memory_limit=0,
        silence_logs=logging.ERROR,
        env={"OMP_NUM_THREADS": threads, "MKL_NUM_THREADS": threads},
    )
