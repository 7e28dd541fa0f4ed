"""Spread windows over Dask workers. Dask reruns the window of a worker that dies."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from sapar_allen.extras import require
from sapar_allen.inputs.items import Item
from sapar_allen.jobs.job import Job, Runner, Written
from sapar_allen.jobs.workers import in_order
from sapar_allen.process import speaking_of_flags

logger = logging.getLogger(__name__)

PATIENCE = 15.0  # seconds, after which we look at why a window takes so long
_STALLS_ALLOWED = 4  # in a row, with every worker paused


@contextmanager
def cluster_runner(job: Job, scheduler: str) -> Iterator[Runner]:
    """Join the running cluster at an address, and check that it can load the model."""
    distributed = require("distributed", extra="dask")
    with distributed.Client(scheduler) as client:
        parse = partial(
            in_order,
            submit=lambda window: client.submit(_Task(job, window), pure=False),
            answer=partial(_awaited, client),
            workers=lambda: max(1, len(client.nthreads())),
        )
        try:
            list(parse([[]]))
            yield parse
        except distributed.KilledWorker:
            raise OSError(
                "workers keep dying on the same sentences. Are they short of memory?"
            ) from None


def _awaited(client: Any, future: Any) -> list[Written]:
    """Wait for a window's answer, and give up if all the workers stay paused.

    Dask pauses a worker that nears its memory limit, and a loaded model never shrinks.
    """
    stalls = 0
    while stalls < _STALLS_ALLOWED:
        try:
            return future.result(timeout=PATIENCE)
        except require("distributed", extra="dask").TimeoutError:
            workers = client.scheduler_info()["workers"]
        paused = [address for address, worker in workers.items() if worker["status"] == "paused"]
        if paused or not workers:
            logger.warning(
                "waiting: %d of %d workers are paused for memory", len(paused), len(workers)
            )
        stalls = stalls + 1 if paused and len(paused) == len(workers) else 0
    raise OSError("every worker is paused for memory. Raise their --memory-limit, and run again")


class _Task:
    """Parses one window on a worker. Dask would search a bare list for tasks, and rebuild it."""

    def __init__(self, job: Job, window: list[Item]) -> None:
        self.job, self.window = job, window

    def __call__(self) -> list[Written]:
        # Dask sets OMP_NUM_THREADS to 1, whatever a worker was given.
        threads = require("distributed", extra="dask").get_worker().state.nthreads
        job = replace(self.job, engine=replace(self.job.engine, threads=threads))
        with speaking_of_flags():  # its messages go back to the command
            return job.parse(self.window)

    def __repr__(self) -> str:
        return "parse"
