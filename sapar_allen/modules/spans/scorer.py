"""Label scores for spans: Eq. 8 and 9 of the paper, which are in `SpanScorer.scores`."""

import inspect
from functools import partial

import torch
from allennlp.modules.span_extractors import SpanExtractor
from torch import Tensor, nn
from torch.nn import functional

from sapar_allen.modules.losses.charts import ScoreFunction
from sapar_allen.modules.span_attention import SpanAttentionExtractor
from sapar_allen.modules.spans.boundary_difference import (
    BoundaryDifferenceExtractor,
    Tables,
    fenceposts_of,
)
from sapar_allen.modules.spans.boundary_product import BoundaryProduct
from sapar_allen.modules.spans.weights import AttentionWeights

_FLOATS_AT_ONCE = 2**20  # in a chunk's widest tensor: small enough to stay in a CPU's cache
_GPU_FACTOR = 32  # a GPU takes chunks this many times as large
_WITH_FAST_FORMS = (BoundaryDifferenceExtractor, SpanAttentionExtractor)
_PAST_THE_EDGE = (0, 1, 1)  # added to an n-gram's id, start and end


class SpanScorer(nn.Module):
    """Scores each label on each span, by two layers over the span's vector (Eq. 8 and 9).

    It takes any span extractor, and uses its fast form if it has one. `tables` does the work that
    is linear in a sentence's length, and `scores` the rest, for some of its spans. A model that is
    exported to ONNX has a graph for each of the two.

    Args:
        extractor: Gives each span its vector.
        hidden_dim: The width of o in Eq. 8.
        num_labels: How many labels there are, not counting the empty one of a span that is no
            phrase.
        product: A further term for the hidden layer, which the paper does not have.
    """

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
        # A subclass that changes `forward` must not be answered by its parent's fast form.
        self.fast = any(type(extractor).forward is ours.forward for ours in _WITH_FAST_FORMS)
        self._takes_ngrams = _takes_ngrams(extractor)

    def forward(self, states: Tensor, mask: Tensor, ngrams: Tensor) -> tuple[ScoreFunction, int]:
        """Return a function that scores spans of words, and how many to ask it for at a time.

        `states` and `mask` cover the words and the sentence's two edges; `ngrams` counts words.
        """
        width = self.hidden.out_features if self.fast else self.hidden.in_features
        floats = _FLOATS_AT_ONCE
        if states.device.type != "cpu":
            floats *= _GPU_FACTOR
        chunk = floats // max(width, ngrams.size(1), self.output.out_features)
        return partial(self.scores, self.tables(states, mask, ngrams)), chunk

    def tables(self, states: Tensor, mask: Tensor, ngrams: Tensor) -> Tables:
        """Return all that `scores` needs of a batch, whichever spans it is asked for."""
        fenceposts = fenceposts_of(states, mask)
        ngrams = ngrams + ngrams.new_tensor(_PAST_THE_EDGE)
        if self.fast:
            tables = self.extractor.tables(fenceposts, ngrams, self.hidden)
        else:
            tables = {"states": states, "mask": mask, "ngrams": ngrams}
        if self.product:
            return tables | self.product.tables(fenceposts)
        return tables

    def scores(self, tables: Tables, starts: Tensor, ends: Tensor) -> Tensor:
        """Return each label's score on each span, with the shape (batch, spans, labels).

        The span's vector is r ⊕ a, or whatever else the extractor gives.

            Eq. 8   o = ReLU(LayerNorm(W₁ · vector + b₁))
            Eq. 9   scores = W₂ · o + b₂
        """
        starts, ends = starts + 1, ends + 1  # past the sentence's first edge
        # W₁ · vector + b₁. Shape: (batch, spans, hidden)
        if self.fast:
            hidden = self.extractor.project(tables, starts, ends)
        else:
            hidden = self._literal_projection(tables, starts, ends)
        if self.product:
            hidden = self.product(tables, starts, ends).add_(hidden)
        hidden = self.norm(hidden).relu_()  # o of Eq. 8
        return self._label_scores(hidden)  # Eq. 9

    def _label_scores(self, hidden: Tensor) -> Tensor:
        """Apply `output`, the W₂ and b₂ of Eq. 9, and put the empty label's score of 0 first."""
        labels = 1 + self.output.out_features
        # Spare rows make the count a multiple of 8, which torch multiplies up to twice as fast.
        spare = 0 if torch.jit.is_tracing() else -labels % 8
        weight = functional.pad(self.output.weight, (0, 0, 1, spare))
        bias = functional.pad(self.output.bias, (1, spare))
        scores = functional.linear(hidden, weight, bias)
        if spare:
            scores = scores[..., :labels]
        return scores.to(weight.dtype)  # up from half precision

    def attention(
        self, states: Tensor, mask: Tensor, ngrams: Tensor, starts: Tensor, ends: Tensor
    ) -> AttentionWeights:
        """Return the weights of Eq. 5 that some spans give the n-grams.

        The spans, and the matches that come back, count words.
        """
        fenceposts = fenceposts_of(states, mask)
        shift = ngrams.new_tensor(_PAST_THE_EDGE)
        found = self.extractor.attention(fenceposts, ngrams + shift, starts + 1, ends + 1)
        return found._replace(matches=found.matches - shift)

    def _literal_projection(self, tables: Tables, starts: Tensor, ends: Tensor) -> Tensor:
        """Return W₁ · vector + b₁ by building each span's vector, as any extractor can."""
        extra = {"ngrams": tables["ngrams"]} if self._takes_ngrams else {}
        real = (starts < ends) & (ends < tables["mask"].sum(1, keepdim=True))
        indices = torch.stack([starts, ends - 1], dim=-1) * real.unsqueeze(-1)
        return self.hidden(self.extractor(tables["states"], indices, tables["mask"], real, **extra))


def _takes_ngrams(extractor: SpanExtractor) -> bool:
    """Say if `forward` is to be given `ngrams`.

    It is if it names them. A subclass of span attention also gets them among its `**kwargs`, while
    any other class might hand those on to one that has no use for them.
    """
    parameters = inspect.signature(extractor.forward).parameters
    takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values())
    return "ngrams" in parameters or (takes_any and isinstance(extractor, SpanAttentionExtractor))
