"""The routes. docs/guides/server.md describes them."""

import asyncio
import json
import uuid
from collections.abc import Awaitable, Callable, Collection, Iterable
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from sapar_allen.decoding.request import Request
from sapar_allen.drawing.svg import svg_document
from sapar_allen.errors import InputError, SaparError
from sapar_allen.extras import require
from sapar_allen.inputs.items import Item, Refusal
from sapar_allen.inputs.options import OF_ONE_SENTENCE, asked_of_many, options_of_record
from sapar_allen.inputs.prose import read_text
from sapar_allen.inputs.records import Record, item_of_record, record_on_line, refusal_if_unwritable
from sapar_allen.integrations.server.batching import Batcher
from sapar_allen.integrations.server.details import details_of, vocabulary_of
from sapar_allen.integrations.server.opening import opened
from sapar_allen.integrations.server.origins import OwnPagesOnly
from sapar_allen.integrations.server.page_trees import page_answer
from sapar_allen.integrations.server.schema import PARSE_ROUTE, REQUEST, Limits
from sapar_allen.parsing.engine import Engine
from sapar_allen.parsing.result import Result
from sapar_allen.text.sentence import NO_SOURCE, Source

_PAGE = Path(__file__).with_name("page")
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css"}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "connect-src 'self'; img-src data:; frame-ancestors 'none'"
)
MAX_ID = 1000  # characters
MAX_RANKED_WORDS = 2_000_000  # in all the k best trees of one answer
_BODY_SECONDS = 60
_SMALL = 5000  # bytes of a request. A larger one is read and answered off the event loop
_INPUTS = ("text", "sentence", "tokens", "records")


class _RefusedError(Exception):
    """A request that gets no parse. Its arguments are an HTTP status and a message."""


