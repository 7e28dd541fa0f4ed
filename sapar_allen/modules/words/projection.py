"""An encoder that only changes the width, as in benepar's models without factored layers."""

from allennlp.modules import Seq2SeqEncoder
from torch import Tensor, nn


@Seq2SeqEncoder.register("projection")
class Projection(Seq2SeqEncoder):
    """Multiplies each word's vector by one matrix, with no bias."""

    def __init__(self, input_dim: int, hidden_dim: int) -> None:
        super().__init__()
        self.content = nn.Linear(input_dim, hidden_dim, bias=False)

    def get_input_dim(self) -> int:
        """Return the width of the vectors that it takes."""
        return self.content.in_features

    def get_output_dim(self) -> int:
        """Return `hidden_dim`."""
        return self.content.out_features

    def is_bidirectional(self) -> bool:
        """Say no: it reads in no direction."""
        return False

    def forward(self, inputs: Tensor, mask: Tensor | None = None) -> Tensor:
        """Project each vector alone, so that the mask does not matter."""
        return self.content(inputs)
