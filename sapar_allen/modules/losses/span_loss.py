"""The chart parser's choice of loss."""

from allennlp.common import Registrable
from torch import Tensor

from sapar_allen.modules.losses import functions as losses
from sapar_allen.modules.losses.charts import LabelledSpans, ScoreFunction


class SpanLoss(Registrable):
    """A loss on trees, which a config chooses by its registered name."""

    default_implementation = "hinge"

    def __call__(
        self, score: ScoreFunction, lengths: Tensor, gold: LabelledSpans, chunk: int
    ) -> Tensor:
        """Return each sentence's loss. `chunk` is how many spans to score at a time."""
        raise NotImplementedError


@SpanLoss.register("hinge")
class HingeLoss(SpanLoss):
    """The paper's loss: the gold tree must beat each rival by 1 for each wrong span."""

    __call__ = staticmethod(losses.hinge_loss)


@SpanLoss.register("tree_crf")
class TreeCrfLoss(SpanLoss):
    """The negative log probability of the gold tree, which makes scores log probabilities.

    Each rival gains `margin` for each phrase that it adds or misses.
    """

    def __init__(self, margin: float = 0.0) -> None:
        self._margin = margin

    def __call__(
        self, score: ScoreFunction, lengths: Tensor, gold: LabelledSpans, chunk: int
    ) -> Tensor:
        """Return each sentence's loss, with this margin."""
        return losses.crf_loss(score, lengths, gold, chunk, self._margin)


@SpanLoss.register("span_cross_entropy")
class SpanCrossEntropyLoss(SpanLoss):
    """Classifies each span on its own, with no regard to the tree."""

    __call__ = staticmethod(losses.per_span_loss)
