"""The beam constraint that lets a sequence model write nothing but trees."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from allennlp.common.util import END_SYMBOL
from allennlp.nn.beam_search import Constraint
from torch import Tensor

from sapar_allen.trees.linear import LEAF


def most_phrases(length: int) -> int:
    """A bound that ends every search. Real trees have about one phrase a word."""
    return 3 * length + 4


class _Progress(NamedTuple):
    words_left: int
    phrases_left: int
    unclosed: tuple[int, ...] = ()  # the ids of the closing symbols that are due, innermost last
    just_opened: bool = False


class WellFormedTree(Constraint):
    """Brackets match by label, no phrase is empty, and each word gets one leaf."""

    def __init__(self, symbols: Sequence[str], lengths: Sequence[int]) -> None:
        super().__init__()
        ids = {symbol: index for index, symbol in enumerate(symbols)}
        self._lengths = lengths
        self._leaf, self._end = ids[LEAF], ids[END_SYMBOL]
        self._closer = {
            ids[symbol]: ids[f"){symbol[1:]}"] for symbol in symbols if symbol.startswith("(")
        }

    def init_state(self, batch_size: int) -> Any:
        return [[_Progress(length, most_phrases(length))] for length in self._lengths]

    def apply(self, state: Any, class_log_probabilities: Tensor) -> Tensor:
        rows = [progress for beams in state for progress in beams]
        allowed = torch.zeros(len(rows), class_log_probabilities.size(-1), dtype=torch.bool)
        may_open = torch.tensor([row.words_left > 0 and row.phrases_left > 0 for row in rows])
        allowed[:, list(self._closer)] = may_open.unsqueeze(1)
        allowed[:, self._leaf] = torch.tensor([row.words_left > 0 for row in rows])
        allowed[range(len(rows)), [self._way_out(row) for row in rows]] = True
        allowed = allowed.view_as(class_log_probabilities).to(class_log_probabilities.device)
        return class_log_probabilities.masked_fill(~allowed, -torch.inf)

    def update_state(
        self, state: Any, last_prediction: Tensor, last_backpointer: Tensor | None = None
    ) -> Any:
        parents = (
            torch.zeros_like(last_prediction) if last_backpointer is None else last_backpointer
        )
        return [
            [self._after(beams[parent], symbol) for parent, symbol in zip(*moves, strict=True)]
            for beams, *moves in zip(state, parents.tolist(), last_prediction.tolist(), strict=True)
        ]

    def _way_out(self, progress: _Progress) -> int:
        """Return the symbol that leads most directly to the end."""
        if progress.unclosed and not progress.just_opened:
            return progress.unclosed[-1]
        return self._leaf if progress.words_left > 0 else self._end

    def _after(self, progress: _Progress, symbol: int) -> _Progress:
        words, phrases, unclosed, _ = progress
        if symbol in self._closer:
            return _Progress(words, phrases - 1, (*unclosed, self._closer[symbol]), True)
        if symbol == self._leaf:
            return _Progress(words - 1, phrases, unclosed)
        return _Progress(words, phrases, unclosed[:-1])
