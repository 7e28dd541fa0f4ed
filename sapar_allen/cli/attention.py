"""Show which words a sequence parser attends to as it writes each symbol.

examples:
  sapar attention runs/seq2seq "The ferry left at dawn." -o report
"""

import argparse

from sapar_allen.analysis.parses import decoder_attention
from sapar_allen.cli.options.model import add_engine_options, engine_options
from sapar_allen.cli.options.report import add_report_options, report
from sapar_allen.parsing.loading import load_engine


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the model, the sentence, and the options of a report."""
    add_engine_options(parser)
    parser.add_argument("sentence", metavar="SENTENCE")
    add_report_options(parser)


def run(args: argparse.Namespace) -> None:
    """Print each symbol's weights over the words, and with `-o` plot them."""
    engine = load_engine(engine_options(args))
    words, symbols, weights = decoder_attention(engine, args.sentence, args.model)
    table = [
        {"symbol": symbol} | {f"{k}:{word}": row[k] for k, word in enumerate(words)}
        for symbol, row in zip(symbols, weights, strict=True)
    ]
    report(args, {"attention": table})
    if args.output:
        from sapar_allen.analysis import plots

        plots.attention(words, symbols, weights, args.output / "attention")
