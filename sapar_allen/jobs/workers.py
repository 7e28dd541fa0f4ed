"""Spread a large input over worker processes, where threads alone would wait for each other.

Python lets one thread run at a time, and only the graphs run outside that lock. So the first
windows are parsed here, to learn what share of the work holds the lock.
"""

import logging
import math
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import TypeVar

from sapar_allen.errors import InputError
from sapar_allen.inputs.items import Item
from sapar_allen.jobs.job import Job, Runner, Written, engine_of
from sapar_allen.process import is_own_command, speak_plainly, speaking_of_flags
from sapar_allen.runtime.backend import OnnxBackend

logger = logging.getLogger(__name__)

Ticket = TypeVar("Ticket")

_WINDOWS_PER_WORKER = 3  # in flight: enough to keep each busy, and a bound on memory
_SECONDS_ALONE = 3.0  # an input that takes less is not worth the workers' start
_BUSIEST_LOCK = 0.6  # the share of the time for which a process's threads may hold its lock


def local_runner(job: Job, workers: int | None) -> Runner:
    """Load the model here, and refuse at once what it could give for no sentence.

    Args:
        workers: How many processes parse. By default, our own command finds that out as it goes.
    """
    if job.engine.cuda_device >= 0 and (workers or 0) > 1:
        raise InputError(
            f"--workers {workers} would put {workers} copies of the model on one GPU. "
            "For several GPUs, start a cluster with a worker on each, and give --scheduler"
        )
    engine = engine_of(job)
    engine.check_options(job.options)
    if workers and workers > 1:
        return partial(_on_workers, job, workers)
    may_choose = not workers and is_own_command() and job.engine.cuda_device < 0
    if may_choose and isinstance(engine.backend, OnnxBackend):
        return partial(_here_at_first, job, engine.backend)
    return partial(map, job.parse)


def worker_count(cores: int, locked_share: float) -> int:
    """Return how many processes keep so many cores busy, if this share of the work holds a lock."""
    return max(1, min(cores, math.ceil(cores * locked_share / _BUSIEST_LOCK)))


def _here_at_first(
    job: Job, backend: OnnxBackend, windows: Iterable[list[Item]]
) -> Iterator[list[Written]]:
    """Parse in this process until the input proves large, and then on workers if those help."""
    rest = iter(windows)
    waited, working, before = 0.0, time.process_time(), backend.seconds_in_graphs
    for window in rest:
        start = time.perf_counter()
        written = job.parse(window)
        waited += time.perf_counter() - start
        yield written
        if waited >= _SECONDS_ALONE:
            unlocked = (backend.seconds_in_graphs - before) / (time.process_time() - working)
            count = worker_count(backend.threads, 1 - unlocked)
            yield from _on_workers(job, count, rest) if count > 1 else map(job.parse, rest)


def _on_workers(job: Job, count: int, windows: Iterable[list[Item]]) -> Iterator[list[Written]]:
    """Parse on so many workers, which share the cores. If one dies, the rest is parsed here."""
    from concurrent.futures import ProcessPoolExecutor  # small inputs are spared these imports
    from multiprocessing import get_context

    threads = math.ceil(engine_of(job).backend.threads / count)
    theirs = replace(job, engine=replace(job.engine, threads=threads))
    # A forked process would hang on this one's threads.
    pool = ProcessPoolExecutor(count, get_context("spawn"), _start_worker)
    has_failed = False

    def submit(window: list[Item]) -> tuple[list[Item], Future | None]:
        with suppress(BrokenExecutor), _holding_ctrl_c():  # this may start a worker
            return window, pool.submit(_parse, theirs, window)
        return window, None

    def answer(ticket: tuple[list[Item], Future | None]) -> list[Written]:
        nonlocal has_failed
        window, future = ticket
        with suppress(BrokenExecutor):
            if future:
                return future.result()
        if not has_failed:
            logger.warning("a worker has died, perhaps for want of memory. Going on without them")
            has_failed = True
        return job.parse(window)

    try:
        yield from in_order(windows, submit, answer, lambda: count)
    finally:
        pool.shutdown(cancel_futures=True)


def in_order(
    windows: Iterable[list[Item]],
    submit: Callable[[list[Item]], Ticket],
    answer: Callable[[Ticket], list[Written]],
    workers: Callable[[], int],
) -> Iterator[list[Written]]:
    """Keep some windows in flight for each worker, and yield their answers in the input's order.

    If reading fails, what was read is answered before the error is raised.
    """
    pending: deque[Ticket] = deque()
    rest = iter(windows)
    while True:
        try:
            window = next(rest, None)
        except Exception:
            yield from map(answer, pending)
            raise
        if window is None:
            break
        pending.append(submit(window))
        room = _WINDOWS_PER_WORKER * workers() if window else 1
        while len(pending) >= room:  # an empty window says that the input has paused
            yield answer(pending.popleft())
    yield from map(answer, pending)


@contextmanager
def _holding_ctrl_c() -> Iterator[None]:
    """Hold Ctrl-C back within this. A worker that starts here then never sees it."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker() -> None:
    """Leave Ctrl-C to the command, and end when it does, however it ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    speak_plainly()
    threading.Thread(target=_end_with_the_command, daemon=True).start()


def _end_with_the_command() -> None:
    from multiprocessing import parent_process

    if command := parent_process():
        command.join()
        os._exit(1)


def _parse(job: Job, window: list[Item]) -> list[Written]:
    with speaking_of_flags():  # its messages go back to the command
        return job.parse(window)
