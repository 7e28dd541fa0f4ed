"""`sapar serve` as a real process on loopback, with clients that misbehave."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import closing, suppress

import pytest

httpx = pytest.importorskip("httpx")
pytest.importorskip("uvicorn")

# Each batch takes a second, so that requests wait.
SLOW = """import time
from sapar_allen.cli.main import main
from sapar_allen.parsing.engine import Engine
parse = Engine.parse
Engine.parse = lambda *arguments, **options: time.sleep(1) or parse(*arguments, **options)
main()
"""


def until(condition):
    for _ in range(300):
        with suppress(httpx.TransportError):
            if condition():
                return
        time.sleep(0.05)
    pytest.fail("it never came to pass")


@pytest.fixture
def server(quick_model):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    flags = ["--port", str(port), "--allow-host", "parser.example"]
    with subprocess.Popen(
        [sys.executable, "-c", SLOW, "serve", quick_model, *flags],
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | {"WEB_CONCURRENCY": "4"},
    ) as process:
        process.port = port
        process.client = httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False)
        try:
            until(lambda: process.client.get("/health"))
            yield process
        finally:
            process.kill()


def begun(server, body, length):
    connection = socket.create_connection(("127.0.0.1", server.port))
    head = f"POST /parse HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n\r\n"
    connection.sendall((head + body).encode())
    return closing(connection)


def waiting(server):
    return server.client.get("/health").json()["waiting"]


def test_a_client_that_hangs_up_gives_up_its_place(server):
    body = json.dumps({"text": "The old dog ate the bread. " * 9000})  # minutes of work
    with begun(server, body, len(body)):
        until(lambda: waiting(server) == 1)
    until(lambda: waiting(server) == 0)


def test_a_short_body_gives_no_traceback_and_a_stalled_one_does_not_outlive_sigterm(server):
    with begun(server, "{", 50):
        pass
    with begun(server, "{", 50):
        assert server.client.post("/parse", json={"sentence": "Go"}).status_code == 200
        server.terminate()
        assert "Traceback" not in server.communicate(timeout=30)[1]


def test_it_answers_only_its_own_names_and_pages(server):
    def status(**headers):
        return server.client.get("/health", headers=headers).status_code

    assert status(host="other.example") == status(origin="https://other.example") == 403
    assert status(origin="null") == status(origin="http://127.0.0.1:1") == 403
    assert status(origin=f"http://127.0.0.1:{server.port}") == status(host="localhost:80") == 200
    assert status(host="parser.example", origin="https://parser.example") == 200
