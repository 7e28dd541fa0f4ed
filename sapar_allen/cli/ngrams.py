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

from sapar_allen.analysis.ngram_weights import NgramWeights
from sapar_allen.analysis.tables import Table
from sapar_allen.bulk.inputs import FORMATS, read_input
from sapar_allen.cli.model_options import add_model_options, archive_path, positive
from sapar_allen.cli.parsing import chosen_predictor, parsed
from sapar_allen.cli.report_options import add_report_options, report, short_names
from sapar_allen.cli.treebank_options import add_treebank_options, chosen_treebank
from sapar_allen.trees.textfile import STANDARD_INPUT, InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_model_options(parser)
    add("corpus", metavar="CORPUS")
    add("--input-format", choices=FORMATS, default="trees", help="default: %(default)s")
    add("--beside", type=archive_path, action="append", default=[], metavar="MODEL", help="another")
    add("--top", type=positive, default=10, metavar="N", help="of each length (default: 10)")
    add("--min-sentences", type=positive, default=2, metavar="N", help="to be listed (default: 2)")
    add("--cuda-device", type=int, default=-1, metavar="N", help="default: the CPU")
    add_report_options(parser)
    add_treebank_options(parser, "reading CORPUS")


def run(args: argparse.Namespace) -> None:
    models = [args.model, *args.beside]
    if args.beside and args.corpus == STANDARD_INPUT:
        raise InputError("standard input can be read for one model only. Give a file")
    tables: dict[str, Table] = {"weight_by_length": [], "top_ngrams": []}
    for name, model in zip(short_names(models), models, strict=True):
        predictor, weights = chosen_predictor(args, model), NgramWeights()
        if predictor._model.explanation != "ngrams":
            raise InputError(f"{model} has no span attention")
        records = read_input(args.corpus, args.input_format, chosen_treebank(args, args.corpus))
        for _, result in parsed(predictor, records, explain=True):
            weights.add(result.get("constituents", []))
        found = weights.by_length(), weights.top(args.top, args.min_sentences)
        if not found[0]:
            raise InputError(f"{args.corpus}: no phrase has an n-gram of the lexicon of {model}")
        for table, rows in zip(tables.values(), found, strict=True):
            table += [{"model": name, **row} for row in rows]
    report(args, tables, decimals=3)
    if args.output:
        from sapar_allen.analysis import plots

        plots.weight_by_length(tables["weight_by_length"], args.output / "weight_by_length")
