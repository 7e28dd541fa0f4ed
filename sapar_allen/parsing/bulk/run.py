"""Parse a file of any size into another: what `sapar parse` does."""

import logging
import sys
from collections.abc import Iterable
from contextlib import AbstractContextManager, ExitStack, nullcontext
from dataclasses import astuple
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

from sapar_allen.corpora.datapath import DataPath
from sapar_allen.corpora.treebank import Treebank
from sapar_allen.errors import InputError
from sapar_allen.outputs import claimed
from sapar_allen.parsing.bulk.cluster import cluster_runner
from sapar_allen.parsing.bulk.job import Job, Line
from sapar_allen.parsing.bulk.output import fingerprint, resumable
from sapar_allen.parsing.engine import WINDOW, windows
from sapar_allen.parsing.inputs import read_input
from sapar_allen.textfile import STANDARD_INPUT

logger = logging.getLogger(__name__)


def parse_file(
    job: Job,
    source: str,
    output: str | None,
    *,
    input_format: str,
    treebank: Treebank,
    resume: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
) -> None:
    """With no `output`, write to standard output."""
    records = read_input(source, input_format, treebank)
    is_interactive = source == STANDARD_INPUT and sys.stdin.isatty()
    path = None if output in (None, "-") else Path(output or "")
    with ExitStack() as stack:
        if path:
            stack.enter_context(
                claimed(path, [*treebank.sources(source, path), *job.engine.files()])
            )
        if workers or scheduler:
            run = stack.enter_context(cluster_runner(job, workers=workers, scheduler=scheduler))
        else:
            run = job.local_runner()
        # Meet a bad input, as a bad model was met, before the output file is touched.
        records = chain(list(islice(records, 1)), records)
        settings = [astuple(job), repr(treebank), input_format]
        with _open_output(job, source, path, settings, resume) as (file, done):
            if done:
                logger.info("continuing %s after line %d", output, done)
            # Start again at a window's edge, so that the batches are those of an unbroken run.
            repeated = 0 if is_interactive else done % WINDOW
            rest = islice(records, done - repeated, None)
            _write(run(windows(rest, 1 if is_interactive else None)), file, done, repeated)


def _open_output(
    job: Job, source: str, path: Path | None, settings: object, resume: bool
) -> AbstractContextManager[tuple[TextIO, int]]:
    if path is None:
        if resume:
            raise InputError("--resume needs the file to continue: give -o OUTPUT")
        return nullcontext((sys.stdout, 0))
    data = DataPath.parse(source)
    if path.suffix.lower() == ".gz":
        raise InputError(f"{path}: the output is plain text. To compress it, pipe it to gzip")
    files = [] if source == STANDARD_INPUT else fingerprint(data.location)
    this_run = (
        [files, list(map(fingerprint, job.engine.files())), settings, data.split] if files else None
    )
    return resumable(path, this_run, resume=resume, in_blocks=job.output_format == "conllu")


def _write(parsed: Iterable[list[Line]], output: TextIO, done: int, repeated: int) -> None:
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
