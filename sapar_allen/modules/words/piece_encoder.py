"""From an encoder of word pieces to one vector a word, for input of any length."""

import torch
from allennlp.modules import TokenEmbedder
from torch import Tensor

from sapar_allen.features.pieces import overlapping_windows
from sapar_allen.modules.words.splitter import WordSplitter

_PIECES_AT_ONCE = 4096  # bounds the memory that the windows of a long input take


class PieceEncoder(TokenEmbedder):
    """The base of embedders that encode word pieces, and give a word its last piece's vector.

    Args:
        width: That of a piece's vector.
        window: An input of more pieces than this is encoded in overlapping windows.
        both_ends: Make a word's vector twice as wide: its even features are its last piece's and
            its odd ones its first's. A fencepost then holds the whole of the two pieces that meet
            at it.
        splits_words: Also learn where words end. That loss is left in `splitting_loss`, for the
            model to take.
    """

    def __init__(
        self, width: int, window: int, both_ends: bool = False, splits_words: bool = False
    ) -> None:
        super().__init__()
        self._width = width
        self.window = window
        self.both_ends = both_ends
        self.splitter = WordSplitter(width) if splits_words else None
        self.splitting_loss: Tensor | None = None

    def get_output_dim(self) -> int:
        """Return the width of a word's vector."""
        return 2 * self._width if self.both_ends else self._width

    def forward(self, pieces: Tensor, positions: Tensor, mask: Tensor, sizes: Tensor) -> Tensor:
        """Return each token's vector, with the shape (batch, tokens, width).

        Args:
            pieces: The ids of each sentence's word pieces, (batch, pieces).
            positions: Where each token's last piece is among those, (batch, tokens).
            mask: Which tokens are no padding, (batch, tokens).
            sizes: How many pieces are the prefix, the words' own and the suffix, (batch, 3).
        """
        states = self.piece_states(pieces, sizes)
        if self.splitter is not None and self.training:
            self.splitting_loss = self.splitter.loss(states, positions, sizes)
        sentences = torch.arange(len(pieces), device=pieces.device).unsqueeze(1)
        # Shape: (batch, tokens, width)
        words = states[sentences, positions]
        if self.both_ends:
            firsts = states[sentences, _first_pieces(positions, sizes)]
            words = torch.stack([words, firsts], dim=-1).flatten(2)
        return words * mask.unsqueeze(-1)

    def piece_states(self, pieces: Tensor, sizes: Tensor) -> Tensor:
        """Return each piece's vector, (batch, pieces, width), in windows if need be."""
        if pieces.size(1) <= self.window:
            steps = torch.arange(pieces.size(1), device=pieces.device)
            return self._encode(pieces, steps < sizes.sum(1, keepdim=True))
        rows = [self._in_windows(*row) for row in zip(pieces, sizes.tolist(), strict=True)]
        return torch.nn.utils.rnn.pad_sequence(rows, batch_first=True)

    def _encode(self, pieces: Tensor, mask: Tensor) -> Tensor:
        """Return the states of a padded batch, with shape (batch, pieces, width)."""
        raise NotImplementedError

    def _in_windows(self, pieces: Tensor, sizes: list[int]) -> Tensor:
        """Return the states of one sentence's pieces, with shape (pieces, width)."""
        prefix, body, suffix = pieces[: sum(sizes)].split(sizes)
        windows = overlapping_windows(len(body), self.window - len(prefix) - len(suffix))
        rows = torch.stack([torch.cat([prefix, body[window.read], suffix]) for window in windows])
        groups = rows.split(max(1, _PIECES_AT_ONCE // rows.size(1)))
        # Shape: (windows, window, width)
        states = torch.cat([self._encode(group, torch.ones_like(group)) for group in groups])
        kept = [
            row[len(prefix) :][window.kept] for row, window in zip(states, windows, strict=True)
        ]
        prefix_states = states[0, : len(prefix)]
        suffix_states = states[-1, rows.size(1) - len(suffix) :]
        return torch.cat([prefix_states, *kept, suffix_states])


def _first_pieces(lasts: Tensor, sizes: Tensor) -> Tensor:
    """Return the position of each token's first piece, from those of the last pieces.

    A word starts where the one before it ended. A sentence's edge is a single piece.
    """
    prefix, body = sizes[:, :1], sizes[:, 1:2]
    is_word = (lasts >= prefix) & (lasts < prefix + body)
    ends = torch.where(is_word, lasts + 1, prefix).cummax(1).values
    return torch.where(is_word, torch.cat([prefix, ends[:, :-1]], dim=1), lasts)
