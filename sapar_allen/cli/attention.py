"""Show which words a sequence parser attends to as it writes each symbol.

examples:
  sapar attention runs/seq2seq "The ferry left at dawn." -o report
"""

import argparse

from sapar_allen.cli.model_options import add_model_options
from sapar_allen.cli.parsing import chosen_predictor
from sapar_allen.cli.report_options import add_report_options, report
from sapar_allen.trees.textfile import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_options(parser)
    parser.add_argument("sentence", metavar="SENTENCE")
    add_report_options(parser)


def run(args: argparse.Namespace) -> None:
    predictor = chosen_predictor(args, args.model)
    if predictor._model.explanation != "attention":
        raise InputError(f"{args.model} is no sequence parser with attention")
    result = predictor.predict_json({"sentence": args.sentence, "explain": True})
    if "error" in result:
        raise InputError(result["error"])
    words = ["(start)", *result["tokens"], "(end)"]
    symbols, weights = result["attention"]["symbols"], result["attention"]["weights"]
    table = [
        {"symbol": symbol} | {f"{k}:{word}": row[k] for k, word in enumerate(words)}
        for symbol, row in zip(symbols, weights, strict=True)
    ]
    report(args, {"attention": table})
    if args.output:
        from sapar_allen.analysis import plots

        plots.attention(words, symbols, weights, args.output / "attention")
