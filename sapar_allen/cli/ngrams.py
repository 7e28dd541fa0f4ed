"""Show which n-grams a span attention model attends to over a corpus.

An n-gram's weight is its mean over the predicted phrases that contain it. The first
table averages these by length (the paper's Figure 5), and the second lists the
heaviest of each length (Table 5). Categorical attention has a softmax for each
length, so an n-gram with no rival of its length gets 1.

examples:
  sapar ngrams runs/catsa nltk:treebank#dev -o report
  sapar ngrams runs/catsa sentences.txt --input-format lines --beside runs/sa -o report
"""

import argparse
from dataclasses import replace

from sapar_allen.analysis.parses import ngram_weights
from sapar_allen.cli.options.inputs import add_input_options, chosen_sources
from sapar_allen.cli.options.model import add_engine_options, engine_options, model_name
from sapar_allen.cli.options.report import add_report_options, report, short_names
from sapar_allen.cli.options.simple import positive
from sapar_allen.cli.options.treebank import add_treebank_options
from sapar_allen.errors import InputError
from sapar_allen.failures import Failures
from sapar_allen.files.lines import STANDARD_INPUT
from sapar_allen.parsing.loading import load_engine
from sapar_allen.scoring.table import Table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the models, the corpus, and how many n-grams to list."""
    add = parser.add_argument
    add_engine_options(parser)
    add("corpus", metavar="CORPUS")
    add_input_options(parser, "trees")
    add("--beside", type=model_name, action="append", default=[], metavar="MODEL", help="another")
    add("--top", type=positive, default=10, metavar="N", help="of each length (default: 10)")
    add("--min-sentences", type=positive, default=2, metavar="N", help="to be listed (default: 2)")
    add_report_options(parser)
    add_treebank_options(parser, "reading CORPUS")


def run(args: argparse.Namespace) -> None:
    """Parse the corpus with each model, and report the n-grams' weights."""
    models = [args.model, *args.beside]
    if args.beside and args.corpus == STANDARD_INPUT:
        raise InputError("standard input can be read for one model only. Give a file")
    tables: dict[str, Table] = {"weight_by_length": [], "top_ngrams": []}
    sources = chosen_sources(args, [args.corpus])
    failures = Failures()
    for name, model in zip(short_names(models), models, strict=True):
        engine = load_engine(replace(engine_options(args), model=model))
        weights = ngram_weights(engine, sources.items(), model, failures)
        by_length = weights.by_length()
        heaviest = weights.top(args.top, args.min_sentences)
        if not by_length:
            raise InputError(f"{args.corpus}: no phrase has an n-gram of the lexicon of {model}")
        tables["weight_by_length"] += [{"model": name, **row} for row in by_length]
        tables["top_ngrams"] += [{"model": name, **row} for row in heaviest]
    report(args, tables, decimals=3, reads=[args.corpus])
    if args.output:
        from sapar_allen.analysis import plots

        plots.weight_by_length(tables["weight_by_length"], args.output / "weight_by_length")
    failures.raise_if_any()
