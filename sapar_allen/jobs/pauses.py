"""Windows that end when the input pauses, so that a program can write a line and wait."""

import queue
import threading
from collections.abc import Iterable, Iterator

from sapar_allen.inputs.items import Item
from sapar_allen.parsing.engine import WINDOW

_PAUSE = 0.02  # seconds


def windows_at_pauses(items: Iterable[Item]) -> Iterator[list[Item]]:
    """Yield the input in windows, each of which ends when it is full or the input pauses.

    After a window that a pause ended comes an empty one: the sign to answer all that is due.
    """
    arrived: queue.Queue[Item | BaseException | None] = queue.Queue(WINDOW)

    def read() -> None:
        try:
            for item in items:
                arrived.put(item)
            arrived.put(None)
        except BaseException as error:
            arrived.put(error)

    threading.Thread(target=read, daemon=True).start()
    window: list[Item] = []
    is_answered = True
    while True:
        try:
            item = arrived.get(timeout=None if is_answered else _PAUSE)
        except queue.Empty:
            yield from (window, []) if window else ([],)
            window, is_answered = [], True
            continue
        if item is None or isinstance(item, BaseException):
            break
        window.append(item)
        is_answered = False
        if len(window) == WINDOW:
            yield window
            window = []
    yield from (window, [])
    if item is not None:
        raise item
