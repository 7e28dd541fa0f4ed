"""Time `sapar measure` beside `sapar parse`, on essays that are made of a treebank's sentences."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from itertools import cycle
from pathlib import Path

from common import options, race, read_trees, report

from sapar_allen.trees.escapes import unescaped

ESSAY_WORDS = 300


def run(peaks: dict[str, int], command: str, *arguments: str | Path) -> None:
    process = subprocess.Popen([sys.executable, "-m", "sapar_allen", command, *arguments])
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    peaks[f"{command}_peak_mb"] = usage.ru_maxrss // 1000


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--essays", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=1)
    args = parser.parse_args()
    trees, peaks = cycle(read_trees(args.treebank)), {}
    with tempfile.TemporaryDirectory() as name:
        (essays := Path(name, "essays")).mkdir()
        for number in range(args.essays):
            words: list[str] = []
            while len(words) < ESSAY_WORDS:
                words += map(unescaped, next(trees).words)
            (essays / f"{number}.txt").write_text(" ".join(words), encoding="utf-8")
        text = (essays, "--input-format", "text", "-o")
        sides = {
            "parse": partial(run, peaks, "parse", "en_fast", *text, Path(name, "out.trees")),
            "measure": partial(run, peaks, "measure", *text, Path(name, "out.csv")),
        }
        times = race(sides, args.rounds)
    seconds = {f"{side}_seconds": time for side, time in times.items()}
    report(seconds | peaks | {"share": times["parse"] / times["measure"]}, args.json)


if __name__ == "__main__":
    main()
