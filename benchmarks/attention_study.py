"""Train a config with no attention, uniform weights and live attention, and compare the results.

Each finished run leaves its counts, sentence by sentence, in benchmarks/attention_counts/. A run
that has its counts there is skipped, so the study can be made in stages, on several machines.
"""

import argparse
import gzip
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import Any

from sapar_allen import Parser, read_trees, score
from sapar_allen.cli.options.report import add_report_options, report
from sapar_allen.scoring.comparison import over_seeds
from sapar_allen.scoring.table import Table
from sapar_allen.scoring.totals import Totals

CONFIGS = Path(__file__).parents[1] / "training_configs"
COUNTS = Path(__file__).with_name("attention_counts")
CATSA = "categorical_span_attention"
SYSTEMS = {
    "none": {"type": "boundary_difference"},
    "uniform": {"type": CATSA, "uniform_weights": True},
    "catsa": {"type": CATSA, "scale_logits": False},  # Eq. 5 as printed
    "scaled": {
        "type": CATSA,
        "scale_logits": True,
        "embedding_std": 1.0,
    },  # as in the paper's released code
    "sa": {"type": "span_attention", "scale_logits": False},
}
LONG = 30  # words


def counts_file(args: argparse.Namespace, system: str, seed: int) -> Path:
    setting = f"{args.config}-{args.epochs}-epochs" if args.epochs else args.config
    return COUNTS / setting / f"{system}-{seed}.json.gz"


def train(args: argparse.Namespace, run: Path, system: str, seed: int) -> None:
    """Use fp32 and one thread, since other rounding acts like another seed."""
    changes: dict[str, Any] = dict.fromkeys(("random_seed", "numpy_seed", "pytorch_seed"), seed)
    changes |= {"model.span_extractor": SYSTEMS[system], "evaluate_on_test": False}
    changes |= {"trainer.callbacks": ["keep_freed_memory"], "model.grammar": False}
    changes |= {"trainer.num_epochs": args.epochs} if args.epochs else {}
    start = "--recover" if any(run.glob("training_state_*.th")) else "--force"
    command = [sys.executable, "-m", "allennlp", "train", CONFIGS / f"{args.config}.jsonnet"]
    command += ["-s", run, "-o", json.dumps(changes), start, "--include-package", "sapar_allen"]
    with run.with_suffix(".log").open("a") as log:
        environment = os.environ | {"OMP_NUM_THREADS": "1"}
        if subprocess.run(command, stdout=log, stderr=log, env=environment).returncode:
            sys.exit(f"training failed: see {log.name}")


def train_and_count(args: argparse.Namespace, system: str, seed: int) -> None:
    run, file = args.folder / f"{system}-{seed}", counts_file(args, system, seed)
    if file.exists():
        return
    if not (run / "model.tar.gz").exists():
        train(args, run, system, seed)
    metrics, parser = json.loads((run / "metrics.json").read_text()), Parser.load(run)
    saved = {
        "dev_f1": 100 * metrics["best_validation_evalb_f1_measure"],
        "dev_entropy": metrics.get("best_validation_attention_entropy"),
        "sets": {},  # for each sentence: its words, and its matched, gold and predicted brackets
    }
    for name, path in args.test:
        gold = list(read_trees(path))
        results = parser.parse_many({"tokens": x.words, "pos_tags": x.tags} for x in gold)
        found = score(gold, results, rules="nk")
        rows = zip(found.lengths, found.sentences, strict=True)
        saved["sets"][name] = [[length, x.matched, x.gold, x.predicted] for length, x in rows]
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(gzip.compress(json.dumps(saved).encode(), mtime=0))


def scores(runs: dict[str, list[Any]], names: list[str], least: int) -> Table:
    """Score each test set's sentences of at least `least` words, and then all sets pooled."""

    def totals(run: Any, chosen: list[str]) -> list[Totals]:
        return [
            Totals(sentences=1, matched=matched, gold=gold, predicted=predicted)
            for name in chosen
            for length, matched, gold, predicted in run["sets"][name]
            if length >= least
        ]

    groups = {name: [name] for name in names} | ({"pooled": names} if len(names) > 1 else {})
    table = []
    for title, chosen in groups.items():
        counted = {system: [totals(run, chosen) for run in own] for system, own in runs.items()}
        if size := len(next(iter(counted.values()))[0]):
            rows = over_seeds(counted, samples=10_000, seed=1)
            table += [{"data": title, "sentences": size} | row for row in rows]
    return table


def on_dev(system: str, runs: list[Any]) -> dict[str, Any]:
    entropies = [run["dev_entropy"] for run in runs]
    entropy = "" if None in entropies else fmean(entropies)
    return {"system": system, "f1": fmean(run["dev_f1"] for run in runs), "entropy": entropy}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folder", type=Path, metavar="FOLDER", help="for the runs")
    add("--test", nargs=2, action="append", required=True, metavar=("NAME", "TREES"))
    add("--config", default="wsj_sample_catsa", help="a shipped config (default: %(default)s)")
    add("--epochs", type=int, help="default: the config's")
    add("--systems", nargs="+", choices=SYSTEMS, default=["none", "uniform", "catsa"])
    add("--seeds", nargs="+", type=int, default=[1, 2, 3])
    add("--jobs", type=int, default=1, help="how many runs to train at a time")
    add_report_options(parser)
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(args.jobs) as pool:
        order = product(args.seeds, args.systems)
        list(pool.map(lambda pair: train_and_count(args, pair[1], pair[0]), order))
    runs = {
        system: [
            json.loads(gzip.decompress(counts_file(args, system, seed).read_bytes()))
            for seed in args.seeds
        ]
        for system in args.systems
    }
    names = [name for name, _ in args.test]
    tables = {
        "dev": [on_dev(system, own) for system, own in runs.items()],
        "all_sentences": scores(runs, names, 0),
        "long_sentences": scores(runs, names, LONG),
    }
    report(args, tables)


if __name__ == "__main__":
    main()
