"""The two kinds of head: small networks that label words or phrases, from the parser's states.

A subclass gives `names`, `forward` and `gold`, and needs no more code to be trained, packed, and
run without torch.
"""

from collections.abc import Collection, Sequence

import torch
from allennlp.common import Registrable
from allennlp.data import Vocabulary
from torch import Tensor, nn
from torch.nn import functional

from sapar_allen.archive.vocabulary import PHRASES
from sapar_allen.modules.spans.boundary_difference import fenceposts_of
from sapar_allen.trees.functions import bare_label, in_written_order
from sapar_allen.trees.tree import Bracket, Tree

UNKNOWN = -1  # the target of a word that has no gold label


class Head(nn.Module, Registrable):
    """What the parser asks of any head: a loss in training, and labels in parsing.

    In both, `states` and `mask` cover a batch's words and each sentence's two edges.
    """

    names: Sequence[str]  # of its labels, in the order of `forward`'s last axis

    def loss(self, states: Tensor, mask: Tensor, trees: Sequence[Tree | None]) -> Tensor:
        """Return the loss on a batch's gold trees. A sentence with no tree teaches nothing."""
        raise NotImplementedError

    def predict(self, states: Tensor, mask: Tensor, phrases: Sequence[Bracket]) -> list:
        """Return the labels for one sentence, which comes as a batch of one with no padding."""
        raise NotImplementedError


class WordHead(Head):
    """Gives each word one label.

    `forward` takes the words' states, (batch, words, width), and gives (batch, words, names).
    """

    def gold(self, tree: Tree) -> Sequence[str]:
        """Return each word's right label."""
        raise NotImplementedError

    def loss(self, states: Tensor, mask: Tensor, trees: Sequence[Tree | None]) -> Tensor:
        """Return the loss on the trees' `gold` labels, of which any not in `names` is skipped."""
        ids = {name: index for index, name in enumerate(self.names)}
        targets = torch.full_like(mask[:, 2:], UNKNOWN, dtype=torch.long)
        for row, tree in zip(targets, trees, strict=True):
            if tree is not None:
                right = [ids.get(name, UNKNOWN) for name in self.gold(tree)]
                row[: len(right)] = row.new_tensor(right)
        return self.loss_for(states, mask, targets)

    def loss_for(self, states: Tensor, mask: Tensor, targets: Tensor) -> Tensor:
        """Return the cross-entropy on label ids, of which any that is `UNKNOWN` is skipped.

        It is a mean over words, as in benepar. A sum would outweigh the trees' loss, and cost F1.
        """
        logits = self(states[:, 1:-1]).flatten(0, 1).float()
        total = functional.cross_entropy(
            logits, targets.flatten(), ignore_index=UNKNOWN, reduction="sum"
        )
        word_count = mask.sum() - 2 * len(mask)  # without the edges
        return total / word_count

    def predict(self, states: Tensor, mask: Tensor, phrases: Sequence[Bracket]) -> list[str]:
        """Return the best label for each word of one sentence."""
        return [self.names[index] for index in self(states[:, 1:-1])[0].argmax(-1).tolist()]


class PhraseHead(Head):
    """Gives each phrase of a finished tree any number of labels.

    `forward` takes `fenceposts`, (fences, width), and then `starts`, `ends` and `labels`, each
    (phrases,). It gives (phrases, names), and a phrase gets each name that scores above 0.
    `labels` are ids in the namespace `phrase_labels`.
    """

    def __init__(self, vocab: Vocabulary) -> None:
        super().__init__()
        self._label_ids = vocab.get_token_to_index_vocabulary(PHRASES)

    def gold(self, tree: Tree) -> Sequence[Collection[str]]:
        """Return the right labels of each phrase below the root."""
        raise NotImplementedError

    def loss(self, states: Tensor, mask: Tensor, trees: Sequence[Tree | None]) -> Tensor:
        """Return the binary cross-entropy of each name on each gold phrase.

        It is a mean over sentences, as the trees' loss is.
        """
        phrases = [tree.brackets[1:] if tree else () for tree in trees]
        logits = self._logits(states, mask, phrases).float()
        right = (labels for tree in trees if tree for labels in self.gold(tree))
        targets = logits.new_tensor([[name in labels for name in self.names] for labels in right])
        total = functional.binary_cross_entropy_with_logits(
            logits, targets.view_as(logits), reduction="sum"
        )
        return total / len(trees)

    def predict(self, states: Tensor, mask: Tensor, phrases: Sequence[Bracket]) -> list[list[str]]:
        """Return, for each of one sentence's phrases, the names that score above 0."""
        decisions = self._logits(states, mask, [phrases]) > 0
        return [list(in_written_order(self.names, row)) for row in decisions.tolist()]

    def _logits(self, states: Tensor, mask: Tensor, phrases: Sequence[Sequence[Bracket]]) -> Tensor:
        """Return the scores of all a batch's phrases, with the shape (phrases, names).

        The sentences' fenceposts are laid end to end. The one before the edge is left out.
        """
        fenceposts = fenceposts_of(states, mask)[:, 1:]
        size = fenceposts.size(1)
        table = [
            (row * size + start, row * size + end, self._label_ids.get(bare_label(label), 0))
            for row, brackets in enumerate(phrases)
            for label, start, end in brackets
        ]
        columns = torch.tensor(table, dtype=torch.long, device=states.device).view(-1, 3)
        end_to_end = fenceposts.flatten(0, 1)
        starts, ends, labels = columns.unbind(-1)
        return self(end_to_end, starts, ends, labels)
