"""Seconds for `sapar parse` to answer one sentence in a new process, beside another checkout."""

import argparse
import os
import subprocess
import sys
from functools import partial
from pathlib import Path

from common import race, report


def parse_one(checkout: Path, model: str) -> None:
    command = [sys.executable, "-m", "sapar_allen", "parse", model]
    # Each side keeps its bytecode, as an installed package does.
    environment = os.environ | {"PYTHONPATH": str(checkout), "PYTHONDONTWRITEBYTECODE": ""}
    sentence = b"The ferry left at dawn.\n"
    answer = subprocess.check_output(command, input=sentence, cwd=checkout, env=environment)
    assert answer.startswith(b"(TOP ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, metavar="CHECKOUT")
    parser.add_argument("--model", default="en_fast", help="a name, or an absolute path")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()
    sides = {
        "this": partial(parse_one, Path(__file__).resolve().parents[1], args.model),
        "other": partial(parse_one, args.other.resolve(), args.model),
    }
    race(sides, rounds=1)  # fills the caches of both
    times = race(sides, args.rounds)
    results = {f"{name}_seconds": time for name, time in times.items()}
    report(results | {"ratio": times["this"] / times["other"]}, args.json)


if __name__ == "__main__":
    main()
