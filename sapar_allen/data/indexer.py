"""The indexers that go with the `transformer_words` and `zen_words` embedders."""

from typing import Any

import torch
import transformers
from allennlp.common.util import START_SYMBOL
from allennlp.data import Token, TokenIndexer, Vocabulary

from sapar_allen.compat import zen
from sapar_allen.data.fields import SentenceEdge
from sapar_allen.data.pieces import WordPieces, describe_tokenizer
from sapar_allen.data.run_files import kept_text


@TokenIndexer.register("transformer_words")
class TransformerWordsIndexer(TokenIndexer):
    """Gives a sentence's word pieces, and for each token the position of its last piece.

    A `SentenceEdge` gets the encoder's start or end piece. The tokenizer is saved in the run, and
    read from there when an archive loads.
    """

    def __init__(self, model_name: str, serialization_dir: str | None = None) -> None:
        super().__init__()
        description = kept_text(serialization_dir, model_name, "pieces.json", self._describe)
        self._pieces = WordPieces(description)

    def _describe(self, model_name: str) -> str:
        source = transformers.AutoTokenizer.from_pretrained(model_name, trust_remote_code=False)
        return describe_tokenizer(source)

    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        """The pieces have the encoder's vocabulary, not the model's."""

    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> dict[str, Any]:
        prefix, suffix = self._pieces.prefix, self._pieces.suffix
        pieces, edges = list(prefix), []
        positions: list[int] = []
        for token in tokens:
            if isinstance(token, SentenceEdge):
                edges.append(len(positions))
            else:
                pieces += self._pieces.of(token.text)
            positions.append(len(pieces) - 1)
        end_piece = len(pieces)
        pieces += suffix
        start_piece = 0 if prefix else len(pieces) - 1
        for edge in edges:
            positions[edge] = start_piece if tokens[edge].text == START_SYMBOL else end_piece
        return {
            "pieces": pieces,
            "positions": positions,
            "mask": [True] * len(tokens),
            "sizes": [len(prefix), end_piece - len(prefix), len(suffix)],
        }

    def get_empty_token_list(self) -> dict[str, Any]:
        return self.tokens_to_indices([], None)

    def as_padded_tensor_dict(
        self, tokens: dict[str, Any], padding_lengths: dict[str, int]
    ) -> dict[str, torch.Tensor]:
        return {
            key: torch.tensor(
                values + [0] * (padding_lengths[key] - len(values)),
                dtype=torch.bool if key == "mask" else torch.long,
            )
            for key, values in tokens.items()
        }


@TokenIndexer.register("zen_words")
class ZenWordsIndexer(TransformerWordsIndexer):
    """ZEN's checkpoint does not say that its tokenizer is BERT's."""

    def _describe(self, model_name: str) -> str:
        return describe_tokenizer(zen.tokenizer(model_name))
