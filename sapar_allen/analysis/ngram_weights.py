"""What span attention attends to over a corpus: the paper's Figure 5 and Table 5."""

from collections import Counter, defaultdict

from sapar_allen.parsing.result import Constituent
from sapar_allen.scoring.table import Table


class NgramWeights:
    """An n-gram's mean weight is over the predicted phrases that contain it. δ is not applied."""

    def __init__(self) -> None:
        self._weights: dict[str, float] = defaultdict(float)
        self._phrases: Counter[str] = Counter()
        self._sentences: Counter[str] = Counter()

    def add(self, constituents: list[Constituent]) -> None:
        by_span = {
            (phrase.start, phrase.end): phrase.ngrams or [] for phrase in constituents
        }  # a chain counts once
        items = [item for ngrams in by_span.values() for item in ngrams]
        for item in items:
            self._weights[item["ngram"]] += item["weight"]
            self._phrases[item["ngram"]] += 1
        self._sentences.update({item["ngram"] for item in items})

    def by_length(self) -> Table:
        return [
            {
                "length": length,
                "ngrams": len(ngrams),
                "mean_weight": sum(map(self._mean, ngrams)) / len(ngrams),
            }
            for length, ngrams in self._groups()
        ]

    def top(self, count: int, min_sentences: int) -> Table:
        return [
            {
                "length": length,
                "ngram": ngram,
                "sentences": self._sentences[ngram],
                "mean_weight": self._mean(ngram),
            }
            for length, ngrams in self._groups()
            for ngram in [ngram for ngram in ngrams if self._sentences[ngram] >= min_sentences][
                :count
            ]
        ]

    def _mean(self, ngram: str) -> float:
        return self._weights[ngram] / self._phrases[ngram]

    def _groups(self) -> list[tuple[int, list[str]]]:
        """Return the n-grams of each length, the heaviest first, and then the commonest."""
        groups = defaultdict(list)
        for ngram in sorted(
            self._weights, key=lambda ngram: (-self._mean(ngram), -self._sentences[ngram], ngram)
        ):
            groups[ngram.count(" ") + 1].append(ngram)
        return sorted(groups.items())
