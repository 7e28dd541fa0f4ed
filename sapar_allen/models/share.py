"""What a part of a batch weighs in the whole batch's loss."""

from collections.abc import Sequence
from typing import NamedTuple

from sapar_allen.data.fields import Example


class Share(NamedTuple):
    """The fractions of a batch's sentences, and of its words, that are in one of its parts.

    A loss that is a mean over sentences is weighed by the first, and a mean over words by the
    second. The parts' losses then add up to the whole batch's.
    """

    sentences: float
    words: float

    @classmethod
    def of(cls, part: Sequence[Example], batch: Sequence[Example]) -> "Share":
        """Return the share that `part` has of `batch`."""
        part_words = sum(len(sentence.words) for sentence in part)
        batch_words = sum(len(sentence.words) for sentence in batch)
        return cls(len(part) / len(batch), part_words / batch_words)


WHOLE_BATCH = Share(sentences=1.0, words=1.0)
