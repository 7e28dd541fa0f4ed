"""Batches of similar length and bounded cost."""

import random
from collections.abc import Iterator, Sequence

from allennlp.data import Instance
from allennlp.data.samplers import BatchSampler


def piece_count(instance: Instance) -> int:
    """Return an indexed sentence's length in word pieces, or in words if it has no pieces."""
    return max(instance["tokens"].get_padding_lengths().values())


def batches_within(budget: int, sizes: Sequence[int], noise: float = 0.0) -> list[list[int]]:
    """Group indices by size, so that a padded batch fits the budget or is one item alone."""
    keys = [size * random.uniform(1 - noise, 1 + noise) for size in sizes] if noise else sizes
    batches: list[list[int]] = []
    longest = 0
    for index in sorted(range(len(sizes)), key=keys.__getitem__):
        longest = max(longest, sizes[index])
        if not batches or longest * (len(batches[-1]) + 1) > budget:
            batches.append([])
            longest = sizes[index]
        batches[-1].append(index)
    return batches


@BatchSampler.register("piece_budget")
class PieceBudgetSampler(BatchSampler):
    """Like `max_tokens_sampler`, but counts word pieces, which are what the encoder pads."""

    def __init__(self, max_pieces: int, padding_noise: float = 0.1, shuffle: bool = True) -> None:
        self._max_pieces = max_pieces
        self._noise = padding_noise if shuffle else 0.0
        self._shuffle = shuffle

    def get_batch_indices(self, instances: Sequence[Instance]) -> Iterator[list[int]]:
        sizes = [piece_count(instance) for instance in instances]
        batches = batches_within(self._max_pieces, sizes, self._noise)
        if self._shuffle:
            random.shuffle(batches)
        return iter(batches)

    def get_num_batches(self, instances: Sequence[Instance]) -> int:
        return sum(1 for _ in self.get_batch_indices(instances))
