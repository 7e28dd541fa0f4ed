"""Draw trees in the terminal, as SVG, PNG or PDF, for LaTeX, or as one HTML page.

INPUT holds trees in round or square brackets, the JSONL of `sapar parse` or, with --model,
sentences. Pointing at a phrase shows its confidence and its n-grams. With --gold, wrong
brackets are marked and missing ones listed. A bracket is right only over exactly the gold
words, punctuation included.

examples:
  sapar draw trees.txt --only 3
  echo "[S [NP the ferry] [VP left]]" | sapar draw --style textbook -o tree.png
  sapar draw predicted.txt --gold gold.txt -o errors.html
  echo "The ferry left at dawn." | sapar draw --model en_fast -o tree.svg
  sapar draw gold.txt --model model.tar.gz --input-format trees --gold gold.txt -o page.html
"""

import argparse
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from sapar_allen.analysis.parses import parses_to_draw
from sapar_allen.cli.options.inputs import (
    add_input_options,
    chosen_sources,
    refuse_text_without_model,
)
from sapar_allen.cli.options.model import add_engine_options, engine_options
from sapar_allen.cli.options.simple import positive
from sapar_allen.cli.options.treebank import add_treebank_options, chosen_treebank
from sapar_allen.drawing.documents import KINDS, PICTURES, STYLES, chosen, document, with_gold
from sapar_allen.drawing.drawing import Drawing
from sapar_allen.drawing.given import drawings_of
from sapar_allen.errors import InputError
from sapar_allen.failures import Failures
from sapar_allen.files.lines import STANDARD_INPUT
from sapar_allen.files.outputs import guarded_output, written_whole
from sapar_allen.inputs.trees import stored_trees
from sapar_allen.parsing.loading import load_engine

_SUFFIXES = {".svg": "svg", ".html": "html", ".htm": "html", ".tex": "latex", ".txt": "text"}
_SUFFIXES |= {".png": "png", ".pdf": "pdf"}
_NAMES = ".svg, .png, .pdf, .html, .tex or .txt"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the input, the output, the style, and a model to parse text with."""
    add = parser.add_argument
    add("input", metavar="INPUT", nargs="?", default=STANDARD_INPUT, help="default: standard input")
    add("-o", "--output", type=Path, help=f"{_NAMES} (default: standard output)")
    textbook = "textbook has slanted lines, triangles, and no root or tags"
    add("--style", choices=STYLES, default=STYLES[0], help=textbook)
    add(
        "--traces",
        action="store_true",
        help="show empty elements, with arrows to their antecedents",
    )
    add("--format", choices=KINDS, help="default: by the name of the output")
    add("--gold", metavar="GOLD", help="trees of the same sentences, in any order")
    add("--only", type=positive, nargs="+", metavar="N", help="draw these sentences, from 1")
    add("--function-tags", action="store_true", help="show labels such as NP-SBJ")
    add_engine_options(parser, "--model")
    add_input_options(parser, "lines")
    add_treebank_options(parser, "reading INPUT and GOLD")


def run(args: argparse.Namespace) -> None:
    """Choose the format, refuse options that conflict, and write the drawings."""
    if args.output == Path("-"):
        args.output = None
    by_suffix = _SUFFIXES.get(args.output.suffix.lower()) if args.output else "text"
    kind = args.format or by_suffix
    if kind is None:
        raise InputError(f"{args.output}: end the name in {_NAMES}, or give --format")
    if kind in PICTURES and args.output is None:
        raise InputError(f"--format {kind} needs a file to write: give -o OUTPUT")
    if args.gold and (args.style == "textbook" or args.traces):
        raise InputError("--gold goes with neither --style textbook nor --traces")
    refuse_text_without_model(args)
    failures = Failures()
    if args.output is None:
        sys.stdout.writelines(_document(args, kind, failures))
    else:
        with guarded_output(args.output, _reads(args)), written_whole(args.output) as path:
            pieces = _document(args, kind, failures)
            with path.open("wb") if kind in PICTURES else path.open("w", encoding="utf-8") as file:
                file.writelines(pieces)
    failures.raise_if_any()


def _reads(args: argparse.Namespace) -> list[Path]:
    """Return the files that the command reads, which its output may not overwrite."""
    reads = engine_options(args).files() if args.model else []
    for source in filter(None, (args.input, args.gold)):
        reads += chosen_treebank(args, source).sources(source, args.output)
    if args.model:
        return reads + chosen_sources(args, [args.input]).files
    return reads


def _document(args: argparse.Namespace, kind: str, failures: Failures) -> Iterable[Any]:
    """Return the output in pieces, which are bytes for a picture and otherwise text."""
    drawings = _drawings(args, failures)
    if args.style == "textbook":
        drawings = map(Drawing.as_textbook, drawings)
    if args.gold:
        treebank = chosen_treebank(args, args.gold)
        treebank.skip_bad_trees = True
        treebank.function_tags = args.function_tags
        drawings = with_gold(drawings, treebank.read(args.gold))
    return document(drawings, kind, failures, gold=bool(args.gold), notes=bool(args.model))


def _drawings(args: argparse.Namespace, failures: Failures) -> Iterator[Drawing]:
    """Return a drawing of each chosen sentence: of its stored tree, or of the model's."""
    only = args.only or ()
    if not args.model:
        treebank = chosen_treebank(args, args.input)
        treebank.function_tags = args.function_tags or args.traces
        treebank.traces = args.traces
        treebank.as_typed = True
        stored = chosen(stored_trees(args.input, treebank), only, failures)
        return drawings_of(stored, failures, traces=args.traces)
    items = chosen(chosen_sources(args, [args.input]).items(), only, failures)
    engine = load_engine(engine_options(args))
    return drawings_of(
        parses_to_draw(engine, items, function_tags=args.function_tags, traces=args.traces),
        failures,
    )