def make_app(
    engine: Engine, model: str, limits: Limits, host: str, allowed_hosts: Collection[str] = ()
) -> Any:
    """Return the FastAPI application that serves an engine's parses.

    Args:
        engine: The loaded parser.
        model: Its name, for `/health`.
        limits: How large a request may be, and how many may wait.
        host: The address that the server listens on.
        allowed_hosts: Further names that requests may use or come from, such as a proxy's.
    """
    fastapi = require("fastapi", extra="serve")
    app = fastapi.FastAPI(title="sapar", description="Phrase-structure trees.", redoc_url=None)
    app.add_middleware(OwnPagesOnly, host=host, allowed=allowed_hosts)
    batcher = Batcher(engine)
    run_id = uuid.uuid4().hex  # tells the page of a restart, since two models can have one name
    waiting = 0  # requests that have been read and not yet answered

    def reply(status: int, content: Any) -> Any:
        """Return a response with this status, whose body is JSON."""
        return fastapi.Response(json.dumps(content), status, media_type="application/json")

    async def answered(request: Any, limit: int, answer: Callable[[bytes], Awaitable[Any]]) -> Any:
        """Return the response that `answer` makes of a request's body, or why there is none."""
        nonlocal waiting
        if waiting >= limits.max_waiting:
            busy = reply(503, {"error": f"{waiting} requests are waiting, which is the limit"})
            busy.headers["Retry-After"] = "1"
            return busy
        try:
            body = await _body_in_time(request, limit)
            waiting += 1
            try:
                return await answer(body)
            finally:
                waiting -= 1
        except _RefusedError as error:
            return reply(error.args[0], {"error": error.args[1]})
        except asyncio.CancelledError:  # the server is stopping, and has waited long enough
            return reply(503, {"error": "the server is stopping"})

    async def parsed(request: Any, body: bytes, *, for_page: bool) -> Any:
        """Return the response with a request's parses, as records or in the page's form."""
        run = _at_once if len(body) < _SMALL else asyncio.to_thread
        requests, with_svg = await run(_requests, engine, body, limits)
        results = await _while_connected(request, batcher.parse(requests))
        written = page_answer if for_page else lambda result: _record(result, with_svg)
        return await run(lambda: reply(200, {"sentences": list(map(written, results))}))

    def read(body: bytes, name: str | None) -> Any:
        """Return the response with the trees or the sentences of a file or of a pasted text."""
        try:
            return reply(200, opened(body, name, engine, limits.max_sentences))
        except SaparError as error:
            return reply(400, {"error": str(error)})

    # The routes have no docstrings, since FastAPI would put those on the OpenAPI page.
    @app.post("/parse", summary="Parse text, a sentence, tokens or records", **PARSE_ROUTE)
    async def parse(request: fastapi.Request) -> Any:  # type: ignore[name-defined]
        return await answered(request, limits.max_bytes, partial(parsed, request, for_page=False))

    @app.post("/split", summary="Split `text` into sentences, and parse none")
    async def split(request: fastapi.Request) -> Any:  # type: ignore[name-defined]
        try:
            body = await _body_in_time(request, limits.max_bytes)
            sentences = await asyncio.to_thread(_sentences, engine, body, limits)
            return reply(200, {"sentences": sentences})
        except _RefusedError as error:
            return reply(error.args[0], {"error": error.args[1]})

    @app.get("/health", summary="Say that the model is loaded, and what it can do")
    async def health() -> dict[str, Any]:
        return {"status": "ok", "waiting": waiting, **details_of(engine, model, limits)}

    @app.get("/", include_in_schema=False)
    async def page() -> Any:
        headers = {"Content-Security-Policy": _POLICY}
        return fastapi.Response((_PAGE / "index.html").read_bytes(), 200, headers, "text/html")

    @app.get("/page/model", include_in_schema=False)
    async def model_for_page() -> Any:
        return reply(
            200, details_of(engine, model, limits) | vocabulary_of(engine) | {"run": run_id}
        )

    @app.post("/page/parse", include_in_schema=False)
    async def parse_for_page(request: fastapi.Request) -> Any:  # type: ignore[name-defined]
        return await answered(request, limits.max_bytes, partial(parsed, request, for_page=True))

    @app.post("/page/read", include_in_schema=False)
    async def read_for_page(request: fastapi.Request) -> Any:  # type: ignore[name-defined]
        name = request.query_params.get("name") or None
        limit = limits.max_file_bytes if name else limits.max_bytes
        return await answered(request, limit, lambda body: asyncio.to_thread(read, body, name))

    @app.get("/page/{name}", include_in_schema=False)
    async def part_of_page(name: str) -> Any:
        file = next((file for file in _PAGE.iterdir() if file.name == name), None)
        if file is None or file.suffix not in _MEDIA_TYPES:
            return reply(404, {"error": "the page has no such part"})
        return fastapi.Response(file.read_bytes(), media_type=_MEDIA_TYPES[file.suffix])

    return app


