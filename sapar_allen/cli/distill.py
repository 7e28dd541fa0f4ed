"""Train a small, fast parser on text that a larger one has parsed.

The teacher parses TEXT. The student then learns from those model-labelled trees, and
from any gold ones. If a run is killed, the same command continues it. The result is
RUN/model.tar.gz, which `sapar export` makes faster still.

examples:
  sapar distill en sentences.txt -s runs/fast
  sapar distill runs/big reports/ --input-format text -s runs/fast --gold mine#train --dev mine#dev
  sapar distill runs/german text.txt -s runs/fast -o '{"model_name": "my-small-german-encoder"}'
"""

import argparse
from dataclasses import replace
from pathlib import Path

from sapar_allen.cli.options.inputs import add_input_options, chosen_sources
from sapar_allen.cli.options.model import add_engine_options, engine_options, training_code
from sapar_allen.cli.options.simple import add_long_trees_option
from sapar_allen.cli.options.treebank import add_treebank_options, chosen_treebank
from sapar_allen.corpora.treebank import Treebank
from sapar_allen.training.shipped_configs import config_folder, find_config


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the teacher, its text, the run's folder, and the student's trees and config."""
    add = parser.add_argument
    add_engine_options(parser)
    add("text", metavar="TEXT", nargs="+", help="files or folders, in UTF-8")
    add("-s", "--serialization-dir", dest="folder", type=Path, required=True, metavar="RUN")
    add_input_options(parser, "lines")
    add("--gold", action="append", default=[], metavar="TREES", help="can be repeated")
    add("--dev", metavar="TREES", help="default: some of the teacher's trees")
    add("--config", metavar="FILE", help="the student's (default: student.jsonnet)")
    add_long_trees_option(parser)
    add("-o", "--overrides", default="", metavar="JSON", help="as for `allennlp train`")
    add_treebank_options(parser, "reading --gold and --dev", can_skip=True)


def run(args: argparse.Namespace) -> None:
    """Train the student, or go on with a run that was cut short."""
    with training_code(args):
        from sapar_allen.training.distillation import Distillation, distill
        from sapar_allen.training.examples import Examples

        job = Distillation(
            teacher=engine_options(args),
            text=replace(chosen_sources(args, args.text), treebank=Treebank()),
            config=Path(find_config(args.config or str(config_folder() / "student.jsonnet"))),
            gold=[Examples(path, chosen_treebank(args, path)) for path in args.gold],
            dev=args.dev and Examples(args.dev, chosen_treebank(args, args.dev)),
            overrides=args.overrides,
            long_trees=args.long_trees,
        )
        distill(job, args.folder)
