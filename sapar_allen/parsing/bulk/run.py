"""Parse files of any size into another: what `sapar parse` does."""

import logging
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

from sapar_allen.errors import InputError
from sapar_allen.outputs import claimed, is_device, refuse_stream_onto
from sapar_allen.parsing.bulk.cluster import cluster_runner
from sapar_allen.parsing.bulk.job import Job, Line
from sapar_allen.parsing.bulk.output import ResumableFile, Run, fingerprint
from sapar_allen.parsing.bulk.pauses import windows_at_pauses
from sapar_allen.parsing.bulk.sources import Sources
from sapar_allen.parsing.engine import WINDOW, windows
from sapar_allen.parsing.records import Record

logger = logging.getLogger(__name__)


def parse_files(
    job: Job,
    sources: Sources,
    output: Path | None,
    *,
    resume: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
) -> None:
    """With no `output`, write to standard output."""
    reads = [*sources.files, *job.engine.files()]
    with ExitStack() as stack:
        if output is not None:
            if output.suffix.lower() == ".gz":
                raise InputError(f"{output}: the output is plain text. Pipe it to gzip instead")
            sources.check_apart(output)
            stack.enter_context(claimed(output, reads))
        elif resume:
            raise InputError("--resume needs the file to continue: give -o OUTPUT")
        else:
            refuse_stream_onto(reads)
        if workers or scheduler:
            run = stack.enter_context(cluster_runner(job, workers=workers, scheduler=scheduler))
        else:
            run = job.local_runner()
        # Meet a bad input, as a bad model was met, before the output file is touched.
        records = sources.records()
        records = chain(list(islice(records, 1)), records)

        def write(file: TextIO, done: int = 0, again: Iterable[Record] = ()) -> None:
            if sources.may_pause():
                _write(run(windows_at_pauses(records)), file, done, 0)
            else:  # start again at a window's edge, so that the batches are an unbroken run's
                _write(run(windows(chain(again, records))), file, done, done % WINDOW)

        if output is None:
            write(sys.stdout)
        elif is_device(output):
            write(stack.enter_context(output.open("w", encoding="utf-8")))
        else:
            in_blocks = job.output_format == "conllu"
            target = ResumableFile(
                output, _this_run(job, sources), resume=resume, in_blocks=in_blocks
            )
            done, again = _pass_over(target, records, job)
            with target.open() as file:
                write(file, done, again)
            target.finish()
    if sources.unread:
        raise InputError(
            f"files that could not be read: {len(sources.unread)}. The rest are parsed"
        )


def _this_run(job: Job, sources: Sources) -> Run:
    options = [job.output_format, job.defaults, sources.input_format, sources.text_column]
    if sources.may_pause():
        return Run(repr(options), None)
    files = fingerprint([*sources.files, *job.engine.files()])
    return Run(repr(options), [repr(job.engine), repr(sources), *files])


def _pass_over(
    target: ResumableFile, records: Iterator[Record], job: Job
) -> tuple[int, list[Record]]:
    """Check what was kept against the input. Return its count, and its last window's records."""
    done, window = 0, []
    for done, text in enumerate(target.kept_sentences(), start=1):
        record = next(records, None)
        if record is None or not job.could_have_written(text, record):
            raise InputError(
                f"{target.file} cannot be continued: its sentence {done} is not this run's. "
                "Move the file away, or name another"
            )
        window.append(record)
        if done % WINDOW == 0:
            window.clear()
    if done:
        logger.info("continuing %s after sentence %d", target.file, done)
    return done, window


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
