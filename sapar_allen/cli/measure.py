"""Measure the syntactic complexity of English texts, as Lu (2010) defines it.

The output is a table, with a row for each file, or for each row of a table. It has Lu's
nine counts and 14 indices, then tree depth, and Yngve's and Frazier's scores.

Text is parsed by en_fast, unless you give --model. Trees, and the JSONL of `sapar parse`,
are measured as they are. They are known by their suffix, or by --input-format.

examples:
  sapar measure essays/ -o measures.csv
  sapar measure answers.csv --text-column answer --model en -o measures.csv
  sapar measure essays/ --named RC 'SBAR > NP' --ratio RC/C RC C
  sapar measure essays/ --matches DC
"""

import argparse

from sapar_allen.archive.named import DEFAULT_MODEL
from sapar_allen.cli.options.inputs import chosen_sources
from sapar_allen.cli.options.model import model_name
from sapar_allen.cli.options.questions import (
    add_question_options,
    chosen_documents,
    guarded,
    named_patterns,
)
from sapar_allen.cli.options.simple import positive
from sapar_allen.errors import InputError
from sapar_allen.failures import Failures
from sapar_allen.files.lines import STANDARD_INPUT
from sapar_allen.files.tables import check_table_output, write_table
from sapar_allen.grammar.measuring import Measurer
from sapar_allen.inputs.trees import Document
from sapar_allen.searching.documents import MATCH_COLUMNS, match_rows

_PARSED = {"trees", "jsonl"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options that `search` has too, and `--ratio` and `--matches`."""
    add_question_options(parser)
    add = parser.add_argument
    ratio = "one count over another; can be repeated"
    add("--ratio", nargs=3, action="append", default=[], metavar=("NAME", "A", "B"), help=ratio)
    varied = "add how varied the trees' top levels are, down to a depth such as 2"
    add("--templates", type=positive, metavar="DEPTH", help=varied)
    add("--matches", metavar="NAME", help="list what this count counts, with a row for each")


def run(args: argparse.Namespace) -> None:
    """Write the table of measures or, with `--matches`, that of one count's matches."""
    ratios: dict[str, tuple[str, str]] = {}
    counts = named_patterns(args, ratios)
    ratios |= {name: (top, bottom) for name, top, bottom in args.ratio}
    measurer = Measurer(counts, ratios, args.templates)
    if args.matches not in (None, *measurer.patterns):
        raise InputError(f"--matches takes a count: one of {', '.join(measurer.patterns)}")
    args.paths = list(dict.fromkeys(args.paths or [STANDARD_INPUT]))
    check_table_output(args.output)
    args.model = args.model or _default_model(args)
    failures = Failures()
    documents = chosen_documents(args, failures)
    with guarded(args):
        if args.matches:
            rows = match_rows(measurer.patterns[args.matches], map(_as_counted, documents))
            write_table(rows, MATCH_COLUMNS, args.output)
        else:
            write_table(measurer.rows(documents, failures), measurer.columns, args.output)
    failures.raise_if_any()


def _default_model(args: argparse.Namespace) -> str | None:
    """Return the model that parses text if none is given, or None if the input is trees."""
    formats = chosen_sources(args, args.paths).formats
    if args.text_column or formats.isdisjoint(_PARSED):
        return model_name(DEFAULT_MODEL)
    if not formats <= _PARSED:
        raise InputError("some of the inputs are text and some are trees. Measure them apart")
    return None


def _as_counted(document: Document) -> Document:
    """Return a document in whose trees a count's NP finds NP-SBJ, though it is a treebank."""
    subjects = (subject and subject._replace(is_parsed=True) for subject in document.trees)
    return document._replace(trees=subjects)
