"""ZEN (Diao et al. 2019): a BERT with a second stack of layers for the n-grams in its input."""

import json
from copy import copy
from typing import Any

import torch
import transformers
from allennlp.modules import TokenEmbedder
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from sapar_allen.archive.run_files import kept_text, weights_follow
from sapar_allen.data import zen_checkpoint as zen
from sapar_allen.modules.words.piece_encoder import PieceEncoder

_LENGTHS = range(2, 8)  # in pieces
_MOST_NGRAMS = 128


@TokenEmbedder.register("zen_words")
class ZenWordsEmbedder(PieceEncoder):
    """Embeds words by ZEN, one of the paper's encoders for Chinese (Section 3.3).

    It goes with the indexer of the same name. `model_name` is a checkpoint's folder.

    Of more than 128 n-grams in a window, ZEN keeps a random choice; this keeps the longest.
    """

    def __init__(self, model_name: str, serialization_dir: str | None = None) -> None:
        saved = json.loads(kept_text(serialization_dir, model_name, "zen.json", zen.describe))
        config = transformers.BertConfig(**saved["config"])
        super().__init__(config.hidden_size, config.max_position_embeddings)
        self._ids = {tuple(pieces): index for index, pieces in enumerate(saved["ngrams"], start=1)}
        ngram_config = copy(config)
        ngram_config.vocab_size = saved["word_size"]
        ngram_config.num_hidden_layers = min(saved["word_layers"], config.num_hidden_layers)
        stacks = {"pieces": zen.bert(config), "ngrams": zen.bert(ngram_config)}
        del stacks["ngrams"].embeddings.position_embeddings
        self.transformer: Any = nn.ModuleDict(stacks)
        if not weights_follow(serialization_dir):
            zen.load_weights(self.transformer, model_name)

    def _encode(self, pieces: Tensor, mask: Tensor) -> Tensor:
        """Run both stacks. After each layer, a piece gains the n-grams that cover it."""
        rows = [self._matches(row[:size]) for row, size in zip(pieces, mask.sum(1), strict=True)]
        # Shape, each: (batch, n-grams)
        ids, starts, ends = pad_sequence(rows, batch_first=True).to(pieces.device).unbind(-1)
        steps = torch.arange(pieces.size(1), device=pieces.device).view(1, -1, 1)
        # Shape: (batch, pieces, n-grams)
        covers = (starts.unsqueeze(1) <= steps) & (steps < ends.unsqueeze(1))
        main, side = self.transformer.values()
        states = main.embeddings(pieces)
        tables = side.embeddings
        ngrams = tables.word_embeddings(ids) + tables.token_type_embeddings.weight[0]
        ngrams = tables.dropout(tables.LayerNorm(ngrams))
        for depth, layer in enumerate(main.encoder.layer):
            states = zen.run_layer(layer, states, mask)
            if depth < len(side.encoder.layer):
                ngrams = zen.run_layer(side.encoder.layer[depth], ngrams, ids > 0)
            states = states + covers.to(ngrams) @ ngrams
        return states

    def _matches(self, pieces: Tensor) -> Tensor:
        """Return the id, start and end of each of ZEN's n-grams in one window, longest first.

        With no match there is one row of padding.
        """
        row = tuple(pieces.tolist())
        found = [
            (self._ids[row[start : start + length]], start, start + length)
            for length in reversed(_LENGTHS)
            for start in range(len(row) - length + 1)
            if row[start : start + length] in self._ids
        ]
        return torch.tensor(found[:_MOST_NGRAMS] or [(0, 0, 0)])
