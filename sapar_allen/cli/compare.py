"""Compare parsers' trees: scores, F1 by sentence length, and bootstrap intervals.

Each file is scored as by `sapar score`, and named by its stem. A difference whose
interval leaves out 0 is unlikely to come from the choice of test sentences alone.
It can still come from the random seed: with --system, give several runs of each.

With --sweep, names that end in a number, such as sa-1 and sa-2, form curves, which
take the place of the lengths and the intervals.

examples:
  sapar compare gold.txt baseline.txt catsa.txt --rules nk -o report
  sapar compare gold.txt --system baseline none-?.txt --system catsa catsa-?.txt
  sapar compare gold.txt baseline.txt sa-?.txt catsa-?.txt --sweep -o report
"""

import argparse

from sapar_allen.cli.options.report import add_report_options, report, short_names
from sapar_allen.cli.options.scoring import add_scoring_options, chosen_scorer
from sapar_allen.cli.options.simple import positive
from sapar_allen.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the gold trees, the systems' trees, and the options of the comparison."""
    add = parser.add_argument
    add("gold", metavar="GOLD")
    add("predicted", metavar="PREDICTED", nargs="*")
    add(
        "--system",
        nargs="+",
        action="append",
        default=[],
        metavar=("NAME", "RUN"),
        help="a system and its runs' trees; can be repeated",
    )
    add("--min-length", type=positive, default=0, metavar="N", help="leave out shorter sentences")
    add("--samples", type=positive, default=10_000, metavar="N", help="default: %(default)s")
    add("--seed", type=int, default=1, metavar="N", help="default: %(default)s")
    add("--sweep", action="store_true", help="plot F1 against the number in each name")
    add_report_options(parser)
    add_scoring_options(parser)


def run(args: argparse.Namespace) -> None:
    """Score each file, print the tables, and with `-o` plot those that have a picture."""
    from sapar_allen.scoring import comparison

    scorer = chosen_scorer(args)
    paths = args.predicted or [path for _, *own in args.system for path in own]
    has_both_or_neither = bool(args.predicted) == bool(args.system)
    if has_both_or_neither or any(len(system) < 2 for system in args.system):
        raise InputError("give files of trees, or else --system NAME RUN... for each system")
    reports = dict(zip(short_names(paths), map(scorer.score, paths), strict=True))
    names = iter(reports)
    tables = comparison.compare(
        reports,
        min_length=args.min_length,
        samples=args.samples,
        seed=abs(args.seed),
        as_sweep=args.sweep,
        runs={system: [next(names) for _ in own] for system, *own in args.system},
    )
    report(args, tables, reads=[args.gold, *paths])
    if args.output:
        from sapar_allen.analysis import plots

        for name, table in tables.items():
            if table and name not in ("scores", "over_seeds"):
                getattr(plots, name)(table, args.output / name)
