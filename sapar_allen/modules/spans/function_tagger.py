"""Function tags, such as the SBJ of NP-SBJ, for phrases that are already known."""

from collections.abc import Sequence

import torch
from allennlp.data import Vocabulary
from torch import Tensor, nn
from torch.nn import functional

from sapar_allen.archive.vocabulary import FUNCTIONS, PHRASES
from sapar_allen.modules.spans.boundary_difference import fenceposts_of
from sapar_allen.trees.functions import Functions, bare_label, functions_of, in_written_order
from sapar_allen.trees.tree import Bracket

_HIDDEN_DIM = 128


class FunctionTagger(nn.Module):
    """Decides on each tag alone, from a phrase's label and its two fenceposts."""

    def __init__(self, input_dim: int, vocab: Vocabulary) -> None:
        super().__init__()
        self._label_ids = vocab.get_token_to_index_vocabulary(PHRASES)
        self._tags = list(vocab.get_index_to_token_vocabulary(FUNCTIONS).values())
        self.ends = nn.Linear(input_dim, 2 * _HIDDEN_DIM)
        self.labels = nn.Embedding(len(self._label_ids), _HIDDEN_DIM)
        self.norm = nn.LayerNorm(_HIDDEN_DIM)
        self.output = nn.Linear(_HIDDEN_DIM, len(self._tags))
        nn.init.constant_(self.output.bias, -4.0)  # most phrases have no tag

    def forward(self, states: Tensor, mask: Tensor, phrases: Sequence[Sequence[Bracket]]) -> Tensor:
        """Return logits, (phrases, tags), for all the sentences' phrases in order."""
        # Shape, each: (batch, fences, hidden). The first fencepost is before the sentence's edge.
        at_start, at_end = self.ends(fenceposts_of(states, mask))[:, 1:].chunk(2, dim=-1)
        table = [
            (row, start, end, self._label_ids.get(bare_label(label), 0))
            for row, brackets in enumerate(phrases)
            for label, start, end in brackets
        ]
        columns = torch.tensor(table, dtype=torch.long, device=states.device).view(-1, 4)
        rows, starts, ends, labels = columns.unbind(-1)
        hidden = at_start[rows, starts] + at_end[rows, ends] + self.labels(labels)
        return self.output(self.norm(hidden).relu())

    def loss(self, states: Tensor, mask: Tensor, gold: Sequence[Sequence[Bracket]]) -> Tensor:
        """A mean over sentences, as the trees' loss is. The labels hold the function tags."""
        logits = self(states, mask, gold).float()
        right = [
            [tag in functions_of(phrase.label) for tag in self._tags]
            for phrases in gold
            for phrase in phrases
        ]
        targets = logits.new_tensor(right).view_as(logits)
        total = functional.binary_cross_entropy_with_logits(logits, targets, reduction="sum")
        return total / len(gold)

    def predict(self, states: Tensor, mask: Tensor, phrases: Sequence[Bracket]) -> list[Functions]:
        """Take one sentence, with no batch axis."""
        decisions = self(states[None], mask[None], [phrases]) > 0
        return [in_written_order(self._tags, row) for row in decisions.tolist()]
