"""Thin a BERT encoder: switch off the attention heads and feed-forward units that it needs least.

This is Optimal Brain Surgeon (Hassibi and Stork 1993), applied to whole inputs of a matrix, as in
ZipLM (Kurtic et al. 2023). When an input goes, the weights of the others change to stand in for it.
A part that is off has weights of zero. It gets no gradient, so it stays off in training, and the
encoder's graph leaves it out.
"""

import random
import tempfile
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import torch
from allennlp.data.data_loaders import MultiProcessDataLoader
from torch import Tensor, nn

from sapar_allen.archive.tensors import save_arrays
from sapar_allen.data.batching import PieceBudgetSampler
from sapar_allen.exporting.packing import pack, unpack_for_training
from sapar_allen.predictors.archives import open_archive

_BATCHES, _PIECES = 250, 512  # that are watched, and in each
_UNITS_AT_ONCE = 16  # products of matrices are fastest for widths that this divides
_HEAD_TIME = 1.25  # against its matrices' time, since it must attend too
_DAMPING = 1e-3  # so that inputs which the sample hardly has are not relied on


class Block:
    """A layer's attention or its feed-forward block, with what each of its parts is worth.

    Args:
        makers: The linear layers whose outputs are the parts.
        reader: The linear layer whose inputs they are.
        width: How many of those inputs a part has.
        at_once: How many parts are switched off together.
        slowness: The time that it takes for each weight.
    """

    def __init__(
        self,
        makers: Sequence[nn.Linear],
        reader: nn.Linear,
        width: int,
        at_once: int = 1,
        slowness: float = 1.0,
    ) -> None:
        self._makers, self._reader, self._at_once = makers, reader, at_once
        # Shape: (parts, width). These are the inputs of each part that is still on.
        self._parts = torch.arange(reader.in_features).view(-1, width)
        self._part_time = slowness * width * reader.out_features * (len(makers) + 1)
        # The bias counts as the weight of a last input, which is always 1.
        self._weights = torch.column_stack([reader.weight, reader.bias]).detach().double()
        self._input_moments = torch.zeros(reader.in_features + 1, reader.in_features + 1)
        self._gradient_moments = torch.zeros(reader.out_features, reader.out_features)
        reader.register_forward_hook(self._watch)

    @property
    def time(self) -> float:
        """The time that its remaining parts take, in weights."""
        return self._part_time * len(self._parts)

    def start_choosing(self) -> None:
        """Work out which parts to switch off first, from what has been watched."""
        moments = self._input_moments.double()
        self._inverse = torch.linalg.inv(
            moments + _DAMPING * moments.diagonal().mean() * torch.eye(len(moments))
        )
        self._choose()

    def switch_off(self) -> None:
        """Switch off the parts that are worth least, and have the others stand in for them."""
        gone = self._parts[: self._at_once].flatten()
        self._parts = self._parts[self._at_once :]
        stand_ins = torch.linalg.solve(self._inverse[gone][:, gone], self._inverse[gone])
        self._weights -= self._weights[:, gone] @ stand_ins
        self._inverse -= self._inverse[:, gone] @ stand_ins
        self._weights[:, gone] = self._inverse[:, gone] = 0  # as they are, but for rounding
        self._reader.weight.copy_(self._weights[:, :-1])
        self._reader.bias.copy_(self._weights[:, -1])
        for maker in self._makers:
            maker.weight[gone] = maker.bias[gone] = 0
        self._choose()

    def _choose(self) -> None:
        """Sort the parts by the loss that each would add, and set `price` for the first ones.

        The price is that loss for each unit of time that is saved. The last parts have none.
        """
        # Shape: (parts, width, outputs)
        weights = self._weights.T[self._parts]
        harm = weights @ self._gradient_moments.double() @ weights.mT
        inverse = self._inverse[self._parts[:, :, None], self._parts[:, None, :]]
        losses, order = torch.linalg.solve(inverse, harm).diagonal(dim1=1, dim2=2).sum(1).sort()
        self._parts = self._parts[order]
        self.price = float(losses[: self._at_once].mean()) / self._part_time
        if len(self._parts) <= self._at_once:
            self.price = torch.inf

    def _watch(self, _: nn.Module, given: tuple[Tensor], output: Tensor) -> None:
        """Add up the products of the reader's inputs, and later those of its gradients."""

        def add(gradients: Tensor) -> None:
            is_real = gradients.any(dim=-1)  # padding has no gradient
            inputs = nn.functional.pad(given[0].detach()[is_real], (0, 1), value=1.0)
            self._input_moments += inputs.T @ inputs
            self._gradient_moments += gradients[is_real].T @ gradients[is_real]

        output.requires_grad_().register_hook(add)


def blocks_of(encoder: Any) -> list[Block]:
    """Return the two blocks of each layer of a BERT encoder that has no adapters."""
    blocks = []
    for layer in encoder.encoder.layer:
        heads, after_heads = layer.attention.self, layer.attention.output.dense
        roles = [heads.query, heads.key, heads.value]
        blocks += [
            Block(roles, after_heads, heads.attention_head_size, slowness=_HEAD_TIME),
            Block([layer.intermediate.dense], layer.output.dense, 1, _UNITS_AT_ONCE),
        ]
    return blocks


def thin_blocks(blocks: Sequence[Block], losses: Iterable[Tensor], share: float) -> None:
    """Watch the blocks while a sample's losses are computed, then save a share of their time."""
    for loss in losses:
        loss.backward()
    with torch.no_grad():
        for block in blocks:
            block.start_choosing()
        allowed = (1 - share) * sum(block.time for block in blocks)
        while sum(block.time for block in blocks) > allowed:
            cheapest = min(blocks, key=lambda block: block.price)
            if cheapest.price == torch.inf:
                break
            cheapest.switch_off()


def thin(model: str, trees: Path, share: float, output: Path) -> None:
    """Write a packed copy of a model, whose encoder takes `share` less time, judged on `trees`."""
    with tempfile.TemporaryDirectory() as scratch:
        unpack_for_training(model, Path(scratch))
        archive = open_archive(Path(scratch))
        parser = archive.model.requires_grad_(False).eval()
        parser.training = True  # so that it gives a loss alone, while its parts drop nothing out
        random.seed(0)  # for the sampler
        sampler = PieceBudgetSampler(_PIECES)
        batches = MultiProcessDataLoader(
            archive.dataset_reader, str(trees), batch_sampler=sampler, quiet=True
        )
        batches.index_with(parser.vocab)
        losses = (parser(**batch)["loss"] for batch in islice(batches, _BATCHES))
        encoder = parser.text_field_embedder.token_embedder_words.transformer
        thin_blocks(blocks_of(encoder), losses, share)
        weights = {name: tensor.numpy() for name, tensor in parser.state_dict().items()}
        save_arrays(weights, Path(scratch))
        pack(scratch, output)
