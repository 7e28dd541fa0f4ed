"""CYK as a textbook gives it. The tutorial walks through it, and the tests hold `cyk.py` to it."""

from collections.abc import Sequence

# chart[start][end] is the score of the best label of words[start:end]. A span's label does not
# depend on any other's, so it is chosen before the search.
Chart = Sequence[Sequence[float]]


def cyk(chart: Chart, length: int) -> tuple[float, list[tuple[int, int]]]:
    """Return the best binary tree's score and its spans, parents first, in O(n^3) time."""
    best: dict[tuple[int, int], float] = {}  # the score of the best tree over each span
    split: dict[tuple[int, int], int] = {}  # where that tree's two children meet
    for width in range(1, length + 1):
        for start in range(length - width + 1):
            end = start + width
            best[start, end] = chart[start][end]
            if width > 1:
                children = {k: best[start, k] + best[k, end] for k in range(start + 1, end)}
                split[start, end] = max(children, key=children.__getitem__)
                best[start, end] += children[split[start, end]]

    def spans(start: int, end: int) -> list[tuple[int, int]]:
        if end - start == 1:
            return [(start, end)]
        middle = split[start, end]
        return [(start, end), *spans(start, middle), *spans(middle, end)]

    return best[0, length], spans(0, length)
