"""The options of every subcommand that reads sentences for a model."""

import argparse

from sapar_allen.cli.options.model import engine_options
from sapar_allen.cli.options.treebank import chosen_treebank
from sapar_allen.errors import InputError
from sapar_allen.inputs.formats import TABLES
from sapar_allen.inputs.readers import FORMATS
from sapar_allen.inputs.sources import Sources


def add_input_options(parser: argparse.ArgumentParser, plain_format: str) -> None:
    """Add the options that say how the sentences are read.

    `plain_format` is for a file whose suffix names no format.
    """
    add = parser.add_argument
    add("--input-format", choices=FORMATS, help=f"default: by the suffix, or else {plain_format}")
    add("--text-column", metavar="NAME", help="of a table (default: text or sentence)")
    add("--whole-page", action="store_true", help="of HTML: read menus and footers too")
    add("--tags", metavar="FILE", help="with trees: predicted POS tags for the model, or gold")
    parser.set_defaults(plain_format=plain_format)


def chosen_sources(args: argparse.Namespace, paths: list[str]) -> Sources:
    """Return the inputs at `paths`, to be read as the options say, unless those conflict."""
    if args.text_column and args.input_format not in (None, *TABLES, "jsonl"):
        raise InputError("--text-column goes with --input-format csv, xlsx, parquet or jsonl")
    sources = Sources(
        paths,
        args.input_format,
        chosen_treebank(args, paths[0]),
        text_column=args.text_column,
        segmenter=engine_options(args).word_finder() if args.model else None,
        tag_file=args.tags,
        plain_format=args.plain_format,
        whole_page=args.whole_page,
    )
    if args.tags and (sources.formats != {"trees"} or len(paths) > 1):
        raise InputError("--tags goes with one INPUT, and --input-format trees")
    return sources


def refuse_text_without_model(args: argparse.Namespace) -> None:
    """Raise an error if the options say that the input is text, and no model is given."""
    if not args.model and (args.input_format not in (None, "trees", "jsonl") or args.text_column):
        raise InputError(f"--input-format {args.input_format or 'csv'} needs --model")
