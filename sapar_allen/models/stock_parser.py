"""allennlp-models' `constituency_parser`, behind this package's reader, metric and predictor."""

from collections.abc import Sequence
from typing import Any

import torch
from allennlp.common import Lazy
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.nn import InitializerApplicator
from allennlp.nn.util import get_text_field_mask, sequence_cross_entropy_with_logits
from allennlp_models.structured_prediction.models.constituency_parser import SpanInformation
from torch import Tensor

from sapar_allen.chart.scores import EMPTY
from sapar_allen.data.fields import Example
from sapar_allen.decoding.parse import Parse
from sapar_allen.decoding.phrases import in_order_of_opening, tree_of
from sapar_allen.decoding.request import Request
from sapar_allen.models.tree_model import Encoded, TreeModel
from sapar_allen.modules.losses.charts import LabelledSpans, label_chart

_SPANS_A_WORD = 4  # a tree has under 2


@Model.register("stock_parser")
class StockParser(TreeModel):
    """A baseline that wraps allennlp-models' own parser, which is given as `parser`.

    That classifies each span alone, and drops crossing ones greedily (Joshi et al. 2018). It builds
    every span's vector at once, so its memory is quadratic in length, times the width.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        parser: Lazy[Model],
        initializer: InitializerApplicator | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        vocab.add_tokens_to_namespace(
            [" ".join(chain) or "NO-LABEL" for chain in self.chains], "labels"
        )
        self.parser = parser.construct(vocab=vocab)
        if initializer is not None:
            initializer(self)

    def _encode(self, tokens: TextFieldTensors, ngrams: Tensor) -> Encoded:
        """Run the wrapped parser. The states are label probabilities, (batch, spans, labels)."""
        mask = get_text_field_mask(tokens)
        starts, ends, real = _spans(mask)
        # Its spans count the start edge, include their ends, and pad with -1.
        spans = torch.stack([starts + 1, ends], dim=-1).masked_fill(~real.unsqueeze(-1), -1)
        output = self.parser(tokens, spans, [{"tokens": ()}] * len(mask))
        return Encoded(self, output["class_probabilities"].float(), mask, ngrams)

    def _loss(self, encoded: Encoded, sentences: list[Example], spans: Tensor) -> Tensor:
        """Return the cross-entropy of each span's label, as the wrapped parser defines it."""
        for sentence in sentences:
            sentence.whole_gold()  # refuses a partial tree
        starts, ends, real = _spans(encoded.mask)
        gold = label_chart(LabelledSpans(*spans.unbind(-1)), encoded.mask.size(1) - 1)
        labels = gold[:, starts[0], ends[0]].contiguous()
        logits = encoded.states.clamp(min=torch.finfo(torch.float32).tiny).log()
        return sequence_cross_entropy_with_logits(logits, labels, real)

    def _parse(self, members: list[Encoded], requests: Sequence[Request]) -> list[Parse]:
        """Label each span by the members' mean probabilities, and drop those that cross."""
        starts, ends, real = _spans(members[0].mask)
        probabilities = torch.stack([member.states for member in members]).mean(0)
        best, labels = probabilities.max(-1)
        columns = (starts, ends, best, probabilities[..., EMPTY], labels)
        parses = []
        for row, chosen in enumerate(real & (labels != EMPTY)):
            # Its search for conflicts is quadratic, and an untrained model labels every span.
            most = min(int(chosen.sum()), _SPANS_A_WORD * len(requests[row].words))
            chosen = (best[row] * chosen).topk(most).indices.sort().values
            found = map(SpanInformation, *(column[row, chosen].tolist() for column in columns))
            kept = self.parser.resolve_overlap_conflicts_greedily(list(found))
            phrases = [(span.start, span.end, span.label_index) for span in kept]
            words, tags = requests[row].words, requests[row].tags or ()
            parses.append(Parse(tree_of(words, tags, in_order_of_opening(phrases), self.chains)))
        return parses


def _spans(mask: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Return all starts and ends, and which lie within their sentence. Each is (batch, spans)."""
    fences = mask.size(1) - 1
    pairs = torch.triu_indices(fences, fences, 1, device=mask.device)
    starts, ends = pairs.unsqueeze(1).expand(-1, len(mask), -1)
    return starts, ends, ends <= mask.sum(1, keepdim=True) - 2
