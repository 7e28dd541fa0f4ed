"""Spread windows over Dask workers. Dask reruns the window of a worker that dies."""

import logging
import os
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any

from sapar_allen.errors import InputError
from sapar_allen.extras import require
from sapar_allen.inputs.items import Item
from sapar_allen.jobs.job import Job, Runner, Written
from sapar_allen.process import speaking_of_flags

logger = logging.getLogger(__name__)

_WINDOWS_PER_WORKER = 3  # in flight: enough to keep each busy, and a bound on memory
PATIENCE = 15.0  # seconds, after which we look at why a window takes so long
_STALLS_ALLOWED = 4  # in a row, with every worker paused


@contextmanager
def cluster_runner(job: Job, *, workers: int | None, scheduler: str | None) -> Iterator[Runner]:
    """Join a running cluster or start a local one, and check that it can load the model."""
    if job.engine.cuda_device >= 0 and (workers or 0) > 1:
        raise InputError(
            f"--workers {workers} would put {workers} copies of the model on one GPU. "
            "For several GPUs, start a cluster with a worker on each, and give --scheduler"
        )
    distributed = require("distributed", extra="dask")
    with ExitStack() as stack:
        cluster = scheduler or stack.enter_context(_local_cluster(distributed, workers or 1))
        client = stack.enter_context(distributed.Client(cluster))

        def parse(windows: Iterable[list[Item]]) -> Iterator[list[Written]]:
            pending: deque[Any] = deque()
            for window in windows:
                pending.append(client.submit(_Task(job, window, bool(scheduler)), pure=False))
                room = _WINDOWS_PER_WORKER * max(1, len(client.nthreads())) if window else 1
                while len(pending) >= room:  # an empty window says that the input has paused
                    yield _awaited(client, pending.popleft())
            while pending:
                yield _awaited(client, pending.popleft())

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

    def __init__(self, job: Job, window: list[Item], on_users_cluster: bool) -> None:
        self.job, self.window, self.on_users_cluster = job, window, on_users_cluster

    def __call__(self) -> list[Written]:
        job = self.job
        if self.on_users_cluster:  # Dask sets OMP_NUM_THREADS to 1, whatever a worker was given
            threads = require("distributed", extra="dask").get_worker().state.nthreads
            job = replace(job, engine=replace(job.engine, threads=threads))
        with speaking_of_flags():  # its messages go back to the command
            return job.parse(self.window)

    def __repr__(self) -> str:
        return "parse"


def _local_cluster(distributed: Any, workers: int) -> Any:
    """Start workers on this machine, which share its cores."""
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
