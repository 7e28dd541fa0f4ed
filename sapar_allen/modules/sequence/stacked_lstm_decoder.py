"""The decoder of Vinyals et al. (2015). allennlp-models' `lstm_cell` has one layer only."""

import torch
from allennlp.nn.util import get_final_encoder_states
from allennlp_models.generation.modules.decoder_nets import DecoderNet
from torch import Tensor, nn

State = dict[str, Tensor]


@DecoderNet.register("stacked_lstm")
class StackedLstmDecoder(DecoderNet):
    """LSTM layers, with additive attention whose result joins the output and the next input.

    Each layer starts from a projection of the encoder's last output, so any encoder fits.
    """

    def __init__(
        self,
        encoder_dim: int,
        target_embedding_dim: int,
        hidden_dim: int = 256,
        num_layers: int = 3,
        attention: bool = True,
        dropout: float = 0.0,
        bidirectional_input: bool = False,
    ) -> None:
        context_dim = encoder_dim if attention else 0
        super().__init__(hidden_dim + context_dim, target_embedding_dim, decodes_parallel=True)
        self.attends = attention
        self._bidirectional_input = bidirectional_input
        widths = [target_embedding_dim + context_dim, *[hidden_dim] * (num_layers - 1)]
        self.cells = nn.ModuleList(nn.LSTMCell(width, hidden_dim) for width in widths)
        self.bridge = nn.Linear(encoder_dim, 2 * num_layers * hidden_dim)
        self.dropout = nn.Dropout(dropout)
        if attention:
            self.key = nn.Linear(encoder_dim, hidden_dim)
            self.query = nn.Linear(hidden_dim, hidden_dim, bias=False)
            self.energy = nn.Linear(hidden_dim, 1, bias=False)

    def init_decoder_state(self, encoder_out: State) -> State:
        """Return the state before the first step.

        Its `memory` has each layer's hidden vector and then its cell. With attention it also has
        the tokens' `keys`, and a `context` of zeros.
        """
        outputs, mask = encoder_out["encoder_outputs"], encoder_out["source_mask"]
        last = get_final_encoder_states(outputs, mask, self._bidirectional_input)
        # Shape: (batch, 2 * layers, hidden)
        state = {"memory": self.bridge(last).tanh().view(len(last), 2 * len(self.cells), -1)}
        if self.attends:
            state |= {"keys": self.key(outputs), "context": torch.zeros_like(last)}
        return state

    def forward(
        self,
        previous_state: State,
        encoder_outputs: Tensor,
        source_mask: Tensor,
        previous_steps_predictions: Tensor,
        previous_steps_mask: Tensor | None = None,
    ) -> tuple[State, Tensor]:
        """Run every step of a gold sequence, which comes with a mask, or a search's last step.

        The new state has `attention`, with the shape (batch, steps, tokens).
        """
        first_step = -1 if previous_steps_mask is None else 0
        steps = previous_steps_predictions[:, first_step:]
        memory = list(previous_state["memory"].unbind(1))
        context = previous_state.get("context", steps[:, 0, :0])  # no attention, so no width
        outputs, weights = [], []
        for embedding in steps.unbind(1):
            hidden = torch.cat([embedding, context], dim=-1)
            for layer, cell in enumerate(self.cells):
                if layer > 0:
                    hidden = self.dropout(hidden)
                hidden_and_cell = slice(2 * layer, 2 * layer + 2)
                memory[hidden_and_cell] = cell(hidden, memory[hidden_and_cell])
                hidden = memory[2 * layer]
            if self.attends:
                # Shape: (batch, 1, tokens)
                weights.append(self._attention(hidden, previous_state["keys"], source_mask))
                context = (weights[-1] @ encoder_outputs).squeeze(1)
            outputs.append(torch.cat([hidden, context], dim=-1))
        state = {"memory": torch.stack(memory, dim=1)}
        if self.attends:
            state |= {"context": context, "attention": torch.cat(weights, dim=1)}
        return state, self.dropout(torch.stack(outputs, dim=1))

    def _attention(self, hidden: Tensor, keys: Tensor, mask: Tensor) -> Tensor:
        """Return one step's weights over the tokens, with the shape (batch, 1, tokens)."""
        logits = self.energy((keys + self.query(hidden).unsqueeze(1)).tanh_()).squeeze(-1)
        return logits.masked_fill(~mask, -torch.inf).softmax(-1).unsqueeze(1)
