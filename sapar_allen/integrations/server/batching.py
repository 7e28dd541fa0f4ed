"""Parse the sentences of many requests together."""

import asyncio
import math
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from sapar_allen.parsing.engine import Engine, windows
from sapar_allen.parsing.request import Refusal, Request
from sapar_allen.parsing.result import Result

_TURN = 32  # sentences that a request may have in the queue, so that a large one blocks no other
_MOST_AT_ONCE = 128  # sentences that a thread takes

Item = tuple[Request | Refusal, "asyncio.Future[Result]"]


class Batcher:
    """Each of the back end's threads takes its share of whatever has arrived while it was busy.

    So a lone request waits for nothing, and batches grow with the load.
    """

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._free = engine.backend.threads
        self._pool = ThreadPoolExecutor(self._free)
        self._queue: deque[Item] = deque()

    async def parse(self, requests: list[Request | Refusal]) -> list[Result]:
        loop, results = asyncio.get_running_loop(), []
        for turn in windows(requests, _TURN):
            answers = [loop.create_future() for _ in turn]
            self._queue.extend(zip(turn, answers, strict=True))
            self._dispatch()
            results += [await answer for answer in answers]
        return results

    def _dispatch(self) -> None:
        while self._free and self._queue:
            share = min(_MOST_AT_ONCE, math.ceil(len(self._queue) / self._free))
            items = [self._queue.popleft() for _ in range(share)]
            self._free -= 1
            work = self._pool.submit(self._engine.parse, [x for x, _ in items], threads=1)
            asyncio.wrap_future(work).add_done_callback(partial(self._answer, items))

    def _answer(self, items: list[Item], work: "asyncio.Future[list[Result]]") -> None:
        self._free += 1
        self._dispatch()
        for place, (_, answer) in enumerate(items):
            if answer.done():  # its client has gone
                continue
            if error := work.exception():
                answer.set_exception(error)
            else:
                answer.set_result(work.result()[place])
