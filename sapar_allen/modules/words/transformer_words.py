"""One vector a word from any Hugging Face encoder."""

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.modules import TokenEmbedder
from torch import Tensor

from sapar_allen.archive.run_files import encoder_file, weights_follow, write_once
from sapar_allen.compat.encoders import empty_encoder, position_limit, pretrained_encoder
from sapar_allen.modules.words.adapters import add_adapters
from sapar_allen.modules.words.piece_encoder import PieceEncoder


@TokenEmbedder.register("transformer_words")
class TransformerWordsEmbedder(PieceEncoder):
    """Embeds words by a pretrained encoder, such as the paper's BERT and XLNet (Section 3.3).

    It goes with the indexer of the same name. `both_ends` and `splits_words` are as for
    `PieceEncoder`.

    Args:
        model_name: The encoder's name at Hugging Face, or its folder.
        last_layers: A piece's state is the mean over this many of the encoder's last layers.
        piece_dropout: In training, the chance that a piece's embedding is zeroed.
        train_parameters: Turning it off freezes the encoder.
        window: The most pieces to encode together. It shrinks to fit the encoder's positions.
        serialization_dir: The run, which keeps the encoder's config. AllenNLP gives it.
        train_pieces: Turning it off freezes the table of embeddings.
        adapter_rank: Above 0, the encoder is frozen, and low-rank adapters learn in its place.
        layers: Cuts the encoder down to its first so many layers.
    """

    def __init__(
        self,
        model_name: str,
        last_layers: int = 1,
        piece_dropout: float = 0.0,
        train_parameters: bool = True,
        window: int = 512,
        serialization_dir: str | None = None,
        train_pieces: bool = True,
        both_ends: bool = False,
        adapter_rank: int = 0,
        splits_words: bool = False,
        layers: int | None = None,
    ) -> None:
        saved = None
        if serialization_dir:
            saved = encoder_file(serialization_dir, model_name, "config.json")
        if saved and saved.exists() and weights_follow(serialization_dir):
            transformer = empty_encoder(saved)
        else:
            transformer = pretrained_encoder(model_name, layers)
            if saved:
                write_once(saved, transformer.source_config)
        window = min(window, position_limit(transformer) or window)
        super().__init__(transformer.config.hidden_size, window, both_ends, splits_words)
        if last_layers < 1:
            raise ConfigurationError(f"last_layers must be 1 or more, not {last_layers}")
        self._last_layers = last_layers
        self.transformer = transformer
        if adapter_rank:
            add_adapters(transformer, adapter_rank)
        if piece_dropout:
            self._piece_dropout = piece_dropout
            transformer.get_input_embeddings().register_forward_hook(self._drop_pieces)
        # The trainer's `no_grad` would do the same, but comes too late for distributed training.
        if not train_parameters:
            transformer.requires_grad_(False)
        if not train_pieces:
            transformer.get_input_embeddings().requires_grad_(False)

    def _drop_pieces(self, table: torch.nn.Module, _: object, vectors: Tensor) -> Tensor:
        """In training, zero some pieces' embeddings. It is a hook on their table."""
        if not self.training:
            return vectors
        return vectors * (torch.rand_like(vectors[..., :1]) >= self._piece_dropout)

    def _encode(self, pieces: Tensor, mask: Tensor) -> Tensor:
        """Return each piece's state: the mean over the encoder's `last_layers`."""
        inputs = {"input_ids": pieces, "attention_mask": mask.long()}
        if self._last_layers == 1:
            return self.transformer(**inputs)[0]
        layers = self.transformer(**inputs, output_hidden_states=True).hidden_states
        first, *others = layers[-self._last_layers :]
        return sum(others, first) / (1 + len(others))
