"""Compare parsers on the same sentences: overall, by length, and by the paired bootstrap."""

import re
from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import combinations, compress

import numpy

from sapar_allen.analysis.tables import Table
from sapar_allen.trees.totals import Totals

Systems = Mapping[str, Sequence[Totals]]  # each system's counts, sentence by sentence

LENGTH_STEP = 5
_FEWEST_SENTENCES = 10  # behind a point of the curve by length
_NUMBERED = re.compile(r"(.*?)[-_ ]?(\d+)")


def scores(systems: Systems) -> Table:
    table = []
    for name, sentences in systems.items():
        totals = _sum(sentences)
        found = {x: totals.scores()[x] for x in ("precision", "recall", "f1", "complete_match")}
        unscored = totals.sentences - totals.valid
        table.append({"system": name, **found, "scored": totals.valid, "unscored": unscored})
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

    Every system is scored on the same resampled sentences.
    """
    # Shape: (systems, sentences, 2)
    counts = numpy.array(
        [[(2 * x.matched, x.gold + x.predicted) for x in rows] for rows in systems.values()], float
    )
    size, random = counts.shape[1], numpy.random.default_rng(seed)

    def f1(times_drawn: numpy.ndarray) -> numpy.ndarray:
        matched, brackets = (times_drawn @ counts).T
        return 100 * matched / numpy.maximum(brackets, 1)

    observed = f1(numpy.ones(size))
    draws = (
        numpy.bincount(random.integers(size, size=size), minlength=size) for _ in range(samples)
    )
    # Shape: (systems, samples)
    resampled = numpy.array([f1(draw) for draw in draws]).T
    table = []
    for (a, first), (b, second) in combinations(enumerate(systems), 2):
        low, high = numpy.percentile(resampled[b] - resampled[a], [2.5, 97.5]).tolist()
        gain = float(observed[b] - observed[a])
        table.append(
            {"system": second, "against": first, "f1_gain": gain, "low": low, "high": high}
        )
    return table


def sweep(overall: Table) -> Table:
    """Split names such as catsa-3 into a series and a setting. Other names have no setting."""
    table = []
    for row in overall:
        found = _NUMBERED.fullmatch(row["system"])
        series, setting = (found[1], int(found[2])) if found else (row["system"], "")
        table.append({"series": series, "setting": setting, "f1": row["f1"]})
    return sorted(table, key=lambda row: (row["series"], row["setting"] or 0))


def _sum(sentences: Sequence[Totals]) -> Totals:
    return reduce(Totals.plus, sentences, Totals())
