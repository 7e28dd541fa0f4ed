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
  echo "The ferry left at dawn." | sapar parse model.tar.gz
  sapar parse model.tar.gz book.txt --input-format text -o book.trees --workers 8
  sapar parse model.tar.gz gold.txt --input-format trees | sapar score gold.txt -
"""

import argparse
import logging
import sys
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import astuple
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

from more_itertools import chunked

from sapar_allen.bulk.cluster import cluster_parser
from sapar_allen.bulk.inputs import FORMATS, read_input
from sapar_allen.bulk.job import Job, Line
from sapar_allen.bulk.output import fingerprint, resumable
from sapar_allen.cli.model_options import add_model_options, archive_path, positive
from sapar_allen.cli.treebank_options import add_treebank_options, chosen_treebank
from sapar_allen.compat.launcher import ensure_allennlp
from sapar_allen.predictors.records import WINDOW
from sapar_allen.trees.datapath import DataPath
from sapar_allen.trees.request import SWITCHES, Request
from sapar_allen.trees.textfile import STANDARD_INPUT, InputError
from sapar_allen.trees.tree import MAX_WORDS
from sapar_allen.trees.treebank import Treebank

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_model_options(parser)
    add("input", metavar="INPUT", nargs="?", default=STANDARD_INPUT, help="default: standard input")
    add("-o", "--output", help="default: standard output")
    add("--input-format", choices=FORMATS, default="lines")
    add("--output-format", choices=("trees", "jsonl"), default="trees")
    add("--max-words", type=positive, default=MAX_WORDS, metavar="N", help="default: %(default)s")
    add(
        "--tagger",
        type=archive_path,
        metavar="ARCHIVE",
        help="supplies POS tags to a model that needs them",
    )
    add("--cuda-device", type=int, default=-1, metavar="N", help="default: the CPU")
    add("--resume", action="store_true", help="continue OUTPUT even if the input cannot be checked")
    add(
        "--ensemble",
        type=archive_path,
        action="append",
        default=[],
        metavar="ARCHIVE",
        help="a further model that parses together with MODEL; can be repeated",
    )
    more = parser.add_argument_group("further output, with --output-format jsonl").add_argument
    more("--k-best", type=positive, metavar="K", help="the K best trees, with their scores")
    more("--confidence", action="store_true", help="each constituent's probability")
    more("--explain", action="store_true", help="each constituent's n-grams and their weights")
    more("--hierplane", action="store_true", help="allennlp-models' hierplane_tree")
    cluster = parser.add_argument_group("Dask (an extra)").add_mutually_exclusive_group()
    cluster.add_argument("--workers", type=positive, metavar="N", help="start N local workers")
    cluster.add_argument("--scheduler", metavar="ADDRESS", help="use a running cluster")
    add_treebank_options(parser, "reading INPUT")


def run(args: argparse.Namespace) -> None:
    ensure_allennlp()
    asked = {key: value for key in ("k_best", *SWITCHES) if (value := getattr(args, key))}
    Request.of(asked, 0)
    if asked and args.output_format != "jsonl":
        raise InputError(f"--{min(asked).replace('_', '-')} needs --output-format jsonl")
    job = Job(
        *(args.model, args.output_format, args.max_words, args.tagger, args.cuda_device),
        *(tuple(args.include_package), tuple(args.ensemble), tuple(asked.items())),
    )
    treebank = chosen_treebank(args, args.input)
    records = read_input(args.input, args.input_format, treebank)
    size = 1 if args.input == STANDARD_INPUT and sys.stdin.isatty() else WINDOW
    with (
        cluster_parser(job, workers=args.workers, scheduler=args.scheduler)
        if args.workers or args.scheduler
        else nullcontext(job.local_parser())
    ) as parse:
        # Meet a bad input, as a bad model was met, before the output file is touched.
        records = chain(list(islice(records, 1)), records)
        with _open_output(args, job, treebank) as (output, done):
            if done:
                logger.info("continuing %s after line %d", args.output, done)
            windows = chunked(islice(records, done - done % size, None), size)
            _write(parse(windows), output, done, repeated=done % size)


def _open_output(
    args: argparse.Namespace, job: Job, treebank: Treebank
) -> AbstractContextManager[tuple[TextIO, int]]:
    if args.output in (None, "-"):
        if args.resume:
            raise InputError("--resume needs the file to continue: give -o OUTPUT")
        return nullcontext((sys.stdout, 0))
    output, source = Path(args.output), DataPath.parse(args.input)
    if output.suffix.lower() == ".gz":
        raise InputError(f"{output}: the output is plain text. To compress it, pipe it to gzip")
    for other in (source.location, Path(job.model)):
        if output.is_file() and other.exists() and output.samefile(other):
            raise InputError(f"{output} would be overwritten while it is read")
    files = [] if args.input == STANDARD_INPUT else fingerprint(source.location)
    models = [fingerprint(path) for path in (job.model, job.tagger, *job.ensemble) if path]
    settings = [astuple(job), repr(treebank), args.input_format, source.split]
    this_run = [files, models, settings] if files else None
    return resumable(output, this_run, resume=args.resume)


def _write(parsed: Iterable[list[Line]], output: TextIO, done: int, *, repeated: int) -> None:
    """Write all but the first `repeated` lines, which the output has already."""
    from tqdm import tqdm

    errors = 0
    shown = sys.stderr.isatty() and not output.isatty()
    with tqdm(initial=done, unit=" sentences", disable=not shown) as progress:
        for lines in parsed:
            lines, repeated = lines[repeated:], 0
            output.write("".join(f"{line.text}\n" for line in lines))
            output.flush()
            progress.update(len(lines))
            for error in (line.error for line in lines if line.error):
                progress.write(error, file=sys.stderr)
                errors += 1
    if errors:
        logger.warning("sentences with no parse: %d", errors)
