"""Batches of similar length and bounded cost, for parsing and training alike."""

import random
from collections.abc import Sequence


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
