"""Sentences a second through `sapar serve`, a sentence a request, beside `sapar parse`.

Both stay loaded, and take turns. The clients run in this process, on the same cores.
"""

import http.client
import json
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from common import options, race, read_trees, report

SAPAR = [sys.executable, "-m", "sapar_allen"]
HOST = "127.0.0.1"


def wait_for(server: subprocess.Popen[bytes], port: int) -> None:
    while server.poll() is None:
        with socket.socket() as probe:
            if not probe.connect_ex((HOST, port)):
                return
        time.sleep(0.2)
    sys.exit("sapar serve failed")


def client(port: int, sentences: Iterator[str]) -> None:
    connection = http.client.HTTPConnection(HOST, port)
    for sentence in sentences:
        connection.request("POST", "/parse", json.dumps({"sentence": sentence}).encode())
        assert b'"trees"' in connection.getresponse().read()


def through_server(port: int, sentences: list[str], clients: int) -> None:
    with ThreadPoolExecutor(clients) as pool:
        list(pool.map(client, [port] * clients, [iter(sentences)] * clients))


def through_pipe(command: subprocess.Popen[str], sentences: list[str]) -> None:
    text, options = "\n".join(sentences), {"file": command.stdin, "flush": True}
    threading.Thread(target=print, args=[text], kwargs=options).start()
    assert all('"trees"' in command.stdout.readline() for _ in sentences)


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--model", required=True)
    parser.add_argument("--clients", type=int, default=16)
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    sentences = [" ".join(tree.words) for tree in read_trees(args.treebank)]
    with socket.create_server((HOST, 0)) as unused:
        port = unused.getsockname()[1]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with (
        subprocess.Popen(
            [*SAPAR, "parse", args.model, "--output-format=jsonl"], **pipes
        ) as command,
        subprocess.Popen([*SAPAR, "serve", args.model, "--port", str(port)]) as server,
    ):
        try:
            wait_for(server, port)
            sides = {
                "parse": lambda: through_pipe(command, sentences),
                "serve": lambda: through_server(port, sentences, args.clients),
            }
            times = race(sides, args.rounds)
        finally:
            server.terminate()
    results = {f"{name}_sentences_a_second": len(sentences) / x for name, x in times.items()}
    report(results | {"share": times["parse"] / times["serve"]}, args.json)


if __name__ == "__main__":
    main()
