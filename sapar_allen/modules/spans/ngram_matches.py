"""Which of a sentence's n-gram occurrences count for which spans: the set C of Section 2.2."""

from typing import NamedTuple

import torch
from torch import Tensor

NO_NGRAM = 0  # the id that pads
_MANY = 2**30  # more than there are ids, or words


class Matches(NamedTuple):
    """The places in a batch where the lexicon's n-grams occur, each over `tokens[start:end]`.

    Each tensor has the shape (batch, matches).
    """

    ids: Tensor  # in the lexicon
    starts: Tensor
    ends: Tensor
    previous: Tensor  # where the same n-gram last began, or -1

    @classmethod
    def of(cls, ngrams: Tensor) -> "Matches":
        """Return the matches in rows of id, start and end, (batch, matches, 3), of any order.

        They come back sorted by id and then by start, with the padding last.
        """
        ids, starts, _ = ngrams.unbind(-1)
        sort_keys = ids.masked_fill(ids == NO_NGRAM, _MANY) * _MANY + starts
        order = sort_keys.argsort(dim=1)
        ids, starts, ends = ngrams.gather(1, order.unsqueeze(-1).expand_as(ngrams)).unbind(-1)
        before = starts[:, :-1].masked_fill(ids[:, 1:] != ids[:, :-1], -1)
        previous = torch.cat([torch.full_like(starts[:, :1], -1), before], dim=1)
        return cls(ids, starts, ends, previous)

    def where(self, chosen: Tensor) -> "Matches":
        """Return the chosen occurrences, with as little padding as the batch allows."""
        chosen = chosen & (self.ids != NO_NGRAM)
        count = int(chosen.sum(1).max())
        _, order = chosen.to(torch.uint8).sort(dim=1, descending=True, stable=True)
        columns = (self.ids * chosen, self.starts, self.ends, self.previous)
        return Matches(*(column.gather(1, order[:, :count]) for column in columns))

    def inside(self, starts: Tensor, ends: Tensor, fences: int) -> Tensor:
        """Say if each match counts for each half-open span, as (batch, spans, matches)."""
        may_start, may_end = self.by_fencepost(fences)
        rows = torch.arange(len(starts), device=starts.device).unsqueeze(1)
        return may_start[rows, starts] & may_end[rows, ends]

    def by_fencepost(self, fences: int) -> tuple[Tensor, Tensor]:
        """Say for each fencepost if a span that starts there, or ends there, can have each match.

        A span's n-grams are a set, so only the first occurrence inside it counts. Both results have
        the shape (batch, fences, matches).
        """
        posts = torch.arange(fences, device=self.ids.device).view(1, -1, 1)
        ids, starts, ends, previous = (column.unsqueeze(1) for column in self)
        may_start = (previous < posts) & (posts <= starts)
        may_end = (ends <= posts) & (ids != NO_NGRAM)
        return may_start, may_end