async def _at_once(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call a function on the event loop itself, in the form of `asyncio.to_thread`."""
    return function(*arguments)


async def _body_in_time(request: Any, limit: int) -> bytes:
    """Return a request's body, or refuse it if it is too slow in coming."""
    try:
        return await asyncio.wait_for(_body(request, limit), _BODY_SECONDS)
    except asyncio.TimeoutError:
        raise _RefusedError(408, f"the request did not arrive in {_BODY_SECONDS} seconds") from None


async def _body(request: Any, limit: int) -> bytes:
    """Return a request's body, or refuse it as soon as it is over `limit` bytes."""
    too_large = _RefusedError(413, f"the request is over the limit of {limit:,} bytes")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    while True:
        message = await request.receive()
        if message["type"] == "http.disconnect":
            raise _RefusedError(400, "the request was cut short")
        body += message.get("body", b"")
        if len(body) > limit:
            raise too_large
        if not message.get("more_body"):
            return bytes(body)


async def _while_connected(request: Any, work: Any) -> Any:
    """Return the result of `work`, but cancel it if the client goes first.

    Once its body is read, a request's only further message is that its client has gone.
    """
    tasks = [asyncio.ensure_future(work), asyncio.ensure_future(request.receive())]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        if not tasks[0].done():
            raise _RefusedError(400, "the client has gone")
        return tasks[0].result()
    finally:
        for task in tasks:
            task.cancel()


def _requests(engine: Engine, body: bytes, limits: Limits) -> tuple[list[Request | Refusal], bool]:
    """Return the sentences, and whether their drawings are wanted."""
    keys = _record_in(body)
    try:
        if isinstance(keys, Refusal):
            raise InputError(f"the request is {keys.problem}")
        if unknown := keys.keys() - REQUEST.keys():
            raise InputError(f"the request has an unknown key, {unknown.pop()!r}")
        if len(json.dumps(keys.get("id"))) > MAX_ID:
            raise InputError(f"`id` can have {MAX_ID:,} characters, since each sentence repeats it")
        options = asked_of_many(options_of_record(keys))
        items = _within_limit(_items(engine, keys), limits)
    except InputError as error:
        raise _RefusedError(400, str(error)) from None
    requests = [engine.request(item, options) for item in items]
    parsed = (request for request in requests if isinstance(request, Request))
    if sum(_other_trees(one) * len(one.words) for one in parsed) > MAX_RANKED_WORDS:
        raise _RefusedError(413, f"the k best trees would have over {MAX_RANKED_WORDS:,} words")
    return requests, keys.get("svg") is True


def _record_in(body: bytes) -> Record | Refusal:
    """Return the JSON object in a request's body, or why it has none."""
    return record_on_line(body.decode("utf-8-sig", "surrogateescape"), NO_SOURCE)


def _within_limit(items: Iterable[Item], limits: Limits) -> list[Item]:
    """Return a request's sentences, or refuse it, without reading on, if they are too many."""
    first = list(islice(items, limits.max_sentences + 1))
    if len(first) > limits.max_sentences:
        raise _RefusedError(413, f"the request has over {limits.max_sentences:,} sentences")
    return first


def _other_trees(request: Request) -> int:
    """Return how many trees a request asks for beside the best one."""
    return (request.options.get("k_best") or 0) + (request.options.get("readings") or 0)


def _sentences(engine: Engine, body: bytes, limits: Limits) -> list[str]:
    """Return the sentences of the body's `text`. What is wrong with one shows when it is parsed."""
    keys = _record_in(body)
    if isinstance(keys, Refusal) or not isinstance(keys.get("text"), str):
        raise _RefusedError(400, "give `text`, a string")
    items = _within_limit(_items(engine, {"text": keys["text"]}), limits)
    for item in items:
        if isinstance(item, Refusal):
            raise _RefusedError(400, item.problem)
    return [item.sentence.full_text for item in items]


def _items(engine: Engine, keys: Record) -> Iterable[Item]:
    """Return the sentences of a request, under whichever key it gives them."""
    given = [key for key in _INPUTS if key in keys]
    if len(given) != 1:
        raise InputError("give one of `text`, `sentence`, `tokens` and `records`")
    if given[0] in ("sentence", "tokens"):
        return [item_of_record(keys, Source(name="the request"))]
    if misplaced := keys.keys() & {option.name for option in OF_ONE_SENTENCE}:
        raise InputError(f"`{misplaced.pop()}` goes with one sentence, not with `{given[0]}`")
    if isinstance(keys.get("text"), str):
        source = Source(name="the text", id=keys.get("id"), has_id="id" in keys)
        if refusal := refusal_if_unwritable(source):
            return [refusal]
        return read_text(keys["text"], source, engine.request.segmenter)
    if isinstance(keys.get("records"), list):
        numbered = enumerate(keys["records"], start=1)
        return (
            item_of_record(record, Source(unit="record", number=number))
            for number, record in numbered
        )
    raise InputError("`text` must be a string, and `records` a list")


def _record(result: Result, with_svg: bool) -> dict[str, Any]:
    """Return one sentence's part of the answer, with its drawing if that is wanted."""
    if result.error or not with_svg:
        return result.record
    return result.record | {"svg": svg_document([result.drawing()], percentages=True)}
