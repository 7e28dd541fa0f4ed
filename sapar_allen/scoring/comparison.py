"""Compare parsers on the same sentences: overall, by length, and by the paired bootstrap."""

import statistics
from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import combinations, compress

import numpy

from sapar_allen.errors import InputError
from sapar_allen.patterns import lazy_re
from sapar_allen.scoring.report import Report
from sapar_allen.scoring.table import Table
from sapar_allen.scoring.totals import Totals

Systems = Mapping[str, Sequence[Totals]]  # each system's counts, sentence by sentence

LENGTH_STEP = 5
_FEWEST_SENTENCES = 10  # behind a point of the curve by length
_NUMBERED = lazy_re(r"(.*?)[-_. ]?(\d+)")


def compare(
    reports: Mapping[str, Report],
    *,
    min_length: int,
    samples: int,
    seed: int,
    as_sweep: bool,
    runs: Mapping[str, Sequence[str]] | None = None,
) -> dict[str, Table]:
    """Return the tables of `sapar compare`, by name.

    Args:
        reports: The report on each file of predictions, by name. All are on the same gold trees.
        min_length: Leaves out the sentences with fewer words than this.
        samples: How many resamples the bootstrap draws.
        seed: Seeds those draws.
        as_sweep: Reads the names as a series and a setting, as `sweep` does.
        runs: For systems that were trained with several seeds, the names of each one's reports.
    """
    lengths = next(iter(reports.values())).lengths
    if any(other.lengths != lengths for other in reports.values()):
        raise InputError("the files pair with different gold trees. Give each one tree a line")
    chosen = [length >= min_length for length in lengths]
    if not any(chosen):
        raise InputError(f"no sentence has {min_length} words")
    systems = {name: list(compress(report.sentences, chosen)) for name, report in reports.items()}
    chosen_lengths = list(compress(lengths, chosen))
    tables = {"scores": scores(systems)}
    if runs:
        by_system = {name: [systems[run] for run in own] for name, own in runs.items()}
        summed = {name: _summed(own) for name, own in by_system.items()}
        tables["over_seeds"] = over_seeds(by_system, samples, seed)
        return tables | {"f1_by_length": by_length(summed, chosen_lengths)}
    if as_sweep:
        return tables | {"sweep": sweep(tables["scores"])}
    tables["f1_by_length"] = by_length(systems, chosen_lengths)
    if len(systems) > 1:
        tables["differences"] = differences(systems, samples, seed)
    return tables


def scores(systems: Systems) -> Table:
    """Return a row for each system, with its overall scores and how many sentences they cover."""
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
    """Return each system's F1 on the sentences of at least each length (the paper's Figure 3)."""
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
    first = next(iter(summed.values()))
    table = []
    for name, own in runs.items():
        f1 = [_sum(run).scores()["f1"] for run in own]
        spread = statistics.stdev(f1) if len(f1) > 1 else 0.0
        row = {"system": name, "runs": len(f1), "f1": statistics.fmean(f1), "deviation": spread}
        gain, low, high = _bootstrap(list(zip(first, summed[name], strict=True)), samples, seed)
        table.append(row | {"f1_gain": gain, "low": low, "high": high})
    return table


def _bootstrap(pairs: Sequence[Sequence[Totals]], samples: int, seed: int) -> list[float]:
    """Return the second system's gain in F1 over the first, and the ends of its 95% interval.

    `pairs` has the two systems' counts for each sentence.
    """
    # Shape: (sentences, 2 systems * 2 counts)
    counts = numpy.array([_f1_fraction(one) + _f1_fraction(other) for one, other in pairs], float)
    size = len(pairs)
    random = numpy.random.default_rng(seed)
    draws = (random.integers(size, size=size) for _ in range(samples))
    # The first row is of the sentences as they are.
    sums = numpy.array(
        [counts.sum(0), *(numpy.bincount(draw, minlength=size) @ counts for draw in draws)]
    )
    before, after = (100 * sums[:, 0::2] / numpy.maximum(sums[:, 1::2], 1)).T
    gain, *resampled = (after - before).tolist()
    return [gain, *numpy.percentile(resampled, [2.5, 97.5]).tolist()]


def _f1_fraction(totals: Totals) -> list[int]:
    """Return the numerator and the denominator of F1, which both add up over sentences."""
    return [2 * totals.matched, totals.gold + totals.predicted]


def sweep(overall: Table) -> Table:
    """Split names such as catsa-3 into a series and a setting. Other names have no setting."""
    table = []
    for row in overall:
        if found := _NUMBERED.fullmatch(row["system"]):
            table.append({"series": found[1], "setting": int(found[2]), "f1": row["f1"]})
        else:
            table.append({"series": row["system"], "setting": "", "f1": row["f1"]})
    return sorted(table, key=lambda row: (row["series"], row["setting"] or 0))


def _summed(runs: Sequence[Sequence[Totals]]) -> list[Totals]:
    """Return each sentence's counts, added up over a system's runs."""
    return list(map(_sum, zip(*runs, strict=True)))


def _sum(sentences: Sequence[Totals]) -> Totals:
    return reduce(Totals.plus, sentences, Totals())
