"""Parse a file, or standard input, of any size.

input formats:
  lines   one sentence a line, as people type it (the default)
  text    running text, which is split into sentences
  tokens  one sentence a line, already split into words by spaces
  jsonl   one record a line, as for `allennlp predict`. It can require or forbid brackets
  trees   a treebank, as for `sapar trees`. Its words and tags are kept

With lines, tokens and jsonl, output line k belongs to input line k. A blank or bad
line gives a blank line, or an `error` record, and a message on standard error.
If a run from a file to a file is killed, the same command continues it.

examples:
  echo "The ferry left at dawn." | sapar parse en
  sapar parse en book.txt --input-format text -o book.trees --workers 8
  sapar parse model.tar.gz gold.txt --input-format trees | sapar score gold.txt -
"""

import argparse

from sapar_allen.cli.options.model import add_engine_options, engine_options, positive
from sapar_allen.cli.options.treebank import add_treebank_options, chosen_treebank
from sapar_allen.errors import InputError
from sapar_allen.parsing.bulk.job import Job
from sapar_allen.parsing.bulk.run import parse_file
from sapar_allen.parsing.inputs import FORMATS
from sapar_allen.parsing.records import SWITCHES, checked_wishes
from sapar_allen.textfile import STANDARD_INPUT
from sapar_allen.trees.conversions import FORMS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_engine_options(parser)
    add("input", metavar="INPUT", nargs="?", default=STANDARD_INPUT, help="default: standard input")
    add("-o", "--output", help="default: standard output")
    add("--input-format", choices=FORMATS, default="lines")
    add("--output-format", choices=(*FORMS, "jsonl"), default="trees")
    add("--function-tags", action="store_true", help="write labels such as NP-SBJ and PP-TMP")
    add("--resume", action="store_true", help="continue OUTPUT even if the input cannot be checked")
    more = parser.add_argument_group("further output, with --output-format jsonl").add_argument
    more("--k-best", type=positive, metavar="K", help="the K best trees, with their scores")
    more("--confidence", action="store_true", help="each constituent's probability")
    more("--explain", action="store_true", help="each constituent's n-grams and their weights")
    more("--heads", action="store_true", help="each constituent's head word")
    more("--hierplane", action="store_true", help="allennlp-models' hierplane_tree")
    cluster = parser.add_argument_group("Dask (an extra)").add_mutually_exclusive_group()
    cluster.add_argument("--workers", type=positive, metavar="N", help="start N local workers")
    cluster.add_argument("--scheduler", metavar="ADDRESS", help="use a running cluster")
    add_treebank_options(parser, "reading INPUT")


def run(args: argparse.Namespace) -> None:
    asked = {key: getattr(args, key) for key in ("k_best", *SWITCHES) if getattr(args, key)}
    checked_wishes(asked, 0)
    need_jsonl = asked.keys() - {"function_tags"}
    if need_jsonl and args.output_format != "jsonl":
        raise InputError(f"--{min(need_jsonl).replace('_', '-')} needs --output-format jsonl")
    parse_file(
        Job(engine_options(args), args.output_format, tuple(asked.items())),
        args.input,
        args.output,
        input_format=args.input_format,
        treebank=chosen_treebank(args, args.input),
        resume=args.resume,
        workers=args.workers,
        scheduler=args.scheduler,
    )
