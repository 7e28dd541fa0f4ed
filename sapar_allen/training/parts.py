"""Run each training batch in parts, and add up their gradients.

A batch of random sentences is padded to its longest, so one long sentence can take many times the
memory that the batch needs. Parts of similar length bound the memory, and have little padding.
"""

import math
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch
from allennlp.data import Instance, TensorDict
from allennlp.nn.util import move_to_device
from allennlp.training import GradientDescentTrainer, TrainerCallback
from torch import Tensor

from sapar_allen.data.batching import piece_count
from sapar_allen.models.share import Share

# On a CPU, one more part takes about as long as this many more word pieces, since each part reads
# all the weights and adds to all the gradients.
_PART_COST_ON_A_CPU = 25


def cheapest_parts(sizes: Sequence[int], budget: int, part_cost: int) -> list[list[int]]:
    """Group the indices of `sizes` into the parts that cost the least in all, the longest first.

    A part is padded to its longest item, and costs that padded size plus `part_cost`. Its padded
    size is within `budget`, unless it is one item alone.
    """
    order = sorted(range(len(sizes)), key=sizes.__getitem__)
    # For the shortest k items: their least cost, and where their last part then starts.
    least_cost = [0.0] + [math.inf] * len(order)
    last_start = [0] * (len(order) + 1)
    for end in range(1, len(order) + 1):
        longest = sizes[order[end - 1]]
        most_items = max(1, budget // longest)
        for start in range(max(0, end - most_items), end):
            cost = least_cost[start] + (end - start) * longest + part_cost
            if cost < least_cost[end]:
                least_cost[end], last_start[end] = cost, start

    parts = []
    end = len(order)
    while end:
        parts.append(order[last_start[end] : end])
        end = last_start[end]
    return parts


class BatchWithParts(dict):
    """An ordinary batch, which also has its sentences in `parts`, each a smaller batch."""

    parts: list[TensorDict]


class PartsCollator:
    """Turns instances into a `BatchWithParts`, by means of a data loader's own collator."""

    def __init__(
        self, collate: Callable[[list[Instance]], TensorDict], max_pieces: int, part_cost: int
    ) -> None:
        self._collate = collate
        self._max_pieces = max_pieces
        self._part_cost = part_cost

    def __call__(self, instances: list[Instance]) -> BatchWithParts:
        """Return the whole batch, with its parts, each of which knows its `share`."""
        batch = BatchWithParts(self._collate(instances))
        batch.parts = []
        sizes = [piece_count(instance) for instance in instances]
        for indices in cheapest_parts(sizes, self._max_pieces, self._part_cost):
            part = self._collate([instances[index] for index in indices])
            part["share"] = Share.of(part["sentences"], batch["sentences"])
            batch.parts.append(part)
        return batch


@TrainerCallback.register("in_parts")
class InParts(TrainerCallback):
    """Runs each training batch in parts of at most `max_pieces` word pieces, padding included.

    The gradient is the whole batch's. A sentence that is longer than that is a part of its own.
    """

    def __init__(self, serialization_dir: str, max_pieces: int = 1200) -> None:
        super().__init__(serialization_dir)
        self._max_pieces = max_pieces

    def on_start(
        self, trainer: GradientDescentTrainer, is_primary: bool = True, **kwargs: Any
    ) -> None:
        """Have the loader cut each batch into parts, and the trainer run those."""
        part_cost = self._max_pieces  # a GPU would be idle on a small part, so it gets few
        if trainer.cuda_device.type == "cpu":
            part_cost = _PART_COST_ON_A_CPU
        loader = trainer.data_loader
        loader.collate_fn = PartsCollator(loader.collate_fn, self._max_pieces, part_cost)
        self.trainer = trainer
        self._run_whole = trainer.batch_outputs
        trainer.batch_outputs = self._batch_outputs

    def on_backward(self, *args: Any, **kwargs: Any) -> bool:
        """Tell the trainer that the gradients have been added up already."""
        return True

    def _batch_outputs(self, batch: BatchWithParts, for_training: bool) -> dict[str, Tensor]:
        """Stand in for the trainer's method. In training, return the sums of the parts' losses."""
        if not for_training:
            return self._run_whole(batch, for_training)
        totals: dict[str, Tensor] = {}
        for part in batch.parts:
            is_last = part is batch.parts[-1]
            with self._exchanging_gradients(is_last):
                outputs = self._run_whole(move_to_device(part, self.trainer.cuda_device), True)
                if "reg_loss" in outputs and not is_last:  # a regulariser counts once a batch
                    penalty = outputs.pop("reg_loss")
                    outputs["loss"] = outputs["loss"] - penalty
                self._backward(outputs["loss"])
            for name in outputs.keys() & {"loss", "reg_loss"}:
                totals[name] = totals.get(name, 0) + outputs[name].detach()
        return totals

    def _backward(self, loss: Tensor) -> None:
        """Add one part's gradients, scaled as the trainer would scale them."""
        loss = loss / self.trainer._num_gradient_accumulation_steps
        if self.trainer._scaler is not None:
            loss = self.trainer._scaler.scale(loss)
        with torch.autocast(self.trainer.cuda_device.type, enabled=False):
            loss.backward()

    def _exchanging_gradients(self, is_last: bool) -> AbstractContextManager:
        """Have distributed workers meet once a batch, since their numbers of parts differ."""
        if self.trainer._distributed and not is_last:
            return self.trainer._pytorch_model.no_sync()
        return nullcontext()
