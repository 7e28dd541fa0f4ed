"""Draw trees in the terminal, as SVG, or as one self-contained HTML page.

INPUT holds trees or, with --model, sentences. Pointing at one of a model's phrases
shows its confidence and its n-grams. With --gold, wrong brackets are marked and missing
ones listed. A bracket is right only over exactly the gold words, punctuation included.

examples:
  sapar draw trees.txt --only 3
  sapar draw predicted.txt --gold gold.txt -o errors.html
  echo "The ferry left at dawn." | sapar draw --model model.tar.gz -o tree.svg
  sapar draw gold.txt --model model.tar.gz --input-format trees --gold gold.txt -o page.html
"""

import argparse
import logging
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from itertools import chain, islice, tee
from pathlib import Path
from typing import TypeVar

from sapar_allen.analysis.drawing import Drawing, terminal_text
from sapar_allen.analysis.svg import html_page, svg_document
from sapar_allen.bulk.inputs import FORMATS, read_input
from sapar_allen.cli.model_options import add_model_options, positive
from sapar_allen.cli.parsing import chosen_predictor, parsed
from sapar_allen.cli.treebank_options import add_treebank_options, chosen_treebank
from sapar_allen.predictors.results import result_tree
from sapar_allen.trees.constraints import is_partial
from sapar_allen.trees.escapes import plain_text
from sapar_allen.trees.textfile import STANDARD_INPUT, InputError
from sapar_allen.trees.tree import Tree

logger = logging.getLogger(__name__)

Item = TypeVar("Item")
_SUFFIXES = {".svg": "svg", ".html": "html", ".htm": "html", ".txt": "text"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("input", metavar="INPUT", nargs="?", default=STANDARD_INPUT, help="default: standard input")
    add("-o", "--output", type=Path, help="a .svg, .html or .txt file (default: standard output)")
    add("--format", choices=("text", "svg", "html"), help="default: by the name of the output")
    add("--gold", metavar="GOLD", help="trees of the same sentences, in any order")
    add("--only", type=positive, nargs="+", metavar="N", help="draw these sentences, from 1")
    add_model_options(parser, "--model")
    add("--input-format", choices=FORMATS, help="with --model, as for `sapar parse`")
    add_treebank_options(parser, "reading INPUT and GOLD")


def run(args: argparse.Namespace) -> None:
    args.output = None if args.output == Path("-") else args.output
    kind = args.format or (_SUFFIXES.get(args.output.suffix.lower()) if args.output else "text")
    if kind is None:
        raise InputError(f"{args.output}: end the name in .svg, .html or .txt, or give --format")
    if args.input_format not in (None, "trees") and not args.model:
        raise InputError(f"--input-format {args.input_format} needs --model")
    for source in filter(None, (args.input, args.gold)):
        if args.output and args.output.resolve() == Path(source).resolve():
            raise InputError(f"{args.output} would be overwritten while it is read")
    drawings = _parsed(args) if args.model else _read(args)
    if args.gold:
        drawings = _with_gold(args, drawings)
    if not (first := list(islice(drawings, 1))):
        raise InputError("there is no tree to draw")
    drawings = chain(first, drawings)
    pieces: Iterable[str]
    if kind == "html":
        pieces = html_page(drawings, gold=bool(args.gold), notes=bool(args.model))
    else:
        pieces = [svg_document(list(drawings)), "\n"] if kind == "svg" else _texts(drawings)
    with (
        args.output.open("w", encoding="utf-8") if args.output else nullcontext(sys.stdout) as file
    ):
        file.writelines(pieces)


def _chosen(args: argparse.Namespace, items: Iterable[Item]) -> Iterator[tuple[int, Item]]:
    wanted = set(args.only or ())
    for number, item in enumerate(islice(items, max(wanted, default=None)), start=1):
        if number in wanted or not args.only:
            wanted.discard(number)
            yield number, item
    if wanted:
        logger.warning("the input has no sentence %d", min(wanted))


def _read(args: argparse.Namespace) -> Iterator[Drawing]:
    for number, entry in _chosen(args, chosen_treebank(args, args.input).entries(args.input)):
        if entry.tree is None:
            logger.warning("%s: %s", entry.where, entry.problem)
        else:
            yield Drawing(entry.tree, caption=_caption(entry.where), number=number)


def _parsed(args: argparse.Namespace) -> Iterator[Drawing]:
    predictor = chosen_predictor(args, args.model)
    model = predictor._model
    keys = {"confidence": model.gives_confidence, "explain": model.explanation == "ngrams"}
    records = read_input(
        args.input, args.input_format or "lines", chosen_treebank(args, args.input)
    )
    numbered, chosen = tee(_chosen(args, records))
    results = parsed(predictor, (record for _, record in chosen), **keys)
    for (number, _), (record, result) in zip(numbered, results, strict=True):
        if "error" not in result:
            yield Drawing(
                result_tree(result), result["constituents"], None, _caption(record.where), number
            )


def _with_gold(args: argparse.Namespace, drawings: Iterable[Drawing]) -> Iterator[Drawing]:
    """Pair trees by their words, and a repeated sentence by its place."""
    treebank = chosen_treebank(args, args.gold)
    treebank.skip_bad_trees = True
    golds: dict[tuple[str, ...], dict[int, Tree]] = {}
    for number, tree in enumerate(treebank.read(args.gold), start=1):
        if not is_partial(tree):
            golds.setdefault(tuple(map(plain_text, tree.words)), {})[number] = tree
    for drawing in drawings:
        if same := golds.get(tuple(map(plain_text, drawing.tree.words))):
            _, nearest = min((abs(number - drawing.number), number) for number in same)
            yield drawing._replace(gold=same[nearest])
        else:
            logger.warning("%s: no gold tree has these words", drawing.caption)
            yield drawing._replace(caption=f"{drawing.caption} (no gold tree)")


def _texts(drawings: Iterable[Drawing]) -> Iterator[str]:
    for number, drawing in enumerate(drawings):
        try:
            yield "\n" * bool(number) + terminal_text(drawing)
        except InputError as error:
            logger.warning("%s: %s", drawing.caption, error)


def _caption(where: str) -> str:
    """A page is for sharing, so it names the file and not its folders."""
    return Path(where).name
