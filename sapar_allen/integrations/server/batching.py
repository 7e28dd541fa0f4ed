"""Parse the sentences of many requests together."""

import asyncio
import math
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from more_itertools import constrained_batches

from sapar_allen.decoding.readings import trees_to_try
from sapar_allen.decoding.request import Request
from sapar_allen.inputs.items import Refusal
from sapar_allen.parsing.engine import Engine
from sapar_allen.parsing.result import Result

# A cost is in the time that one word of a short sentence takes.
_TURN = 800  # that a request may have in the queue, so that a large one blocks no other
_MOST_AT_ONCE = 4 * _TURN  # that a thread takes
_CHART_CATCHES_UP = 250  # words, at which a sentence's chart costs as much as its encoder

Item = tuple[Request | Refusal, "asyncio.Future[Result]"]


def cost_of(request: Request | Refusal) -> int:
    """Estimate the time that a sentence takes, where a word of a short sentence takes 1.

    It grows with the square of the length, and with `k_best`, `readings` and `confidence`.
    """
    if isinstance(request, Refusal):
        return 1
    words = len(request.words)
    trees = request.options.get("k_best") or 0
    if request.options.get("readings"):
        trees += trees_to_try(words)
    passes = 4 if request.options.get("confidence") else 1  # over the chart
    charts = passes + trees / 10
    return round(words * (1 + charts * words / _CHART_CATCHES_UP))


class Batcher:
    """Queues the sentences of all requests, and hands them to the engine in batches.

    Each of the back end's threads takes its share of whatever has arrived while it was busy.

    So a lone request waits for nothing, and batches grow with the load. A sentence that costs more
    than a turn is parsed alone, and such sentences leave a thread free if there are several.
    """

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._free = engine.backend.threads
        self._free_for_costly = max(1, self._free - 1)
        self._pool = ThreadPoolExecutor(self._free)
        self._cheap: deque[Item] = deque()
        self._costly: deque[Item] = deque()
        self._last_was_costly = False

    async def parse(self, requests: list[Request | Refusal]) -> list[Result]:
        """Return a result for each sentence of one request, which queues a turn at a time.

        If this is cancelled, its sentences leave the queue.
        """
        loop = asyncio.get_running_loop()
        results = []
        for turn in constrained_batches(requests, _TURN, get_len=cost_of, strict=False):
            answers = [loop.create_future() for _ in turn]
            queue = self._costly if cost_of(turn[0]) > _TURN else self._cheap
            queue.extend(zip(turn, answers, strict=True))
            self._dispatch()
            results += await asyncio.gather(*answers)
        return results

    def _dispatch(self) -> None:
        """Give each free thread some work. Costly sentences take turns with cheap ones."""
        if self._free:
            self._cheap = _still_wanted(self._cheap)
            self._costly = _still_wanted(self._costly)
        while self._free:
            may_be_costly = bool(self._costly and self._free_for_costly)
            is_costly = may_be_costly and not (self._cheap and self._last_was_costly)
            if not (is_costly or self._cheap):
                return
            items = [self._costly.popleft()] if is_costly else self._cheap_share()
            self._free -= 1
            if is_costly:
                self._free_for_costly -= 1
            self._last_was_costly = is_costly
            work = self._pool.submit(
                self._engine.parse, [request for request, _ in items], threads=1
            )
            asyncio.wrap_future(work).add_done_callback(partial(self._answer, items, is_costly))

    def _cheap_share(self) -> list[Item]:
        """Take one free thread's share of the cheap sentences off their queue."""
        items: list[Item] = []
        cost = 0
        share = math.ceil(len(self._cheap) / self._free)
        while len(items) < share and cost < _MOST_AT_ONCE:
            items.append(self._cheap.popleft())
            cost += cost_of(items[-1][0])
        return items

    def _answer(
        self, items: list[Item], was_costly: bool, work: "asyncio.Future[list[Result]]"
    ) -> None:
        """Free the thread that has finished `work`, and pass on its results or its error."""
        self._free += 1
        if was_costly:
            self._free_for_costly += 1
        self._dispatch()
        for place, (_, answer) in enumerate(items):
            if answer.done():  # its client has gone
                continue
            if error := work.exception():
                answer.set_exception(error)
            else:
                answer.set_result(work.result()[place])


def _still_wanted(queue: deque[Item]) -> deque[Item]:
    """Return a queue without the sentences whose clients have gone."""
    return deque(item for item in queue if not item[1].done())
