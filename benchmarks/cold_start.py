"""Seconds for `sapar parse` to answer one sentence in a new process."""

import argparse
import os
import subprocess
import sys
from functools import partial

from common import race, report


def parse_one(model: str) -> None:
    command = [sys.executable, "-m", "sapar_allen", "parse", model]
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}  # as in an installed package
    answer = subprocess.check_output(command, input=b"The ferry left at dawn.\n", env=environment)
    assert answer.startswith(b"(TOP ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="en_fast")
    parser.add_argument("--rounds", type=int, default=11)
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()
    parse_one(args.model)  # fills the caches
    report(race({"seconds": partial(parse_one, args.model)}, args.rounds), args.json)


if __name__ == "__main__":
    main()
