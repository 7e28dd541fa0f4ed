"""EVALB's counts, which add up across sentences and across workers."""

from typing import NamedTuple


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


class Totals(NamedTuple):
    """Error and skipped sentences enter no score, unless they are `missed`. Scores are percent."""

    sentences: int = 0
    errors: int = 0
    skipped: int = 0
    matched: int = 0
    gold: int = 0
    predicted: int = 0
    complete: int = 0
    crossing: int = 0
    no_crossing: int = 0
    two_or_less_crossing: int = 0
    words: int = 0
    correct_tags: int = 0
    missed: int = 0  # error and skipped sentences whose gold brackets count all the same

    def plus(self, other: "Totals") -> "Totals":
        return Totals(*map(int.__add__, self, other))

    @property
    def valid(self) -> int:
        return self.sentences - self.errors - self.skipped

    @property
    def scored(self) -> int:
        return self.valid + self.missed

    def scores(self) -> dict[str, float]:
        precision = _ratio(100.0 * self.matched, self.predicted)
        recall = _ratio(100.0 * self.matched, self.gold)
        return {
            "recall": recall,
            "precision": precision,
            "f1": _ratio(2 * precision * recall, precision + recall),
            "complete_match": _ratio(100.0 * self.complete, self.scored),
            "average_crossing": _ratio(self.crossing, self.valid),
            "no_crossing": _ratio(100.0 * self.no_crossing, self.valid),
            "two_or_less_crossing": _ratio(100.0 * self.two_or_less_crossing, self.valid),
            "tagging_accuracy": _ratio(100.0 * self.correct_tags, self.words),
        }
