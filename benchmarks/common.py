"""What the benchmarks share: options, timing of rival sides in turns, and the report."""

import argparse
import json
import platform
import statistics
import time
from collections.abc import Callable
from typing import Any

from sapar_allen.corpora.ptb import PennTreebank
from sapar_allen.corpora.treebank import Treebank
from sapar_allen.trees.tree import Tree

THREADS = 2


def options(description: str | None, *, needs_treebank: bool = True) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "treebank", nargs=None if needs_treebank else "?", help="such as nltk:treebank#dev"
    )
    parser.add_argument("--json", action="store_true")
    return parser


def read_trees(path: str) -> list[Tree]:
    return list((PennTreebank() if path.startswith("nltk:") else Treebank()).read(path))


def seconds(work: Callable[[], Any]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def race(sides: dict[str, Callable[[], Any]], rounds: int) -> dict[str, float]:
    """Return each side's median time. Sides take turns, so a noisy spell hits them all."""
    times: dict[str, list[float]] = {name: [] for name in sides}
    for number in range(rounds):
        for name in list(sides)[:: -1 if number % 2 else 1]:  # so that none is always first
            times[name].append(seconds(sides[name]))
    return {name: statistics.median(values) for name, values in times.items()}


def report(results: dict[str, Any], as_json: bool) -> None:
    results = {**results, "machine": platform.machine(), "python": platform.python_version()}
    if as_json:
        print(json.dumps(results, indent=2))
        return
    for name, value in results.items():
        print(f"{name:44} {round(value, 3) if isinstance(value, float) else value}")
