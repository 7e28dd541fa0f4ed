"""Keep a chart to the trees that obey rules about single spans."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from sapar_allen.chart.labelled import EMPTY, SpanScores, look_up

IMPOSSIBLE = -1e20  # finite, so that gradients stay defined, with room to be added up in fp32

Allowed = tuple[bool, ...]  # by label


class Mask(NamedTuple):
    """The labels that one sentence's spans may take. A span that may not be EMPTY is required."""

    usual: Allowed
    special: Mapping[tuple[int, int], Allowed]


def masked(score: SpanScores, masks: Sequence[Mask], lengths: Tensor) -> SpanScores:
    """Return scores under which any tree that breaks a mask is IMPOSSIBLE.

    A binary tree in which nothing crosses a span must have that span. So the spans that cross a
    required one may take no label, not even EMPTY.
    """
    fences = int(lengths.max()) + 1
    nothing = 0
    kinds = {(False,) * len(masks[0].usual): nothing}
    chart = torch.empty(len(masks), fences, fences, dtype=torch.long)
    for row, (usual, special) in zip(chart, masks, strict=True):
        row.fill_(kinds.setdefault(usual, len(kinds)))
        for span, allowed in special.items():
            row[span] = kinds.setdefault(allowed, len(kinds))
        for start, end in (span for span, allowed in special.items() if not allowed[EMPTY]):
            row[:start, start + 1 : end] = row[start + 1 : end, end + 1 :] = nothing
    chart, barred = chart.to(lengths.device), ~torch.tensor(list(kinds), device=lengths.device)
    return lambda starts, ends: score(starts, ends).masked_fill(
        barred[look_up(chart, starts, ends)], IMPOSSIBLE
    )
