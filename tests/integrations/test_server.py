import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from xml.etree import ElementTree

import pytest

from sapar_allen import Parser
from sapar_allen.integrations.server.app import make_app
from sapar_allen.integrations.server.schema import Limits

testclient = pytest.importorskip("fastapi.testclient")
TEXT = "The dog ate\r\nthe bread. We won!"


@pytest.fixture
def parser(quick_model):
    return Parser.load(quick_model, max_words=20)


@contextmanager
def serving(parser, **limits):
    with testclient.TestClient(make_app(parser._engine, "tiny", Limits(**limits))) as client:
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
        assert "//" not in page.text and "://" not in client.get("/page.js").text
        keys = {"tokens": ["<script>", "&"], "svg": True, "confidence": True}
        svg = client.post("/parse", json=keys).json()["sentences"][0]["svg"]
    texts = [node.text for node in ElementTree.fromstring(svg).iter()]
    assert "<script>" in texts and "<script" not in svg
