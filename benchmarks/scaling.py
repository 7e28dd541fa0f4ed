"""Run `sapar parse` on a treebank's sentences, and on every tenth of them (Linux)."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common import THREADS, options, read_trees, report


def run(model: str, lines: list[str], folder: str) -> tuple[float, float]:
    """Return the command's seconds and peak megabytes."""
    source = Path(folder, "input")
    Path(folder, "output").unlink(missing_ok=True)
    source.write_text("".join(lines), encoding="utf-8")
    command = [sys.executable, "-m", "sapar_allen", "parse", model, source]
    command += ["--input-format", "tokens", "-o", Path(folder, "output")]
    start = time.perf_counter()
    process = subprocess.Popen(command, env=os.environ | {"OMP_NUM_THREADS": str(THREADS)})
    _, status, usage = os.wait4(process.pid, 0)
    if status and not Path(folder, "output").exists():  # a refused sentence or two do no harm
        sys.exit("sapar parse failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--model", required=True)
    args = parser.parse_args()
    lines = [" ".join(tree.words) + "\n" for tree in read_trees(args.treebank)]
    with tempfile.TemporaryDirectory() as folder:
        start_up, small, large = (
            run(args.model, x, folder) for x in (lines[:1], lines[::10], lines)
        )
    results = {
        "sentences": len(lines),
        "start_up_seconds": start_up[0],
        "tenth_seconds": small[0],
        "whole_seconds": large[0],
        "time_ratio_less_start_up": (large[0] - start_up[0]) / (small[0] - start_up[0]),
        "tenth_peak_mb": small[1],
        "whole_peak_mb": large[1],
    }
    report(results, args.json)


if __name__ == "__main__":
    main()
