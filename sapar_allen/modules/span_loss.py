"""The chart parser's choice of loss."""

from allennlp.common import Registrable
from torch import Tensor

from sapar_allen.chart import losses
from sapar_allen.chart.labelled import LabelledSpans, SpanScores


class SpanLoss(Registrable):
    """Gives each sentence's loss. `chunk` is how many spans to score at a time."""

    default_implementation = "hinge"

    def __call__(
        self, score: SpanScores, lengths: Tensor, gold: LabelledSpans, chunk: int
    ) -> Tensor:
        raise NotImplementedError


@SpanLoss.register("hinge")
class HingeLoss(SpanLoss):
    __call__ = staticmethod(losses.hinge_loss)


@SpanLoss.register("tree_crf")
class TreeCrfLoss(SpanLoss):
    __call__ = staticmethod(losses.crf_loss)


@SpanLoss.register("span_cross_entropy")
class SpanCrossEntropyLoss(SpanLoss):
    __call__ = staticmethod(losses.span_loss)
