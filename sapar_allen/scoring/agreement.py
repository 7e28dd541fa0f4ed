"""The high-confidence corpus of Vinyals et al. (2015): trees on which two parsers agree."""

import logging
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b

from sapar_allen.trees.escapes import plain_text
from sapar_allen.trees.tree import Tree

logger = logging.getLogger(__name__)

_FILLED = 0.95  # the share of a default sample that must be there to take


def agreed(first: Iterable[Tree], second: Iterable[Tree]) -> Iterator[Tree]:
    """Yield the trees of `first` whose words and brackets `second` has too. Tags may differ.

    Trees meet by content, so a gap in either file cannot put them out of step.
    """
    unused = Counter(map(_digest, second))
    for tree in first:
        key = _digest(tree)
        if unused[key]:
            unused[key] -= 1
            yield tree


def resample(
    lengths: Sequence[int], model: Iterable[int], size: int | None, seed: int
) -> list[int]:
    """Choose sentences so that their lengths are spread as another corpus's, and return indices.

    Each sentence is chosen at most once, so a length that is too scarce falls short.

    Args:
        lengths: The length of each sentence to choose from.
        model: The length of each sentence of the corpus to imitate.
        size: How many to choose. With None, it is the largest number at which the lengths that
            occur at all are 95% filled.
        seed: Seeds the choice among sentences of one length.
    """
    pools = defaultdict(list)
    for index, length in enumerate(lengths):
        pools[length].append(index)
    counts = Counter(model)
    shares = {length: count / counts.total() for length, count in counts.items()}
    if size is None:
        reachable = sum(share for length, share in shares.items() if pools[length])
        size = len(lengths)
        while size and _filled_share(size, pools, shares) < _FILLED * reachable:
            size -= max(1, size // 1000)
    draw = random.Random(seed)
    chosen = []
    due = 0.5  # carries each quota's fraction on to the next
    for length, share in sorted(shares.items()):
        quota, due = divmod(due + share * size, 1)
        chosen += draw.sample(pools[length], min(int(quota), len(pools[length])))
    if len(chosen) < _FILLED * size:
        logger.warning(
            "some lengths are scarce: %d of %d places stay empty", size - len(chosen), size
        )
    return sorted(chosen)


def _filled_share(size: int, pools: dict[int, list[int]], shares: dict[int, float]) -> float:
    """Return the share of a sample of this size that the sentences at hand can fill."""
    return sum(min(len(pools[length]) / size, share) for length, share in shares.items())


def _digest(tree: Tree) -> bytes:
    """Return a short fingerprint of a tree's plain words and its brackets."""
    content = repr(([*map(plain_text, tree.words)], [*map(tuple, tree.brackets)]))
    return blake2b(content.encode(), digest_size=12).digest()
