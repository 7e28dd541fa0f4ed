"""Parse files, folders or standard input, of any size.

input formats:
  lines   one sentence a line, as people type it (the default for plain text)
  text    running text, which is split into sentences. JSONL output has their offsets
  tokens  one sentence a line, already split into words by spaces
  jsonl   one record a line, as for `allennlp predict`, or a table with --text-column
          (the default for .jsonl)
  csv     a table with a column of running text (the default for .csv and .tsv)
  trees   a treebank, as for `sapar trees`. Its words and tags are kept
          (the default for .mrg and .trees)
  html, markdown, docx, odt, pdf   the prose of a document (known by its suffix)
  xlsx, parquet                    tables, like csv (known by their suffixes)

output formats:
  trees, binarised   a tree on each line
  jsonl              a record on each line
  conllu             Universal Dependencies, for English
  collins            unlabelled dependencies, by head rules, in CoNLL-U
  phrases, clauses   a table with a row for each: CSV, or by the suffix TSV or Parquet
  words              such a table of the words, with their tags and, in English, lemmas
  chunks             such a table of short parts, which break as few phrases as they can

With lines, tokens and jsonl, output line k belongs to input line k. A blank or bad
line gives a blank line, or an `error` record. A bad one also gives a message, and
the exit status 1 once the others are done.
If a run from files to a file is killed, the same command continues it.

examples:
  echo "The ferry left at dawn." | sapar parse en_fast
  sapar parse en_fast essays/ --input-format text -o essays.jsonl
  sapar parse en_fast reviews.csv --text-column review -o reviews.jsonl
  sapar parse en_fast reviews.csv --text-column review --output-format clauses -o clauses.csv
  sapar parse model.tar.gz gold.txt --input-format trees | sapar score gold.txt -
"""

import argparse
from pathlib import Path

from sapar_allen.cli.options.inputs import add_input_options, chosen_sources
from sapar_allen.cli.options.model import add_engine_options, engine_options
from sapar_allen.cli.options.simple import positive
from sapar_allen.cli.options.treebank import add_treebank_options
from sapar_allen.editing.chunks import Limit
from sapar_allen.errors import InputError
from sapar_allen.files.lines import STANDARD_INPUT
from sapar_allen.grammar.conversions import FORMS, check_rules_suit
from sapar_allen.inputs.formats import output_format_of
from sapar_allen.inputs.options import OF_MANY_SENTENCES, asked_of_many, options_of_record
from sapar_allen.jobs.job import Job
from sapar_allen.jobs.run import parse_files
from sapar_allen.jobs.tabulating import parse_to_table
from sapar_allen.parsing.rows import COLUMNS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the model, the inputs, the output with its further parts, and the workers."""
    add = parser.add_argument
    add_engine_options(parser)
    kinds = "files or folders (default: standard input)"
    add("inputs", metavar="INPUT", nargs="*", default=[], help=kinds)
    add("-o", "--output", help="default: standard output")
    add_input_options(parser, "lines")
    defaults = "default: by OUTPUT's suffix, or else jsonl for a table, and trees otherwise"
    add("--output-format", choices=(*FORMS, "jsonl", *COLUMNS), help=defaults)
    add("--resume", action="store_true", help="continue OUTPUT, though the input is new or a pipe")
    limit = parser.add_argument_group("with --output-format chunks").add_mutually_exclusive_group()
    most = "the most in a chunk"
    limit.add_argument(
        "--chunk-characters", type=positive, metavar="N", help=f"{most} (default: 42)"
    )
    limit.add_argument("--chunk-words", type=positive, metavar="N", help=most)
    in_records = parser.add_argument_group("further output, with --output-format jsonl")
    for option in OF_MANY_SENTENCES:
        group = parser if option.about.in_brackets else in_records
        help_text = f"give {option.about.help}"
        if option.kind is bool:
            group.add_argument(option.flag, action="store_true", help=help_text)
        else:
            group.add_argument(option.flag, type=positive, metavar="N", help=help_text)
    cluster = parser.add_argument_group("large inputs").add_mutually_exclusive_group()
    processes = "parse in N processes (default: as many as help)"
    cluster.add_argument("--workers", type=positive, metavar="N", help=processes)
    cluster.add_argument("--scheduler", metavar="ADDRESS", help="use a running Dask cluster")
    add_treebank_options(parser, "reading INPUT")


def run(args: argparse.Namespace) -> None:
    """Choose the output's format, refuse what that cannot show, and parse the inputs."""
    sources = chosen_sources(args, args.inputs or [STANDARD_INPUT])
    output = None if args.output in (None, "-") else Path(args.output)
    named_format = args.output_format or (output and output_format_of(output))
    output_format = named_format or ("jsonl" if sources.has_table else "trees")

    check_rules_suit(output_format, args.head_rules)

    asked = asked_of_many(options_of_record(vars(args)))
    for option in OF_MANY_SENTENCES:
        is_column = output_format == "phrases" and option.name in ("confidence", "heads")
        is_shown = option.about.in_brackets or is_column or output_format == "jsonl"
        if option.name in asked and not is_shown:
            raise InputError(f"{option.flag} needs --output-format jsonl")
    if asked.get("traces") and output_format not in ("trees", "jsonl"):
        raise InputError("--traces needs --output-format trees or jsonl")
    limit = None
    if args.chunk_characters or args.chunk_words:
        if output_format != "chunks":
            raise InputError("--chunk-characters and --chunk-words need --output-format chunks")
        limit = Limit.of(args.chunk_characters, args.chunk_words)
    job = Job.of(engine_options(args), output_format, asked, limit)
    options = {"resume": args.resume, "workers": args.workers, "scheduler": args.scheduler}
    parse = parse_to_table if output_format in COLUMNS else parse_files
    parse(job, sources, output, **options).raise_if_any()
