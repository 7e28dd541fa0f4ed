"""An encoder that only changes the width, as in benepar's models without factored layers."""

from allennlp.modules import Seq2SeqEncoder
from torch import Tensor, nn


@Seq2SeqEncoder.register("projection")
class Projection(Seq2SeqEncoder):
    def __init__(self, input_dim: int, hidden_dim: int) -> None:
        super().__init__()
        self.content = nn.Linear(input_dim, hidden_dim, bias=False)

    def get_input_dim(self) -> int:
        return self.content.in_features

    def get_output_dim(self) -> int:
        return self.content.out_features

    def is_bidirectional(self) -> bool:
        return False

    def forward(self, inputs: Tensor, mask: Tensor | None = None) -> Tensor:
        return self.content(inputs)
