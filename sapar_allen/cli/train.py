"""Train a parser on a treebank, with no config.

TREEBANK is one file or a folder. A folder's train, dev and test splits are used if it
has them, and otherwise some trees are held out for dev. The recipe is chosen by the
data's size, and written to RUN/config.jsonnet. If a run is killed, the same command
continues it.

examples:
  sapar train my_trees.mrg -s runs/mine
  sapar train icecorpus/finished -s runs/icelandic
  sapar train nltk:treebank -s runs/wsj --encoder FacebookAI/roberta-base
"""

import argparse
import json
import shlex
from pathlib import Path

from sapar_allen.cli.options.model import training_code
from sapar_allen.cli.options.simple import positive
from sapar_allen.cli.options.treebank import add_treebank_options, chosen_treebank
from sapar_allen.corpora.choosing import reader_by_file_names


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the treebank, the run's folder, and the few choices that a recipe leaves open."""
    add = parser.add_argument
    add("treebank", metavar="TREEBANK", help="a file or a folder of trees")
    add("-s", "--serialization-dir", dest="folder", type=Path, required=True, metavar="RUN")
    add(
        "--encoder",
        metavar="NAME",
        help="a Hugging Face name or folder (default: XLM-R base, or for Chinese its own BERT)",
    )
    add("--dev", metavar="TREES", help="the trees to choose the epoch by")
    add("--epochs", type=positive, metavar="N", help="default: by the data's size")
    add("-o", "--overrides", default="", metavar="JSON", help="as for `allennlp train`")
    add("--include-package", action="append", default=[], metavar="NAME", help="for your own parts")
    add_treebank_options(parser, "reading TREEBANK", can_skip=True, default="by the files' names")


def run(args: argparse.Namespace) -> None:
    """Train, and then print the scores and the command that parses with the result."""
    args.reader = args.reader or reader_by_file_names(args.treebank)
    with training_code(args):
        from sapar_allen.training.console import scores_line
        from sapar_allen.training.examples import Examples
        from sapar_allen.training.from_treebank import Training, train_from_treebank

        job = Training(
            treebank=Examples(args.treebank, chosen_treebank(args, args.treebank)),
            dev=args.dev and Examples(args.dev, chosen_treebank(args, args.dev)),
            encoder=args.encoder,
            epochs=args.epochs,
            overrides=args.overrides,
        )
        train_from_treebank(job, args.folder)
    metrics = json.loads((args.folder / "metrics.json").read_bytes())
    print()
    for split, prefix in (("dev", "best_validation_"), ("test", "test_")):
        if scores := scores_line(metrics, prefix):
            print(f"On {split}: {scores}")
    print("To parse a file that has a sentence on each line, run:")
    print(f"  sapar parse {shlex.quote(str(args.folder))} sentences.txt")
