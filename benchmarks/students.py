"""Short trials of smaller students for `en_fast`: each one's dev F1 and, with --time, its speed.

A student is student.jsonnet with a few changes. It takes its encoder from --start, gets new heads,
and learns a sample of DATA/train once. Students that FOLDER already has are not trained again.
"""

import argparse
import json
import os
import random
from functools import partial
from pathlib import Path
from typing import Any

from common import THREADS, race, read_trees, report

import sapar_allen
from sapar_allen import Parser
from sapar_allen.archive.run_files import WEIGHTS
from sapar_allen.files.outputs import written_whole
from sapar_allen.text.ngrams import NAMESPACE, count_segments, lexicon_form
from sapar_allen.text.words import find_words
from sapar_allen.trees.tree import Tree

CONFIG = Path(__file__).resolve().parents[1] / "training_configs/student.jsonnet"
LAYERS = "model.text_field_embedder.token_embedders.words.layers"
NO_ATTENTION = {"model.span_extractor": {"type": "boundary_difference"}}
FEWER_CHAINS = {"vocabulary.min_count": {"span_labels": 5}}
LONGEST_NGRAM, FEWEST_USES = 5, 4


def students(lexicon: list[str]) -> dict[str, dict[str, Any]]:
    narrow = {"model.hidden_dim": 128}
    from_text = {"vocabulary.tokens_to_add": {NAMESPACE: lexicon}}
    return {
        "6_layers_wide": {LAYERS: 6, "model.hidden_dim": 250},
        "6_layers": narrow | {LAYERS: 6},
        "5_layers": narrow | {LAYERS: 5},
        "4_layers": narrow | {LAYERS: 4},
        "4_layers_no_attention": narrow | {LAYERS: 4} | NO_ATTENTION,
        "4_layers_text_lexicon": narrow | {LAYERS: 4} | from_text,
        "5_layers_no_attention": narrow | {LAYERS: 5} | NO_ATTENTION,
        "5_layers_fewer_chains": narrow | {LAYERS: 5} | FEWER_CHAINS,
    }


def lexicon_of(text: Path) -> list[str]:
    lines = text.read_text("utf-8").splitlines()
    sentences = [list(map(lexicon_form, find_words(line)[0])) for line in lines]
    segments = count_segments(sentences, threshold=0, min_pair_count=2)
    return sorted(
        " ".join(segment)
        for segment, count in segments.items()
        if count >= FEWEST_USES and len(segment) <= LONGEST_NGRAM
    )


def prepare(args: argparse.Namespace, folder: Path) -> None:
    from sapar_allen.exporting.packing import unpack_for_training

    (folder / "start").mkdir(parents=True)
    unpack_for_training(args.start, folder / "start")
    trees = random.Random(1).sample(read_trees(str(args.data / "train")), args.trees)
    (folder / "train.trees").write_text("".join(f"{tree}\n" for tree in trees), "utf-8")
    (folder / "lexicon.json").write_text(json.dumps(lexicon_of(args.text)), "utf-8")


def train(changes: dict[str, Any], shared: Path, run: Path) -> None:
    from allennlp.commands.train import train_model_from_file

    from sapar_allen.exporting.export import export

    encoder = {"type": "grown", "weights_file_path": str(shared / "start" / WEIGHTS)}
    trial = {
        "train_data_path": str(shared / "train.trees"),
        "validation_data_path": None,
        "test_data_path": None,
        "evaluate_on_test": False,
        "model.initializer": {"regexes": [[r"\.transformer\.", encoder]]},
        "trainer.num_epochs": 1,
        "trainer.learning_rate_scheduler.warmup_steps": 20,
        "trainer.callbacks": ["keep_freed_memory"],
    }
    train_model_from_file(CONFIG, run, json.dumps(trial | changes), force=True)
    export(str(run), run.with_suffix(".tar.gz"))


def parse(parser: Parser, gold: list[Tree]) -> list[str]:
    sentences = ({"tokens": tree.words, "pos_tags": tree.tags} for tree in gold)
    return [result.brackets for result in parser.parse_many(sentences)]


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    add = options.add_argument
    add("data", type=Path, metavar="DATA", help="the folder with train/ and dev/ of a recipe")
    add("text", type=Path, metavar="TEXT", help="sentences, from which one lexicon is drawn")
    add("folder", type=Path, metavar="FOLDER")
    add("--start", required=True, metavar="MODEL", help="a parser over six layers of MiniLM")
    add("--trees", type=int, default=4000, help="default: %(default)s")
    add("--only", nargs="+", metavar="STUDENT", help="default: all")
    add("--time", action="store_true")
    add("--json", action="store_true")
    args = options.parse_args()
    shared, dev = args.folder.absolute() / "shared", read_trees(str(args.data / "dev"))
    if not shared.exists():
        args.folder.mkdir(parents=True, exist_ok=True)
        with written_whole(shared) as unfinished:
            prepare(args, unfinished)
    if args.time:
        os.environ["OMP_NUM_THREADS"] = str(THREADS)
    changes, results, sides = students(json.loads((shared / "lexicon.json").read_bytes())), {}, {}
    for name in args.only or changes:
        archive = shared.with_name(f"{name}.tar.gz")
        if not archive.exists():
            train(changes[name], shared, shared.with_name(name))
        sides[name] = partial(parse, Parser.load(archive), dev)
        results[f"{name}_f1"] = sapar_allen.score(dev, sides[name](), rules="collins").f1
    if args.time:
        times = race(sides, rounds=3)
        results |= {f"{name}_sentences_a_second": len(dev) / time for name, time in times.items()}
    report(results, args.json)


if __name__ == "__main__":
    main()
