"""Sentences a second, from text to brackets, beside another checkout such as the last release's.

Each side has a process of its own, with the same model and libraries. They take turns.
"""

import json
import os
import subprocess
import sys
from functools import partial
from pathlib import Path

from common import THREADS, options, race, read_trees, report

SIDE = """
import json, sys
from sapar_allen import Parser
parser = Parser.load(sys.argv[1])
for line in sys.stdin:
    sentences, keys = json.loads(line)
    print(len([result.brackets for result in parser.parse_many(sentences, **keys)]), flush=True)
"""
# What `sapar parse` sets for itself.
MALLOC = {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": str(2**31 - 1)}


def start(checkout: Path, model: str) -> subprocess.Popen[str]:
    environment = (
        os.environ | MALLOC | {"PYTHONPATH": str(checkout), "OMP_NUM_THREADS": str(THREADS)}
    )
    command = [sys.executable, "-c", SIDE, model]
    pipe = subprocess.PIPE
    return subprocess.Popen(
        command, stdin=pipe, stdout=pipe, text=True, cwd=checkout, env=environment
    )


def ask(side: subprocess.Popen[str], sentences: list[str], keys: dict[str, bool]) -> None:
    print(json.dumps([sentences, keys]), file=side.stdin, flush=True)
    assert int(side.stdout.readline()) == len(sentences)


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("other", type=Path, metavar="CHECKOUT")
    parser.add_argument("--model", default="en_fast", help="a name, or an absolute path")
    parser.add_argument("--confidence", action="store_true")
    parser.add_argument("--rounds", type=int, default=11)
    args = parser.parse_args()
    sentences = [" ".join(tree.words) for tree in read_trees(args.treebank)]
    keys, here = {"confidence": args.confidence}, Path(__file__).resolve().parents[1]
    with start(here, args.model) as this, start(args.other.resolve(), args.model) as other:
        sides = {"this": partial(ask, this, sentences, keys)}
        sides["other"] = partial(ask, other, sentences, keys)
        race(sides, rounds=1)
        times = race(sides, args.rounds)
    results = {f"{name}_sentences_a_second": len(sentences) / x for name, x in times.items()}
    report(results | {"ratio": times["other"] / times["this"]}, args.json)


if __name__ == "__main__":
    main()
