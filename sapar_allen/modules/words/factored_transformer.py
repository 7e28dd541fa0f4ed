"""The self-attentive encoder of Kitaev and Klein (2018), which keeps content and position apart."""

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.modules import InputVariationalDropout, Seq2SeqEncoder
from torch import Tensor, nn


@Seq2SeqEncoder.register("factored_transformer")
class FactoredTransformer(Seq2SeqEncoder):
    """Layers of self-attention over words: the three that Section 3.3 puts on top of BERT.

    The first half of each vector is content and the second half position.

    Every matrix is block-diagonal over the halves: only the attention weights and the layer norms
    see both. Each size counts both halves. Positions past `num_positions` start the table again.

    If not `factored`, content and position are added, and every matrix is full.
    """

    def __init__(
        self,
        input_dim: int,
        num_layers: int = 3,
        hidden_dim: int = 1024,
        num_heads: int = 8,
        head_dim: int = 64,
        feedforward_dim: int = 2048,
        num_positions: int = 512,
        input_dropout: float = 0.2,
        attention_dropout: float = 0.2,
        relu_dropout: float = 0.1,
        residual_dropout: float = 0.2,
        factored: bool = True,
    ) -> None:
        super().__init__()
        if hidden_dim % 2 or head_dim % 2 or feedforward_dim % 2:
            raise ConfigurationError(
                "hidden_dim, head_dim and feedforward_dim have two halves, so they must be even, "
                f"not {hidden_dim}, {head_dim} and {feedforward_dim}"
            )
        self._factored = factored
        linear = _BlockDiagonal if factored else nn.Linear
        width = hidden_dim // 2 if factored else hidden_dim
        self.content = nn.Linear(input_dim, width, bias=False)
        self.positions = nn.Embedding(num_positions, width)
        self.dropout = InputVariationalDropout(input_dropout)
        self.norm = nn.LayerNorm(hidden_dim)
        self.layers = nn.ModuleList(
            _Layer(
                _Attention(linear, hidden_dim, num_heads, head_dim, attention_dropout),
                _FeedForward(linear, hidden_dim, feedforward_dim, relu_dropout),
                hidden_dim,
                residual_dropout,
            )
            for _ in range(num_layers)
        )

    def get_input_dim(self) -> int:
        """Return the width of the vectors that it takes."""
        return self.content.in_features

    def get_output_dim(self) -> int:
        """Return `hidden_dim`, which counts both halves."""
        return self.norm.normalized_shape[0]

    def is_bidirectional(self) -> bool:
        """Say no: the two halves are not a forward and a backward direction."""
        return False

    def forward(self, inputs: Tensor, mask: Tensor | None = None) -> Tensor:
        """Return each token's vector in its context: (batch, tokens, hidden)."""
        if mask is None:
            mask = inputs.new_ones(inputs.shape[:2], dtype=torch.bool)
        content = self.dropout(self.content(inputs))
        steps = torch.arange(inputs.size(1), device=inputs.device) % self.positions.num_embeddings
        position = self.positions(steps).expand_as(content)
        # Shape: (batch, tokens, hidden)
        states = torch.cat([content, position], dim=-1) if self._factored else content + position
        states = self.norm(states)
        for layer in self.layers:
            states = layer(states, mask)
        return states


class _BlockDiagonal(nn.Module):
    """A linear layer that maps content to content, and position to position."""

    def __init__(self, input_dim: int, output_dim: int, *, bias: bool) -> None:
        super().__init__()
        self.content = nn.Linear(input_dim // 2, output_dim // 2, bias=bias)
        self.position = nn.Linear(input_dim // 2, output_dim // 2, bias=bias)

    def forward(self, states: Tensor) -> Tensor:
        """Map each half by its own matrix."""
        content, position = states.chunk(2, dim=-1)
        return torch.cat([self.content(content), self.position(position)], dim=-1)


class _Attention(nn.Module):
    """Multi-head self-attention, in which each head has a part of both halves."""

    def __init__(
        self, linear: type, hidden_dim: int, num_heads: int, head_dim: int, dropout: float
    ) -> None:
        super().__init__()
        self.num_heads = num_heads
        self.query_key_value = linear(hidden_dim, 3 * num_heads * head_dim, bias=False)
        self.output = linear(num_heads * head_dim, hidden_dim, bias=False)
        self.dropout = nn.Dropout(dropout)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        """Return what each token gathers from the others: (batch, tokens, hidden)."""
        batch, tokens, _ = states.shape
        # Shape: (batch, tokens, halves, 3, heads, head / 2)
        parts = self.query_key_value(states).view(batch, tokens, 2, 3, self.num_heads, -1)
        # Shape, each: (batch, heads, tokens, head)
        query, key, value = parts.permute(3, 0, 4, 1, 2, 5).flatten(-2)
        # Shape: (batch, heads, tokens, tokens)
        logits = query @ key.transpose(-1, -2) * query.size(-1) ** -0.5
        logits = logits.masked_fill(~mask[:, None, None], torch.finfo(logits.dtype).min)
        weights = self.dropout(logits.softmax(-1))
        # Shape: (batch, heads, tokens, halves, head / 2)
        mixed = (weights @ value).view(batch, self.num_heads, tokens, 2, -1)
        return self.output(mixed.permute(0, 2, 3, 1, 4).flatten(2))


class _FeedForward(nn.Sequential):
    """Two linear layers with a ReLU between them, applied to each token alone."""

    def __init__(self, linear: type, hidden_dim: int, feedforward_dim: int, dropout: float) -> None:
        super().__init__(
            linear(hidden_dim, feedforward_dim, bias=True),
            nn.ReLU(),
            InputVariationalDropout(dropout),
            linear(feedforward_dim, hidden_dim, bias=True),
        )


class _Layer(nn.Module):
    """One layer of the encoder: self-attention, and then a feed-forward network."""

    def __init__(
        self, attention: _Attention, feedforward: _FeedForward, hidden_dim: int, dropout: float
    ) -> None:
        super().__init__()
        self.attention = attention
        self.attention_norm = nn.LayerNorm(hidden_dim)
        self.feedforward = feedforward
        self.feedforward_norm = nn.LayerNorm(hidden_dim)
        self.dropout = InputVariationalDropout(dropout)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        """Add each part's output to its input, and normalise the sum."""
        states = self.attention_norm(states + self.dropout(self.attention(states, mask)))
        return self.feedforward_norm(states + self.dropout(self.feedforward(states)))
