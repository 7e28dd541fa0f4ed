"""The indexers that go with the `transformer_words` and `zen_words` embedders."""

import json
from typing import Any

import torch
import transformers
from allennlp.common.checks import ConfigurationError
from allennlp.common.util import START_SYMBOL
from allennlp.data import Token, TokenIndexer, Vocabulary

from sapar_allen.archive.run_files import kept_text
from sapar_allen.compat.encoders import portable_tokenizer
from sapar_allen.data import zen_checkpoint as zen
from sapar_allen.data.fields import SentenceEdge
from sapar_allen.features.letter_case import EDGE, case_of
from sapar_allen.features.sentence_pieces import load_pieces

_SPACE_PIECE = "▁"


@TokenIndexer.register("transformer_words")
class TransformerWordsIndexer(TokenIndexer):
    """Gives a sentence's word pieces, and for each token the position of its last piece.

    A `SentenceEdge` gets the encoder's start or end piece. The tokenizer is saved in the run, and
    read from there when an archive loads.

    Args:
        model_name: The encoder's name at Hugging Face, or its folder.
        serialization_dir: The run, which keeps the tokenizer. AllenNLP gives it.
        lone_spaces: Turning it off drops SentencePiece's piece for a bare space. That piece opens
            most punctuation and most words of Chinese, Japanese and Thai, where text has no space.
    """

    def __init__(
        self, model_name: str, serialization_dir: str | None = None, lone_spaces: bool = True
    ) -> None:
        super().__init__()
        self._lone_spaces = lone_spaces
        description = kept_text(serialization_dir, model_name, "pieces.json", self._describe)
        self._pieces = load_pieces(description)

    def _describe(self, model_name: str) -> str:
        """Load the encoder's tokenizer, and return the JSON that the run keeps of it."""
        source = transformers.AutoTokenizer.from_pretrained(model_name, trust_remote_code=False)
        return describe_tokenizer(source, lone_spaces=self._lone_spaces)

    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        """Count nothing: the pieces have the encoder's vocabulary, not the model's."""

    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> dict[str, Any]:
        """Return one sentence's arguments for `PieceEncoder.forward`, as lists."""
        prefix, suffix = self._pieces.prefix, self._pieces.suffix
        words = [token.text for token in tokens if not isinstance(token, SentenceEdge)]
        pieces, _, (start_piece, *lasts, end_piece) = self._pieces.framed(words)
        of_words = iter(lasts)
        positions = []
        for token in tokens:
            if isinstance(token, SentenceEdge):
                positions.append(start_piece if token.text == START_SYMBOL else end_piece)
            else:
                positions.append(next(of_words))
        return {
            "pieces": pieces,
            "positions": positions,
            "mask": [True] * len(tokens),
            "sizes": [len(prefix), end_piece - len(prefix), len(suffix)],
        }

    def get_empty_token_list(self) -> dict[str, Any]:
        """Return the lists of a sentence with no tokens."""
        return self.tokens_to_indices([], None)

    def as_padded_tensor_dict(
        self, tokens: dict[str, Any], padding_lengths: dict[str, int]
    ) -> dict[str, torch.Tensor]:
        """Pad each list with zeros, and make a tensor of it."""
        return {
            key: torch.tensor(
                values + [0] * (padding_lengths[key] - len(values)),
                dtype=torch.bool if key == "mask" else torch.long,
            )
            for key, values in tokens.items()
        }


@TokenIndexer.register("zen_words")
class ZenWordsIndexer(TransformerWordsIndexer):
    """Gives the word pieces for ZEN, by BERT's tokenizer.

    ZEN's checkpoint does not say that its tokenizer is BERT's.
    """

    def _describe(self, model_name: str) -> str:
        return describe_tokenizer(zen.tokenizer(model_name))


@TokenIndexer.register("letter_case")
class LetterCaseIndexer(TokenIndexer):
    """Gives each word one of six ids, for an `embedding` beside an encoder that lower-cases."""

    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        """Count nothing: the ids are fixed."""

    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> dict[str, Any]:
        """Return the id of each token's case. An edge has an id of its own."""
        cases = [
            EDGE if isinstance(token, SentenceEdge) else case_of(token.text) for token in tokens
        ]
        return {"tokens": cases}

    def get_empty_token_list(self) -> dict[str, Any]:
        """Return the ids of a sentence with no tokens."""
        return {"tokens": []}


def describe_tokenizer(source: Any, *, lone_spaces: bool = True) -> str:
    """Return, as JSON, all that `WordPieces` needs of a Hugging Face tokenizer."""
    if not source.is_fast:
        raise ConfigurationError(
            f"{source.name_or_path} has no tokenizer that the tokenizers library runs"
        )
    framed = source("a", return_special_tokens_mask=True)
    ids, is_special = framed["input_ids"], framed["special_tokens_mask"]
    # The special pieces that the tokenizer puts before a text, and after it.
    prefix = ids[: is_special.index(0)]
    suffix = ids[len(ids) - is_special[::-1].index(0) :]
    spare = (source.unk_token_id, source.eos_token_id, source.pad_token_id, 0)
    unknown = next(piece for piece in spare if piece is not None)
    # Each end of the sentence needs a piece of its own. XLNet has both at the end; GPT-2 has none.
    if not suffix:
        suffix = [unknown if source.eos_token_id is None else source.eos_token_id]
    if len(prefix + suffix) < 2:
        prefix = [suffix[-1] if source.bos_token_id is None else source.bos_token_id]
    tokenizer = portable_tokenizer(source.backend_tokenizer.to_str())
    tokenizer.update(truncation=None, padding=None, post_processor=None, decoder=None)
    special = sorted(set(source.all_special_ids) - {unknown})
    space = source.backend_tokenizer.token_to_id(_SPACE_PIECE)
    return json.dumps(
        {
            "left_out": [] if lone_spaces or space is None else [space],
            "prefix": prefix,
            "suffix": suffix,
            "unknown": unknown,
            "special": special,
            "tokenizer": tokenizer,
        }
    )
