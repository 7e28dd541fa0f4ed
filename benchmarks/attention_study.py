"""Train one config with and without span attention, over several seeds, and compare the results.

Runs and parses that FOLDER already holds are kept, and an interrupted one is continued.
"""

import argparse
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import product
from pathlib import Path

from sapar_allen.analysis.comparison import over_seeds
from sapar_allen.analysis.tables import Table
from sapar_allen.cli.report_options import add_report_options, report
from sapar_allen.trees.evalb import compare
from sapar_allen.trees.rules import load_rules
from sapar_allen.trees.totals import Totals
from sapar_allen.trees.treebank import Treebank

CONFIG = Path(__file__).parents[1] / "training_configs/wsj_sample_catsa.jsonnet"
EXTRACTORS = {
    "baseline": "boundary_difference",
    "sa": "span_attention",
    "catsa": "categorical_span_attention",
}
RULES = load_rules("nk")
LONG = 30  # words


def call(log: Path, *command: str | Path) -> None:
    """Use one thread, since another count rounds differently and acts like another seed."""
    with log.open("a") as output:
        environment = os.environ | {"OMP_NUM_THREADS": "1"}
        done = subprocess.run(command, stdout=output, stderr=output, env=environment, check=False)
    if done.returncode:
        sys.exit(f"{command[1]} failed: see {log}")


def train_and_parse(args: argparse.Namespace, system: str, seed: int) -> None:
    run, programs = args.folder / f"{system}-{seed}", Path(sys.executable).parent
    log, archive = run.with_suffix(".log"), run / "model.tar.gz"
    if not archive.exists():
        changes = dict.fromkeys(("random_seed", "numpy_seed", "pytorch_seed"), seed)
        overrides = json.dumps(changes | {"model.span_extractor.type": EXTRACTORS[system]})
        start = "--recover" if any(run.glob("training_state_*.th")) else "--force"
        train = ("train", args.config, "-s", run, "-o", overrides, start)
        call(log, programs / "allennlp", *train, "--include-package", "sapar_allen")
    for name, gold in args.test:
        if not (parsed := run / f"{name}.trees").exists():
            unfinished = parsed.with_suffix(".part")
            parse = ("parse", archive, gold, "--input-format", "trees", "-o", unfinished)
            call(log, programs / "sapar", *parse)
            unfinished.rename(parsed)


def scores(args: argparse.Namespace, least: int) -> Table:
    """Score each test set's sentences of at least `least` words, and then all sets pooled."""
    golds = {name: list(Treebank().read(path)) for name, path in args.test}

    @cache
    def counts(system: str, seed: int, name: str) -> list[Totals]:
        parsed = Treebank().read(str(args.folder / f"{system}-{seed}" / f"{name}.trees"))
        pairs = zip(golds[name], parsed, strict=True)
        return [compare(gold, x, RULES).totals for gold, x in pairs if len(gold.words) >= least]

    groups = {name: [name] for name in golds} | ({"pooled": list(golds)} if len(golds) > 1 else {})
    table = []
    for title, names in groups.items():
        runs = {
            system: [[x for n in names for x in counts(system, seed, n)] for seed in args.seeds]
            for system in args.systems
        }
        if size := len(runs[args.systems[0]][0]):
            rows = over_seeds(runs, samples=10_000, seed=1)
            table += [{"data": title, "sentences": size} | row for row in rows]
    return table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folder", type=Path, metavar="FOLDER")
    add("--test", nargs=2, action="append", required=True, metavar=("NAME", "TREES"))
    add("--config", type=Path, default=CONFIG, help="default: wsj_sample_catsa")
    add("--systems", nargs="+", choices=EXTRACTORS, default=list(EXTRACTORS))
    add("--seeds", nargs="+", type=int, default=[1, 2, 3])
    add("--jobs", type=int, default=1, help="how many runs to train at a time")
    add_report_options(parser)
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(args.jobs) as pool:
        list(pool.map(lambda run: train_and_parse(args, *run), product(args.systems, args.seeds)))
    report(args, {"all_sentences": scores(args, 0), "long_sentences": scores(args, LONG)})


if __name__ == "__main__":
    main()
