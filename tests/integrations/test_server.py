import asyncio
import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest

from sapar_allen import Parser
from sapar_allen.decoding.request import Request
from sapar_allen.integrations.server.app import make_app
from sapar_allen.integrations.server.batching import Batcher
from sapar_allen.integrations.server.schema import Limits
from sapar_allen.text.sentence import Sentence

testclient = pytest.importorskip("fastapi.testclient")
TEXT = "The dog ate\r\nthe bread. We won!"


@pytest.fixture
def parser(quick_model):
    return Parser.load(quick_model, max_words=20)


@contextmanager
def serving(parser, **limits):
    app = make_app(parser._engine, "tiny", Limits(**limits), "127.0.0.1")
    with testclient.TestClient(app, base_url="http://localhost") as client:
        yield client


def test_it_answers_with_the_same_records(parser):
    with serving(parser) as client:

        def ask(**keys):
            return client.post("/parse", json=keys).json()["sentences"]

        assert ask(text=TEXT, k_best=2) == [x.record for x in parser.parse_text(TEXT, k_best=2)]
        assert ask(tokens=["Go"], id=1) == [parser.parse({"tokens": ["Go"], "id": 1}).record]
        answers = ask(records=[{"sentence": "Go"}, 3, {"tokens": ["a"] * 21}] * 300)
        assert ["error" in x for x in answers] == [False, True, True] * 300
        assert client.get("/health").json()["limits"]["max_words"] == 20
        route = client.get("/openapi.json").json()["paths"]["/parse"]["post"]
        assert "tokens" in json.dumps(route["requestBody"]) and "503" in route["responses"]


@pytest.mark.parametrize(
    "body, status, problem",
    [
        (b"Go", 400, "not JSON"),
        (b"[" * 900, 400, "not JSON"),
        (b'{"txet": "Go"}', 400, "unknown key, 'txet'"),
        (b'{"text": "Go", "tokens": ["Go"]}', 400, "give one of"),
        (b'{"text": 3}', 400, "must be a string"),
        (b'{"text": "Go", "k_best": -1}', 400, "`k_best`"),
        (b'{"text": "Go. Go. Go. Go."}', 413, "over 3 sentences"),
        (b" " * 1001, 413, "1,000 bytes"),
        (iter([b" " * 600] * 2), 413, "1,000 bytes"),
        (b'{"text": "caf\xe9"}', 200, "not UTF-8"),
    ],
)
def test_a_bad_request_is_told_why(parser, body, status, problem):
    with serving(parser, max_bytes=1000, max_sentences=3) as client:
        answer = client.post("/parse", content=body)
        assert answer.status_code == status and problem in answer.text


def test_requests_share_a_batch_in_which_a_failure_stands_alone_and_a_full_queue_refuses(parser):
    backend, go_on, batches = parser._engine.backend, threading.Event(), []
    stock = backend.parse

    def parse(batch):
        batches.append(len(batch))
        assert go_on.wait(60)
        if any(item.request.words == ["bomb"] for item in batch):
            raise MemoryError
        return stock(batch)

    backend.parse = parse
    with serving(parser, max_waiting=5) as client, ThreadPoolExecutor(5) as pool:
        answers = []
        for word in ("a", "b", "bomb", "c", "d"):
            answers.append(pool.submit(client.post, "/parse", json={"tokens": [word]}))
            while client.get("/health").json()["waiting"] < len(answers):
                time.sleep(0.01)
        assert client.post("/parse", json={"text": "Go"}).status_code == 503
        go_on.set()
        found = ["error" in x.result().json()["sentences"][0] for x in answers]
    assert found == [False, False, True, False, False] and batches[:2] == [1, 4]


def test_the_page_loads_nothing_from_outside_and_text_stays_text(parser):
    with serving(parser) as client:
        page = client.get("/")
        assert "default-src 'none'" in page.headers["content-security-policy"]
        assert "//" not in page.text and "://" not in client.get("/page/server.js").text
        keys = {"tokens": ["<script>", "&"], "svg": True, "confidence": True}
        svg = client.post("/parse", json=keys).json()["sentences"][0]["svg"]
    texts = [node.text for node in ElementTree.fromstring(svg).iter()]
    assert "<script>" in texts and "<script" not in svg


def test_a_request_cannot_ask_for_an_answer_of_any_size(parser):
    with serving(parser) as client:
        long_id = client.post("/parse", json={"text": "Go. Go.", "id": "x" * 2000})
        assert long_id.status_code == 400 and "`id`" in long_id.text
        many = client.post("/parse", json={"text": "We won. " * 700, "k_best": 1000})
        assert many.status_code == 413


@pytest.mark.parametrize("threads, most_before", [(1, 1), (2, 0)])
def test_long_sentences_do_not_hold_up_a_short_one(threads, most_before):
    done = []

    def parse(requests, threads):
        time.sleep(0.3 if len(requests[0].words) > 1 else 0)
        done.extend(len(request.words) for request in requests)
        return requests

    async def clients():
        batcher = Batcher(SimpleNamespace(parse=parse, backend=SimpleNamespace(threads=threads)))
        long, short = [Request(Sentence(["a"] * 1000))] * 3, [Request(Sentence(["Go"]))]
        await asyncio.gather(batcher.parse(long), batcher.parse(long[:1]), batcher.parse(short))

    asyncio.run(clients())
    assert sorted(done) == [1, *[1000] * 4] and done.index(1) <= most_before
