"""How every analysis gives its tables and pictures."""

import argparse
import json
import os
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from sapar_allen.analysis.tables import as_text, write_csv
from sapar_allen.files.outputs import guarded_output, written_whole
from sapar_allen.scoring.table import Table


def add_report_options(parser: argparse.ArgumentParser) -> None:
    """Add `--json`, and `-o` for a folder of tables and pictures."""
    parser.add_argument("--json", action="store_true", help="print the tables as JSON")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FOLDER",
        help="also write the tables there as CSV, and the pictures as PNG and SVG",
    )


def report(
    args: argparse.Namespace, tables: dict[str, Table], decimals: int = 2, reads: Sequence[str] = ()
) -> None:
    """Print some named tables and, with `-o`, write each as CSV too.

    `reads` has the command's inputs, which no table may overwrite.
    """
    texts = (f"{name}\n{as_text(table, decimals)}" for name, table in tables.items())
    print(json.dumps(tables, indent=2) if args.json else "\n\n".join(texts))
    if args.output:
        args.output.mkdir(parents=True, exist_ok=True)
        for name, table in tables.items():
            output = args.output / f"{name}.csv"
            with (
                guarded_output(output, filter(os.path.isfile, reads)),
                written_whole(output) as path,
            ):
                write_csv(table, path)


def short_names(paths: Sequence[str]) -> list[str]:
    """Name files by their stems, or else by their folders, or else by their numbers too."""
    stems = [re.sub(r"(?<=.)(\.[A-Za-z]+)+$", "", Path(path).name) for path in paths]
    folders = [Path(path).absolute().parent.name for path in paths]
    for names in (stems, folders):
        if "model" not in names and max(Counter(names).values()) == 1:
            return names
    return [f"{path} ({number})" for number, path in enumerate(paths, start=1)]
