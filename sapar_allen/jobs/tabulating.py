"""Parse files into a table of phrases or clauses.

The sentences' records are written first, to a hidden file that a killed run can continue.
"""

import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from sapar_allen.errors import InputError
from sapar_allen.failures import Failures
from sapar_allen.files.lines import read_lines
from sapar_allen.files.outputs import guarded_output, is_stream, refuse_stream_onto
from sapar_allen.files.tables import check_table_output, write_table
from sapar_allen.jobs.job import Job
from sapar_allen.jobs.run import parse_files
from sapar_allen.inputs.sources import Sources
from sapar_allen.inputs.readers import json_record
from sapar_allen.parsing.rows import COLUMNS, Row, rows_of
from sapar_allen.inputs.saved import saved_result
from sapar_allen.trees.heads import load_head_rules


def parse_to_table(job: Job, sources: Sources, output: Path | None, **options: Any) -> Failures:
    """It takes the options of `parse_files`."""
    check_table_output(output)
    reads = [*sources.files, *job.engine.files()]
    with ExitStack() as stack:
        if output is None:
            refuse_stream_onto(reads)
        else:
            sources.check_apart(output)
            stack.enter_context(guarded_output(output, reads))
        if output is None or is_stream(output):
            records = Path(stack.enter_context(tempfile.TemporaryDirectory()), "records.jsonl")
        else:
            records = output.with_name(f".{output.name}.jsonl")
        tally = parse_files(job, sources, records, **options)
        stack.callback(records.unlink)
        if not tally.parsed and output and output.is_file() and output.stat().st_size:
            raise InputError(f"no sentence was parsed, so {output} stays as it was")
        write_table(_rows(records, job, tally), COLUMNS[job.output_format], output)
    return tally


def _rows(records: Path, job: Job, failures: Failures) -> Iterator[Row]:
    rules = load_head_rules(job.engine.head_rules) if job.engine.head_rules else None
    lines_of = Counter[str]()
    for number, line in enumerate(read_lines(records), start=1):
        record = json_record(line, f"sentence {number}")
        lines_of[file := record.keys.get("file")] += 1
        if "row" not in record.keys:  # without a number, each line of the input was one sentence
            record.keys.setdefault("sentence_number", lines_of[file])
        result = saved_result(record, rules)
        for row in rows_of(result, job.output_format):
            if row["error"] and "error" not in record.keys:
                failures.add(row["error"])
            yield row
