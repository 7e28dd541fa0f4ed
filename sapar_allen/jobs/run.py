"""Parse files of any size into another: what `sapar parse` does."""

import logging
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

from sapar_allen.errors import InputError
from sapar_allen.failures import Failures
from sapar_allen.files.lines import refuse_reading_our_output
from sapar_allen.files.outputs import guarded_output, is_stream
from sapar_allen.grammar.conversions import IN_BLOCKS
from sapar_allen.inputs.items import Item
from sapar_allen.inputs.sources import Sources
from sapar_allen.jobs.cluster import cluster_runner
from sapar_allen.jobs.job import Job, Written
from sapar_allen.jobs.output import ResumableFile, Run, fingerprint
from sapar_allen.jobs.pauses import windows_at_pauses
from sapar_allen.jobs.resuming import EarlierOutput
from sapar_allen.jobs.workers import local_runner
from sapar_allen.parsing.engine import WINDOW, windows

logger = logging.getLogger(__name__)


class Tally(Failures):
    """Counts the sentences of the output, an earlier run's among them."""

    lines = parsed = 0

    def note(self, line: Written) -> None:
        """Count one sentence, and report it if it was lost."""
        self.lines += 1
        self.parsed += not (line.error or line.is_blank)
        if line.error:
            self.add(line.error)


def parse_files(
    job: Job,
    sources: Sources,
    output: Path | None,
    *,
    resume: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Tally:
    """Parse the sources into `output`, or to standard output if it is None. Return what was lost.

    Args:
        job: The model, and what to ask of it.
        sources: What to read.
        output: The file to write.
        resume: Go on in that file, even if the input is new or a pipe.
        workers: How many processes parse. By default, a large input gets as many as help.
        scheduler: The address of a running Dask cluster.
    """
    reads, tally = [*sources.files, *job.engine.files()], Tally()
    with ExitStack() as stack:
        if output is not None:
            if output.suffix.lower() == ".gz":
                raise InputError(f"{output}: the output is plain text. Pipe it to gzip instead")
            sources.check_apart(output)
            stack.enter_context(guarded_output(output, reads))
        elif resume:
            raise InputError("--resume needs the file to continue: give -o OUTPUT")
        else:
            refuse_reading_our_output(reads)
        if scheduler:
            run = stack.enter_context(cluster_runner(job, scheduler))
        else:
            run = local_runner(job, workers)
        items = sources.items(answers_at_once=sources.may_pause())

        if output is None or is_stream(output):
            file: TextIO = sys.stdout
            if output:
                file = stack.enter_context(output.open("a", encoding="utf-8", newline="\n"))
            _write(run(_windows(sources, items, [])), file, tally, repeated=0)
            return tally
        in_blocks = job.output_format in IN_BLOCKS
        target = ResumableFile(output, _this_run(job, sources), resume=resume, in_blocks=in_blocks)
        again = _pass_over(target, items, job, tally)
        # Start again at a window's edge, so that the batches are an unbroken run's.
        again = [] if sources.may_pause() else again
        rest = _windows(sources, items, again)
        with target.open() as file:
            _write(run(rest), file, tally, repeated=len(again))
        target.finish(has_parses=tally.parsed > 0)
    return tally


def _windows(sources: Sources, items: Iterator[Item], again: list[Item]) -> Iterator[list[Item]]:
    """Return the input in windows. The first is read at once, to meet a bad input early.

    `again` has the sentences that come before the others, from an earlier run's last window.
    """
    found = windows_at_pauses(items) if sources.may_pause() else windows(chain(again, items))
    first = list(islice(found, 1))
    if first and not first[0]:  # an empty input, or one that failed at once
        first += found
    if first and sources.may_pause():
        sources.refuse_running_text(first[0])
    return chain(first, found)


def _this_run(job: Job, sources: Sources) -> Run:
    """Return what the marker says of this run, by which a later one recognises it."""
    options = [job.output_format, job.defaults, *sorted(sources.formats), sources.text_column]
    options += [repr(job.limit)] if job.limit else []
    if sources.may_pause():
        return Run(repr(options), None)
    files = fingerprint([*sources.files, *job.engine.files()])
    return Run(repr(options), [repr(job.engine), repr(sources), *files])


def _pass_over(target: ResumableFile, items: Iterator[Item], job: Job, tally: Tally) -> list[Item]:
    """Check what was kept against the input. Return the items of its unfinished last window."""
    window: list[Item] = []

    def note(item: Item, line: Written) -> None:
        tally.note(line)
        window.append(item)
        if len(window) == WINDOW:
            window.clear()

    earlier = None
    for text in target.kept_sentences():
        earlier = earlier or EarlierOutput(job)
        while (item := next(items, None)) and (absent := earlier.absent(item)):
            note(item, absent)
        line = item and earlier.matched(text, item)
        if not (item and line):
            raise InputError(
                f"{target.file} cannot be continued: its sentence {tally.lines + 1} is not this "
                "run's. Move the file away, or name another"
            )
        note(item, line)
    if tally.lines:
        logger.info("continuing %s after sentence %d", target.file, tally.lines)
    return window


def _write(parsed: Iterable[list[Written]], output: TextIO, tally: Tally, repeated: int) -> None:
    """Write all but the first `repeated` lines, which the output has already."""
    if sys.stderr.isatty() and not output.isatty():
        parsed = _with_progress(parsed, tally.lines - repeated)
    for lines in parsed:
        lines, repeated = lines[repeated:], 0
        output.write("".join(f"{line.text}\n" for line in lines if line.text is not None))
        output.flush()
        for line in lines:
            tally.note(line)


def _with_progress(parsed: Iterable[list[Written]], done: int) -> Iterator[list[Written]]:
    """Pass the windows on, with a count that makes way for any messages about them."""
    from tqdm import tqdm  # slow to import

    with tqdm(initial=done, unit=" sentences") as progress:
        for lines in parsed:
            progress.update(len(lines))
            with progress.external_write_mode(sys.stderr):
                yield lines
