"""Parse files into a table of phrases or clauses.

Each sentence's rows first go, with its record, to a hidden file that a killed run can continue.
"""

import json
import logging
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from sapar_allen.errors import InputError
from sapar_allen.failures import Failures
from sapar_allen.files.lines import read_lines, refuse_reading_our_output
from sapar_allen.files.outputs import guarded_output, is_stream
from sapar_allen.files.tables import Row, check_table_output, write_table
from sapar_allen.inputs.saved import saved_tree
from sapar_allen.inputs.sources import Sources
from sapar_allen.jobs.job import ROWS, Job
from sapar_allen.jobs.run import parse_files
from sapar_allen.parsing.result import Result
from sapar_allen.parsing.rows import COLUMNS, rows_of
from sapar_allen.process import option_name
from sapar_allen.trees.heads import load_head_rules

logger = logging.getLogger(__name__)


def parse_to_table(
    job: Job,
    sources: Sources,
    output: Path | None,
    *,
    resume: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Failures:
    """Parse into a table, and return what was lost. The arguments are those of `parse_files`."""
    check_table_output(output)
    reads = [*sources.files, *job.engine.files()]
    with ExitStack() as stack:
        if output is None:
            refuse_reading_our_output(reads)
        else:
            sources.check_apart(output)
            stack.enter_context(guarded_output(output, reads))
        if output is None or is_stream(output):
            waiting = Path(stack.enter_context(tempfile.TemporaryDirectory()), "records.jsonl")
        else:
            waiting = output.with_name(f".{output.name}.jsonl")
        tally = parse_files(
            job, sources, waiting, resume=resume, workers=workers, scheduler=scheduler
        )
        if not tally.parsed and output and output.is_file() and output.stat().st_size:
            waiting.unlink()
            raise InputError(f"no sentence was parsed, so {output} stays as it was")
        try:
            write_table(_rows(waiting, job, tally), COLUMNS[job.output_format], output)
        except BaseException:
            if output is not None and not is_stream(output):
                logger.error(
                    "%s was not written, but its parses are kept. To write it from them, repeat "
                    "the command with %s",
                    output,
                    option_name("resume"),
                )
            raise
        waiting.unlink()
    return tally


def _rows(waiting: Path, job: Job, failures: Failures) -> Iterator[Row]:
    """Yield the rows of the hidden file. Report a parsed sentence that has none, as in Chinese."""
    sentences_so_far = Counter[str | None]()  # by file
    for line in read_lines(waiting):
        record = json.loads(line)
        sentences_so_far[record.get("file")] += 1
        if ROWS in record:
            rows = record[ROWS]
        else:  # the run was begun by release 0.3.0, which kept the records alone
            rules = load_head_rules(job.engine.head_rules) if job.engine.head_rules else None
            rows = rows_of(Result.of_saved(saved_tree(record), rules), job.output_format)
        for row in rows:
            if "row" not in record:  # where it has no number, each line of the input is a sentence
                row.setdefault("sentence_number", sentences_so_far[record.get("file")])
            if row["error"] and "error" not in record:
                failures.add(row["error"])
            yield row
