"""Function tags, such as the SBJ of NP-SBJ, for phrases that are already known."""

from allennlp.data import Vocabulary
from torch import Tensor, nn

from sapar_allen.archive.vocabulary import FUNCTIONS, PHRASES
from sapar_allen.modules.heads.head import PhraseHead
from sapar_allen.trees.functions import Functions, functions_of
from sapar_allen.trees.tree import Tree

_HIDDEN_DIM = 128


class FunctionTagger(PhraseHead):
    """Gives phrases their function tags.

    It decides on each tag alone, from a phrase's label and its two fenceposts.
    """

    def __init__(self, input_dim: int, vocab: Vocabulary) -> None:
        super().__init__(vocab)
        self.names = list(vocab.get_index_to_token_vocabulary(FUNCTIONS).values())
        self.ends = nn.Linear(input_dim, 2 * _HIDDEN_DIM)
        self.labels = nn.Embedding(vocab.get_vocab_size(PHRASES), _HIDDEN_DIM)
        self.norm = nn.LayerNorm(_HIDDEN_DIM)
        self.output = nn.Linear(_HIDDEN_DIM, len(self.names))
        nn.init.constant_(self.output.bias, -4.0)  # most phrases have no tag

    def forward(self, fenceposts: Tensor, starts: Tensor, ends: Tensor, labels: Tensor) -> Tensor:
        """Return each tag's score on each phrase, with the shape (phrases, names)."""
        at_start, at_end = self.ends(fenceposts).split(_HIDDEN_DIM, dim=-1)
        return self.output(self.norm(at_start[starts] + at_end[ends] + self.labels(labels)).relu())

    def gold(self, tree: Tree) -> list[Functions]:
        """Return the function tags in the label of each phrase below the root."""
        return [functions_of(phrase.label) for phrase in tree.brackets[1:]]
