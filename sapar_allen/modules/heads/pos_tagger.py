"""Parts of speech, by benepar's small network."""

from allennlp.data import Vocabulary
from torch import nn

from sapar_allen.archive.vocabulary import TAGS
from sapar_allen.modules.heads.head import WordHead


class PosTagger(nn.Sequential, WordHead):
    """Predicts each word's part of speech from its vector, by two layers.

    It learns from the reader's `tags` field, which a partial tree has too.
    """

    def __init__(self, input_dim: int, hidden_dim: int, vocab: Vocabulary) -> None:
        super().__init__(
            nn.Linear(input_dim, hidden_dim),
            nn.LayerNorm(hidden_dim),
            nn.ReLU(),
            nn.Linear(hidden_dim, vocab.get_vocab_size(TAGS)),
        )
        self.names = list(vocab.get_index_to_token_vocabulary(TAGS).values())
