"""Time and peak memory for one long sentence, each length in a process of its own (Linux)."""

import os
import re
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from common import THREADS, options, read_trees, report, seconds

from sapar_allen import Parser


def megabytes(field: str) -> float:
    return int(re.findall(rf"{field}:\s+(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def measure(model: str, words: list[str]) -> dict[str, float]:
    os.environ["OMP_NUM_THREADS"] = str(THREADS)
    parser = Parser.load(model)
    parser.parse(words[:3])
    loaded, peak_in_loading = megabytes("VmRSS"), megabytes("VmHWM")
    Path("/proc/self/clear_refs").write_text("5")  # starts the peak afresh
    elapsed = seconds(lambda: parser.parse(words).brackets)
    return {
        "seconds": elapsed,
        "mb_above_loaded_model": megabytes("VmHWM") - loaded,
        "mb_in_all": max(peak_in_loading, megabytes("VmHWM")),
    }


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--model", required=True)
    args = parser.parse_args()
    words = [word for tree in read_trees(args.treebank) for word in tree.words]
    results = {}
    for length in (250, 1000):
        with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as process:
            figures = process.submit(measure, args.model, (words * length)[:length]).result()
        results |= {f"{length}_words_{name}": value for name, value in figures.items()}
    report(results, args.json)


if __name__ == "__main__":
    main()
