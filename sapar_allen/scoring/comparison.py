"""Compare parsers on the same sentences: overall, by length, and by the paired bootstrap."""

import re
import statistics
from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import combinations, compress

import numpy

from sapar_allen.errors import InputError
from sapar_allen.scoring.report import Report
from sapar_allen.scoring.table import Table
from sapar_allen.scoring.totals import Totals

Systems = Mapping[str, Sequence[Totals]]  # each system's counts, sentence by sentence

LENGTH_STEP = 5
_FEWEST_SENTENCES = 10  # behind a point of the curve by length
_NUMBERED = re.compile(r"(.*?)[-_. ]?(\d+)")


def compare(
    reports: Mapping[str, Report],
    *,
    min_length: int,
    samples: int,
    seed: int,
    as_sweep: bool,
    runs: Mapping[str, Sequence[str]] | None = None,
) -> dict[str, Table]:
    """Return the tables of `sapar compare`. `runs` has the names of each system's reports."""
    lengths = next(iter(reports.values())).lengths
    if any(other.lengths != lengths for other in reports.values()):
        raise InputError("the files pair with different gold trees. Give each one tree a line")
    chosen = [length >= min_length for length in lengths]
    if not any(chosen):
        raise InputError(f"no sentence has {min_length} words")
    systems = {name: list(compress(report.sentences, chosen)) for name, report in reports.items()}
    tables = {"scores": scores(systems)}
    if runs:
        by_system = {name: [systems[totals] for totals in own] for name, own in runs.items()}
        summed = {name: _summed(own) for name, own in by_system.items()}
        tables["over_seeds"] = over_seeds(by_system, samples, seed)
        return tables | {"f1_by_length": by_length(summed, list(compress(lengths, chosen)))}
    if as_sweep:
        return tables | {"sweep": sweep(tables["scores"])}
    tables["f1_by_length"] = by_length(systems, list(compress(lengths, chosen)))
    if len(systems) > 1:
        tables["differences"] = differences(systems, samples, seed)
    return tables


def scores(systems: Systems) -> Table:
    table = []
    for name, sentences in systems.items():
        totals = _sum(sentences)
        found = {
            key: totals.scores()[key] for key in ("precision", "recall", "f1", "complete_match")
        }
        unscored = totals.sentences - totals.scored
        table.append({"system": name, **found, "scored": totals.scored, "unscored": unscored})
    return table


def by_length(systems: Systems, lengths: Sequence[int]) -> Table:
    """F1 on the sentences of at least each length, as in the paper's Figure 3."""
    table = []
    for least in range(0, max(lengths) + 1, LENGTH_STEP):
        chosen = [length >= least for length in lengths]
        for name, sentences in systems.items():
            if not least or sum(chosen) >= _FEWEST_SENTENCES:
                f1 = _sum(list(compress(sentences, chosen))).scores()["f1"]
                row = {"min_length": least, "sentences": sum(chosen)}
                table.append({"system": name, **row, "f1": f1})
    return table


def differences(systems: Systems, samples: int, seed: int) -> Table:
    """Give each pair's difference in F1, with its 95% percentile interval.

    The two are scored on the same resamples of the sentences that both have a score for.
    """
    table = []
    for first, second in combinations(systems, 2):
        both = zip(systems[first], systems[second], strict=True)
        pairs = [pair for pair in both if all(totals.scored for totals in pair)]
        if pairs:
            gain, low, high = _bootstrap(pairs, samples, seed)
            row = {"sentences": len(pairs), "f1_gain": gain, "low": low, "high": high}
            table.append({"system": second, "against": first, **row})
    return table


def over_seeds(runs: Mapping[str, Sequence[Sequence[Totals]]], samples: int, seed: int) -> Table:
    """Give each system's mean F1 over its runs, their standard deviation, and its gain.

    The gain is over the first system, with each sentence's counts summed over a system's runs. So
    its interval allows for the choice of sentences, and the deviation for the choice of seeds.
    """
    summed = {name: _summed(own) for name, own in runs.items()}
    table, first = [], next(iter(summed.values()))
    for name, own in runs.items():
        f1 = [_sum(run).scores()["f1"] for run in own]
        spread = statistics.stdev(f1) if len(f1) > 1 else 0.0
        row = {"system": name, "runs": len(f1), "f1": statistics.fmean(f1), "deviation": spread}
        gain, low, high = _bootstrap(list(zip(first, summed[name], strict=True)), samples, seed)
        table.append(row | {"f1_gain": gain, "low": low, "high": high})
    return table


def _bootstrap(pairs: Sequence[Sequence[Totals]], samples: int, seed: int) -> list[float]:
    # Shape: (sentences, 2 systems * 2 counts)
    counts = numpy.array(
        [
            [n for totals in pair for n in (2 * totals.matched, totals.gold + totals.predicted)]
            for pair in pairs
        ],
        float,
    )
    size, random = len(pairs), numpy.random.default_rng(seed)
    draws = (random.integers(size, size=size) for _ in range(samples))
    # The first row is of the sentences as they are.
    sums = numpy.array(
        [counts.sum(0), *(numpy.bincount(draw, minlength=size) @ counts for draw in draws)]
    )
    before, after = (100 * sums[:, 0::2] / numpy.maximum(sums[:, 1::2], 1)).T
    gain, *resampled = (after - before).tolist()
    return [gain, *numpy.percentile(resampled, [2.5, 97.5]).tolist()]


def sweep(overall: Table) -> Table:
    """Split names such as catsa-3 into a series and a setting. Other names have no setting."""
    table = []
    for row in overall:
        found = _NUMBERED.fullmatch(row["system"])
        series, setting = (found[1], int(found[2])) if found else (row["system"], "")
        table.append({"series": series, "setting": setting, "f1": row["f1"]})
    return sorted(table, key=lambda row: (row["series"], row["setting"] or 0))


def _summed(runs: Sequence[Sequence[Totals]]) -> list[Totals]:
    return list(map(_sum, zip(*runs, strict=True)))


def _sum(sentences: Sequence[Totals]) -> Totals:
    return reduce(Totals.plus, sentences, Totals())
