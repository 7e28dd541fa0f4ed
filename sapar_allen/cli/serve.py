"""Answer HTTP requests with trees, and show a page on which to correct them.

POST /parse takes JSON with `text`, `sentence`, `tokens` or `records`, and answers with
the records of `sapar parse`. /health gives the limits, and /docs describes the routes.
The server has no passwords, so think before you let other machines reach it.

examples:
  sapar serve en_fast
  curl localhost:8000/parse -d '{"text": "The ferry left. Birds sang."}'
"""

import argparse
from pathlib import Path

from sapar_allen.cli.options.model import add_engine_options, engine_options
from sapar_allen.cli.options.simple import positive
from sapar_allen.extras import require
from sapar_allen.integrations.server.app import make_app
from sapar_allen.integrations.server.schema import Limits
from sapar_allen.parsing.loading import load_engine
from sapar_allen.process import tune_for_parsing

_SECONDS_TO_FINISH = 5  # for the requests in hand, once the server is told to stop


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the model, the address, and a flag for each of the server's limits."""
    add = parser.add_argument
    add_engine_options(parser)
    add("--host", default="127.0.0.1", help="default: %(default)s, which is this machine alone")
    add("--port", type=int, default=8000, help="default: %(default)s")
    names = "a further name that requests may use or come from, such as a proxy's"
    add("--allow-host", action="append", default=[], metavar="NAME", help=names)
    for name, default in Limits()._asdict().items():
        flag = f"--{name.replace('_', '-')}"
        add(flag, type=positive, default=default, metavar="N", help="default: %(default)s")


def run(args: argparse.Namespace) -> None:
    """Load the model, and serve it until the process is told to stop."""
    uvicorn = require("uvicorn", extra="serve")
    limits = Limits(args.max_bytes, args.max_sentences, args.max_waiting, args.max_file_bytes)
    engine = load_engine(engine_options(args))
    app = make_app(engine, Path(args.model).name, limits, args.host, args.allow_host)
    tune_for_parsing()
    uvicorn.run(
        app,
        host=args.host,
        port=args.port,
        access_log=False,
        workers=1,  # whatever WEB_CONCURRENCY says: the engine has a thread for each core
        timeout_graceful_shutdown=_SECONDS_TO_FINISH,
    )
