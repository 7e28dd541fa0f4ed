"""EVALB's counts, which add up across sentences and across workers."""

from typing import NamedTuple


def _ratio(part: float, whole: float) -> float:
    """Divide, and give 0 if there is nothing to divide by."""
    return part / whole if whole else 0.0


class Totals(NamedTuple):
    """The counts behind EVALB's scores, for one sentence or for many.

    Error and skipped sentences enter no score, unless they are `missed`.

    Attributes:
        sentences: All sentences, of whatever outcome.
        errors: Those whose trees could not be compared, as when their words differ.
        skipped: Those with no predicted word to score, as when there is no parse.
        matched: The brackets that both sides have.
        gold: The gold brackets.
        predicted: The predicted brackets.
        complete: The sentences whose brackets all match.
        crossing: The predicted brackets that cross a gold one.
        no_crossing: The sentences with no such bracket.
        two_or_less_crossing: The sentences with at most two.
        words: The words that are scored.
        correct_tags: Those of them that have the right tag.
        missed: The error and skipped sentences whose gold brackets count all the same.
    """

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
    missed: int = 0

    def plus(self, other: "Totals") -> "Totals":
        """Return the sum, count by count. `+` would join the two tuples."""
        return Totals(*map(int.__add__, self, other))

    @property
    def valid(self) -> int:
        """The number of sentences whose two trees were compared."""
        return self.sentences - self.errors - self.skipped

    @property
    def scored(self) -> int:
        """The number of sentences behind recall: the valid ones and the missed ones."""
        return self.valid + self.missed

    def scores(self) -> dict[str, float]:
        """Return EVALB's scores by name. All but `average_crossing` are in percent."""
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
