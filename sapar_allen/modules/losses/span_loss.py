"""The chart parser's choice of loss."""

from allennlp.common import Registrable
from torch import Tensor

from sapar_allen.modules.losses import functions as losses
from sapar_allen.modules.losses.charts import LabelledSpans, ScoreFunction


class SpanLoss(Registrable):
    """Gives each sentence's loss. `chunk` is how many spans to score at a time."""

    default_implementation = "hinge"

    def __call__(
        self, score: ScoreFunction, lengths: Tensor, gold: LabelledSpans, chunk: int
    ) -> Tensor:
        raise NotImplementedError


@SpanLoss.register("hinge")
class HingeLoss(SpanLoss):
    __call__ = staticmethod(losses.hinge_loss)


@SpanLoss.register("tree_crf")
class TreeCrfLoss(SpanLoss):
    def __init__(self, margin: float = 0.0) -> None:
        self._margin = margin

    def __call__(
        self, score: ScoreFunction, lengths: Tensor, gold: LabelledSpans, chunk: int
    ) -> Tensor:
        return losses.crf_loss(score, lengths, gold, chunk, self._margin)


@SpanLoss.register("span_cross_entropy")
class SpanCrossEntropyLoss(SpanLoss):
    __call__ = staticmethod(losses.span_loss)
