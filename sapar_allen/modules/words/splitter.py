"""Where words begin, for a script with no spaces."""

import torch
from torch import Tensor, nn
from torch.nn import functional

_HIDDEN_DIM = 128


class WordSplitter(nn.Module):
    """Decides if a word ends at each gap between two word pieces, from their states."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.sides = nn.Linear(width, 2 * _HIDDEN_DIM)
        self.norm = nn.LayerNorm(_HIDDEN_DIM)
        self.output = nn.Linear(_HIDDEN_DIM, 1)

    def forward(self, states: Tensor) -> Tensor:
        """Return each gap's score, (batch, pieces - 1), which is above 0 if a word ends there."""
        before, after = self.sides(states).split(_HIDDEN_DIM, dim=-1)
        return self.output(self.norm(before[:, :-1] + after[:, 1:]).relu())[..., 0]

    def loss(self, states: Tensor, lasts: Tensor, sizes: Tensor) -> Tensor:
        """Return the binary cross-entropy of the gaps among each sentence's own pieces.

        It is a mean over sentences, as the trees' loss is. `lasts` has each word's last piece, and
        `sizes` is as for `PieceEncoder.forward`.
        """
        steps = torch.arange(states.size(1) - 1, device=states.device)
        is_inside = (steps >= sizes[:, :1]) & (steps < sizes[:, :2].sum(1, keepdim=True) - 1)
        ends_word = (steps == lasts.unsqueeze(-1)).any(1)
        losses = functional.binary_cross_entropy_with_logits(
            self(states).float(), ends_word.float(), reduction="none"
        )
        return (losses * is_inside).sum() / len(states)
