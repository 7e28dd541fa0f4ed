"""Which n-grams a chart parser's phrases attend to, and whether that means anything."""

import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy
from numpy import ndarray

from sapar_allen.decoding.parse import Ngram

# Of the most that the entropy can be. Attention that never learned has 0.999 or more.
UNIFORM_ENTROPY = 0.995
UNIFORM_ADVICE = (
    "this model's span attention is uniform, so its n-gram weights mean nothing. "
    "To train one that attends, leave `scale_logits` and `uniform_weights` at their defaults"
)
_FEWEST_CHOICES = 2  # one softmax alone can be level by chance


class Attention(NamedTuple):
    """How much each of one sentence's phrases attends to each n-gram that was found in it."""

    matches: Sequence[tuple[str, int, int]]  # each n-gram, with its start and end
    categories: ndarray  # (matches, kinds), one-hot. Each kind has a softmax of its own
    weights: ndarray  # (phrases, matches). It is 0 for a match that does not count for the phrase

    def listed(self) -> list[list[Ngram]]:
        """Return each phrase's n-grams, the heaviest first."""
        return [
            [
                _ngram(self.matches[k], float(row[k]))
                for k in (-row).argsort(kind="stable")
                if row[k]
            ]
            for row in self.weights
        ]

    def entropies(self) -> ndarray:
        """Return the entropy of each softmax over several n-grams, as a share of its maximum."""
        sizes = (self.weights > 0) @ self.categories
        sums = -(self.weights * numpy.log(self.weights.clip(min=1e-30))) @ self.categories
        return sums[sizes > 1] / numpy.log(sizes[sizes > 1])


def warn_if_uniform(batch: Sequence[Attention]) -> None:
    """Warn if a batch's attention is so even that its weights explain nothing."""
    entropies = [entropy for attention in batch for entropy in attention.entropies()]
    if len(entropies) >= _FEWEST_CHOICES and numpy.mean(entropies) > UNIFORM_ENTROPY:
        warnings.warn(UNIFORM_ADVICE, stacklevel=1)


def _ngram(match: tuple[str, int, int], weight: float) -> Ngram:
    ngram, start, end = match
    return {"ngram": ngram, "start": start, "end": end, "weight": weight}
