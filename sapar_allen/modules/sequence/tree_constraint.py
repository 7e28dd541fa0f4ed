"""The beam constraint that lets a sequence model write nothing but trees."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from allennlp.common.util import END_SYMBOL
from allennlp.nn.beam_search import Constraint
from torch import Tensor

from sapar_allen.trees.linear import LEAF


def most_phrases(length: int) -> int:
    """Return the most phrases that a search may open over `length` words.

    This bound ends every search. Real trees have about one phrase a word.
    """
    return 3 * length + 4


class _Progress(NamedTuple):
    """How far one beam has come in writing its tree."""

    words_left: int
    phrases_left: int
    unclosed: tuple[int, ...] = ()  # the ids of the closing symbols that are due, innermost last
    just_opened: bool = False


_Beams = list[list[_Progress]]  # by sentence, and then by beam


class WellFormedTree(Constraint):
    """Bars, at each step of a beam search, the symbols that could lead to no tree.

    Brackets match by label, no phrase is empty, and each word gets one leaf.

    Args:
        symbols: The decoder's symbols, by id.
        lengths: The number of words in each sentence of the batch.
    """

    def __init__(self, symbols: Sequence[str], lengths: Sequence[int]) -> None:
        super().__init__()
        ids = {symbol: index for index, symbol in enumerate(symbols)}
        self._lengths = lengths
        self._leaf, self._end = ids[LEAF], ids[END_SYMBOL]
        self._closer = {
            ids[symbol]: ids[f"){symbol[1:]}"] for symbol in symbols if symbol.startswith("(")
        }

    def init_state(self, batch_size: int) -> _Beams:
        """Start each sentence with one beam, which has written nothing."""
        return [[_Progress(length, most_phrases(length))] for length in self._lengths]

    def apply(self, state: _Beams, class_log_probabilities: Tensor) -> Tensor:
        """Give no probability to the symbols that a beam may not write next."""
        rows = [progress for beams in state for progress in beams]
        allowed = torch.zeros(len(rows), class_log_probabilities.size(-1), dtype=torch.bool)
        may_open = torch.tensor([row.words_left > 0 and row.phrases_left > 0 for row in rows])
        allowed[:, list(self._closer)] = may_open.unsqueeze(1)
        allowed[:, self._leaf] = torch.tensor([row.words_left > 0 for row in rows])
        allowed[range(len(rows)), [self._way_out(row) for row in rows]] = True
        allowed = allowed.view_as(class_log_probabilities).to(class_log_probabilities.device)
        return class_log_probabilities.masked_fill(~allowed, -torch.inf)

    def update_state(
        self, state: _Beams, last_prediction: Tensor, last_backpointer: Tensor | None = None
    ) -> _Beams:
        """Move each beam on by the symbol that it has just written."""
        if last_backpointer is None:  # at the first step, all beams come from the one start
            last_backpointer = torch.zeros_like(last_prediction)
        updated = []
        by_sentence = zip(state, last_backpointer.tolist(), last_prediction.tolist(), strict=True)
        for beams, parents, symbols in by_sentence:
            moves = zip(parents, symbols, strict=True)
            updated.append([self._after(beams[parent], symbol) for parent, symbol in moves])
        return updated

    def _way_out(self, progress: _Progress) -> int:
        """Return the symbol that leads most directly to the end."""
        if progress.unclosed and not progress.just_opened:
            return progress.unclosed[-1]
        return self._leaf if progress.words_left > 0 else self._end

    def _after(self, progress: _Progress, symbol: int) -> _Progress:
        """Return a beam's progress once it has written one more symbol."""
        words, phrases, unclosed, _ = progress
        if symbol in self._closer:
            return _Progress(words, phrases - 1, (*unclosed, self._closer[symbol]), True)
        if symbol == self._leaf:
            return _Progress(words - 1, phrases, unclosed)
        return _Progress(words, phrases, unclosed[:-1])
