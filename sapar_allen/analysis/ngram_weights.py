"""What span attention attends to over a corpus: the paper's Figure 5 and Table 5."""

from collections import Counter, defaultdict

from sapar_allen.parsing.result import Constituent
from sapar_allen.scoring.table import Table


class NgramWeights:
    """Gathers the attention that phrases give to each n-gram, over many sentences.

    An n-gram's mean weight is over the predicted phrases that contain it. δ, the weight that
    categorical attention gives to each length, is not applied.
    """

    def __init__(self) -> None:
        self._weights: dict[str, float] = defaultdict(float)
        self._phrases: Counter[str] = Counter()
        self._sentences: Counter[str] = Counter()

    def add(self, constituents: list[Constituent]) -> None:
        """Add the phrases of one sentence that was parsed with `explain`."""
        # A unary chain counts once.
        by_span = {(phrase.start, phrase.end): phrase.ngrams or [] for phrase in constituents}
        items = [item for ngrams in by_span.values() for item in ngrams]
        for item in items:
            self._weights[item["ngram"]] += item["weight"]
            self._phrases[item["ngram"]] += 1
        self._sentences.update({item["ngram"] for item in items})

    def by_length(self) -> Table:
        """Return a row for each length: how many n-grams have it, and the mean of their means."""
        return [
            {
                "length": length,
                "ngrams": len(ngrams),
                "mean_weight": sum(map(self._mean, ngrams)) / len(ngrams),
            }
            for length, ngrams in self._groups()
        ]

    def top(self, count: int, min_sentences: int) -> Table:
        """Return the `count` heaviest n-grams of each length that are in enough sentences."""
        table: Table = []
        for length, ngrams in self._groups():
            common = [ngram for ngram in ngrams if self._sentences[ngram] >= min_sentences]
            table += [
                {
                    "length": length,
                    "ngram": ngram,
                    "sentences": self._sentences[ngram],
                    "mean_weight": self._mean(ngram),
                }
                for ngram in common[:count]
            ]
        return table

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
