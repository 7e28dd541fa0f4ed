"""Label scores for spans: Eq. 8 and 9 of the paper."""

import inspect

import torch
from allennlp.modules.span_extractors import SpanExtractor
from torch import Tensor, nn
from torch.nn import functional

from sapar_allen.modules.losses.charts import ScoreFunction
from sapar_allen.modules.spans.attention import SpanAttentionExtractor
from sapar_allen.modules.spans.boundary_difference import (
    BoundaryDifferenceExtractor,
    Projection,
    SpanTables,
)
from sapar_allen.modules.spans.boundary_product import BoundaryProduct
from sapar_allen.modules.spans.compiled_hidden import compiled_hidden
from sapar_allen.modules.spans.jit import CAN_COMPILE
from sapar_allen.modules.spans.weights import AttentionWeights

_FLOATS_AT_ONCE = 2**20  # in a chunk's widest tensor: small enough to stay in a CPU's cache
_GPU_FACTOR = 32
_WITH_FAST_FORMS = (BoundaryDifferenceExtractor, SpanAttentionExtractor)
_PAST_THE_EDGE = (0, 1, 1)  # added to an n-gram's id, start and end


class SpanScorer(nn.Module):
    """Takes any span extractor, and uses its fast form if it has one."""

    def __init__(
        self,
        extractor: SpanExtractor,
        hidden_dim: int,
        num_labels: int,
        product: BoundaryProduct | None = None,
    ) -> None:
        super().__init__()
        self.extractor = extractor
        self.hidden = nn.Linear(extractor.get_output_dim(), hidden_dim)
        self.norm = nn.LayerNorm(hidden_dim)
        self.output = nn.Linear(hidden_dim, num_labels)
        self.product = product
        # A subclass that changes one form alone must not be answered by its parent's faster ones.
        kind = type(extractor)
        self.fast = any(kind.forward is ours.forward for ours in _WITH_FAST_FORMS)
        self._has_tables = self.fast and any(
            kind.projection is ours.projection for ours in _WITH_FAST_FORMS
        )

    def forward(self, states: Tensor, mask: Tensor, ngrams: Tensor) -> tuple[ScoreFunction, int]:
        """Return a function that scores spans of words, and how many to ask it for at a time.

        `states` and `mask` cover the words and the sentence's two edges; `ngrams` counts words.
        """
        ngrams = ngrams + ngrams.new_tensor(_PAST_THE_EDGE)
        if tables := self._tables_to_compile(states, mask, ngrams):
            product = self.product.tables(states, mask) if self.product else ()
            hidden = compiled_hidden(tables, product, self.norm, mask)
        else:
            hidden = self._hidden(states, mask, ngrams)
        # The empty label comes first, and a row of zeros fixes its score at 0. Further rows
        # make the count a multiple of 8, which a CPU multiplies up to twice as fast.
        labels = 1 + self.output.out_features
        weight = functional.pad(self.output.weight, (0, 0, 1, -labels % 8))
        bias = functional.pad(self.output.bias, (1, -labels % 8))

        def score(starts: Tensor, ends: Tensor) -> Tensor:
            scores = functional.linear(hidden(starts + 1, ends + 1), weight, bias)[..., :labels]
            return scores.to(weight.dtype)  # up from half precision

        width = self.hidden.out_features if self.fast else self.hidden.in_features
        floats = _FLOATS_AT_ONCE * (1 if states.device.type == "cpu" else _GPU_FACTOR)
        return score, floats // max(width, ngrams.size(1), len(bias))

    def attention(
        self, states: Tensor, mask: Tensor, ngrams: Tensor, starts: Tensor, ends: Tensor
    ) -> AttentionWeights:
        """The spans, and the matches that come back, count words."""
        shift = ngrams.new_tensor(_PAST_THE_EDGE)
        found = self.extractor.attention(states, mask, ngrams + shift, starts + 1, ends + 1)
        return found._replace(matches=found.matches - shift)

    def _tables_to_compile(self, states: Tensor, mask: Tensor, ngrams: Tensor) -> SpanTables | None:
        """The compiled pass is for inference on a CPU, in fp32."""
        if self.training or torch.is_grad_enabled() or states.device.type != "cpu":
            return None
        if not (CAN_COMPILE and self.fast and self._has_tables):
            return None
        tables = self.extractor.tables(states, mask, ngrams, self.hidden)
        return tables if tables.boundaries.dtype == torch.float32 else None

    def _hidden(self, states: Tensor, mask: Tensor, ngrams: Tensor) -> Projection:
        if self.fast:
            project = self.extractor.projection(states, mask, ngrams, self.hidden)
        else:
            project = self._general_projection(states, mask, ngrams)
        product = self.product and self.product(states, mask)

        def hidden(starts: Tensor, ends: Tensor) -> Tensor:
            summed = project(starts, ends)
            return self.norm(product(starts, ends).add_(summed) if product else summed).relu_()

        return hidden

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
