"""A pretrained encoder's tokenizer, applied word by word, in a form that fits in one file."""

import json
from typing import Any

import tokenizers
from allennlp.common.checks import ConfigurationError

from sapar_allen.compat.encoders import portable_tokenizer

MAX_PIECES_PER_WORD = 16
_MAX_CHARACTERS = 200
_CACHED_WORDS = 2**15


def describe_tokenizer(source: Any) -> str:
    """Return, as JSON, all that `WordPieces` needs of a Hugging Face tokenizer."""
    if not source.is_fast:
        raise ConfigurationError(
            f"{source.name_or_path} has no tokenizer that the tokenizers library runs"
        )
    framed = source("a", return_special_tokens_mask=True)
    ids, is_special = framed["input_ids"], framed["special_tokens_mask"]
    prefix, suffix = ids[: is_special.index(0)], ids[len(ids) - is_special[::-1].index(0) :]
    spare = (source.unk_token_id, source.eos_token_id, source.pad_token_id, 0)
    unknown = next(piece for piece in spare if piece is not None)
    # Each end of the sentence needs a piece of its own. XLNet has both at the end; GPT-2 has none.
    suffix = suffix or [unknown if source.eos_token_id is None else source.eos_token_id]
    if len(prefix + suffix) < 2:
        prefix = [suffix[-1] if source.bos_token_id is None else source.bos_token_id]
    tokenizer = portable_tokenizer(source.backend_tokenizer.to_str())
    tokenizer.update(truncation=None, padding=None, post_processor=None, decoder=None)
    special = sorted(set(source.all_special_ids) - {unknown})
    return json.dumps(
        {"prefix": prefix, "suffix": suffix, "unknown": unknown, "special": special}
        | {"tokenizer": tokenizer}
    )


class WordPieces:
    def __init__(self, description: str) -> None:
        saved = json.loads(description)
        self.prefix: list[int] = saved["prefix"]
        self.suffix: list[int] = saved["suffix"]
        self._unknown: int = saved["unknown"]
        self._special = frozenset(saved["special"])
        self._tokenizer = tokenizers.Tokenizer.from_str(json.dumps(saved["tokenizer"]))
        self._cache: dict[str, list[int]] = {}

    def of(self, word: str) -> list[int]:
        """Return at least one piece. A very long word loses its middle."""
        if word not in self._cache:
            if len(self._cache) >= _CACHED_WORDS:
                self._cache.clear()
            text = shortened(word)
            pieces = self._encode(text)
            if not self._special.isdisjoint(pieces):  # a user's "[SEP]" is text
                pieces = self._encode(" ".join(text))
            self._cache[word] = _both_ends(pieces, MAX_PIECES_PER_WORD) or [self._unknown]
        return self._cache[word]

    def _encode(self, text: str) -> list[int]:
        # Byte-level tokenizers, such as RoBERTa's, know the start of a word by its space.
        return self._tokenizer.encode(f" {text}", add_special_tokens=False).ids


def shortened(word: str) -> str:
    """Return as much of a word as any encoder gets to see."""
    return _both_ends(word, _MAX_CHARACTERS)


def _both_ends(items: Any, limit: int) -> Any:
    return items if len(items) <= limit else items[: limit // 2] + items[-limit // 2 :]
