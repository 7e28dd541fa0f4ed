"""Batches of similar length and bounded cost, for parsing and training alike."""

import random
from collections.abc import Sequence


def batches_within(budget: int, sizes: Sequence[int], noise: float = 0.0) -> list[list[int]]:
    """Group items of similar size into batches, and return the indices in each.

    Args:
        budget: The most that a padded batch may hold: its items times its largest size. An item
            that is larger still is a batch alone.
        sizes: Each item's size.
        noise: The share by which a size may be changed at random for sorting, so that batches vary.
    """
    keys: Sequence[float] = sizes
    if noise:
        keys = [size * random.uniform(1 - noise, 1 + noise) for size in sizes]
    batches: list[list[int]] = []
    longest = 0
    for index in sorted(range(len(sizes)), key=keys.__getitem__):
        longest = max(longest, sizes[index])
        if not batches or longest * (len(batches[-1]) + 1) > budget:
            batches.append([])
            longest = sizes[index]
        batches[-1].append(index)
    return batches
