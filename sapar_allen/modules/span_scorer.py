"""Label scores for spans: Eq. 8 and 9 of the paper."""

import inspect

import torch
from allennlp.modules.span_extractors import SpanExtractor
from torch import Tensor, nn
from torch.nn import functional

from sapar_allen.chart.labelled import SpanScores
from sapar_allen.modules.boundary_difference import Projection

_FLOATS_AT_ONCE = 2**20  # in a chunk's widest tensor: small enough to stay in a CPU's cache
_GPU_FACTOR = 32
_PAST_THE_EDGE = (0, 1, 1)  # added to an n-gram's id, start and end


class SpanScorer(nn.Module):
    """Takes any span extractor, and uses its fast form if it has one."""

    def __init__(self, extractor: SpanExtractor, hidden_dim: int, num_labels: int) -> None:
        super().__init__()
        self.extractor = extractor
        self.hidden = nn.Linear(extractor.get_output_dim(), hidden_dim)
        self.norm = nn.LayerNorm(hidden_dim)
        self.output = nn.Linear(hidden_dim, num_labels)
        # A subclass that changes `forward` alone must not be answered by its parent's fast form.
        owner = next(cls for cls in type(extractor).__mro__ if "forward" in vars(cls))
        self.fast = "projection" in vars(owner)

    def forward(self, states: Tensor, mask: Tensor, ngrams: Tensor) -> tuple[SpanScores, int]:
        """Return a function that scores spans of words, and how many to ask it for at a time.

        `states` and `mask` cover the words and the sentence's two edges; `ngrams` counts words.
        """
        ngrams = ngrams + ngrams.new_tensor(_PAST_THE_EDGE)
        if self.fast:
            project = self.extractor.projection(states, mask, ngrams, self.hidden)
            width = self.hidden.out_features
        else:
            project = self._general_projection(states, mask, ngrams)
            width = self.hidden.in_features
        # The empty label comes first, and a row of zeros fixes its score at 0. Further rows
        # make the count a multiple of 8, which a CPU multiplies up to twice as fast.
        labels = 1 + self.output.out_features
        weight = functional.pad(self.output.weight, (0, 0, 1, -labels % 8))
        bias = functional.pad(self.output.bias, (1, -labels % 8))

        def score(starts: Tensor, ends: Tensor) -> Tensor:
            # Shape: (batch, spans, hidden)
            hidden = project(starts + 1, ends + 1)
            scores = functional.linear(self.norm(hidden).relu_(), weight, bias)[..., :labels]
            return scores.to(weight.dtype)  # up from half precision

        floats = _FLOATS_AT_ONCE * (1 if states.device.type == "cpu" else _GPU_FACTOR)
        return score, floats // max(width, ngrams.size(1), len(bias))

    def attention(
        self, states: Tensor, mask: Tensor, ngrams: Tensor, starts: Tensor, ends: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Return rows of id, start and end, and the spans' weights, (batch, spans, matches)."""
        shift = ngrams.new_tensor(_PAST_THE_EDGE)
        matches, weights = self.extractor.attention(states, mask, ngrams + shift)
        return torch.stack(matches[:3], dim=-1) - shift, weights(starts + 1, ends + 1)

    def _general_projection(self, states: Tensor, mask: Tensor, ngrams: Tensor) -> Projection:
        takes_ngrams = "ngrams" in inspect.signature(self.extractor.forward).parameters
        extra = {"ngrams": ngrams} if takes_ngrams else {}
        lengths = mask.sum(1, keepdim=True)

        def project(starts: Tensor, ends: Tensor) -> Tensor:
            real = (starts < ends) & (ends < lengths)
            indices = torch.stack([starts, ends - 1], dim=-1) * real.unsqueeze(-1)
            vectors = self.extractor(states, indices, mask, real, **extra)
            return self.hidden(vectors)

        return project
