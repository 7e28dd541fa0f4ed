"""Batch samplers, which decide what sentences are trained on together."""

import math
import random
from collections.abc import Iterator, Sequence

from allennlp.data import Instance
from allennlp.data.samplers import BatchSampler
from more_itertools import chunked

from sapar_allen.features.batches import batches_within


def piece_count(instance: Instance) -> int:
    """Return an indexed sentence's length in word pieces, or in words if it has no pieces."""
    return max(instance["tokens"].get_padding_lengths().values())


@BatchSampler.register("piece_budget")
class PieceBudgetSampler(BatchSampler):
    """Batches sentences of similar length, up to `max_pieces` word pieces with the padding.

    It is like `max_tokens_sampler`, but counts word pieces, which are what the encoder pads.
    `padding_noise` blurs the lengths, so that the batches differ between epochs. Without `shuffle`
    there is no noise.
    """

    def __init__(self, max_pieces: int, padding_noise: float = 0.1, shuffle: bool = True) -> None:
        self._max_pieces = max_pieces
        self._noise = padding_noise if shuffle else 0.0
        self._shuffle = shuffle

    def get_batch_indices(self, instances: Sequence[Instance]) -> Iterator[list[int]]:
        """Return one epoch's batches."""
        sizes = [piece_count(instance) for instance in instances]
        batches = batches_within(self._max_pieces, sizes, self._noise)
        if self._shuffle:
            random.shuffle(batches)
        return iter(batches)

    def get_num_batches(self, instances: Sequence[Instance]) -> int:
        """Count the batches of one draw. With noise, another draw can differ."""
        return sum(1 for _ in self.get_batch_indices(instances))


@BatchSampler.register("epoch_parts")
class EpochPartsSampler(BatchSampler):
    """Batches in random order, not sorted by length. One pass lasts `parts` epochs.

    AllenNLP validates once an epoch, so this is how to validate several times a pass.
    """

    def __init__(self, batch_size: int, parts: int = 4) -> None:
        self._batch_size = batch_size
        self._parts = parts
        self._waiting: list[list[int]] = []

    def get_batch_indices(self, instances: Sequence[Instance]) -> Iterator[list[int]]:
        """Yield one epoch's batches, going on from where the last epoch stopped."""
        for _ in range(self.get_num_batches(instances)):
            if not self._waiting:
                order = random.sample(range(len(instances)), len(instances))
                self._waiting = list(chunked(order, self._batch_size))
            yield self._waiting.pop()

    def get_num_batches(self, instances: Sequence[Instance]) -> int:
        """Return the number of batches in an epoch, which is one part of a pass."""
        return math.ceil(len(instances) / self._batch_size / self._parts)

    def get_batch_size(self) -> int:
        """Return the number of sentences in a full batch."""
        return self._batch_size
