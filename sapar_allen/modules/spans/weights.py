"""The attention weights of some spans, laid open."""

from typing import NamedTuple

import torch
from torch import Tensor


class AttentionWeights(NamedTuple):
    """The weights of Eq. 5 that some spans give a batch's n-grams."""

    matches: Tensor  # (batch, matches, 3): each n-gram's id, start and end
    categories: Tensor  # (batch, matches, kinds), one-hot. Each kind has a softmax of its own
    weights: Tensor  # (batch, spans, matches). It is 0 for a match that does not count for the span

    def entropy(self) -> tuple[float, int]:
        """Return the sum of the softmaxes' entropies, and how many they are.

        Each is a share of its maximum, so that uniform weights give 1. A softmax over one n-gram
        has no choice, and is left out.
        """
        with torch.autocast(self.weights.device.type, enabled=False):
            kinds = self.categories.float()
            # Shape, each: (batch, spans, kinds)
            sizes = (self.weights > 0).float() @ kinds
            entropies = torch.special.entr(self.weights.float()) @ kinds
        has_choice = sizes > 1
        shares = entropies[has_choice] / sizes[has_choice].log()
        return float(shares.sum()), int(has_choice.sum())
