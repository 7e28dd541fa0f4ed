"""Which n-grams count for which spans: the twin of `modules/spans/ngram_matches.py`."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy
from numpy import ndarray

from sapar_allen.text.ngrams import find_ngrams, lexicon_form

_LARGEST_LOGIT = 300.0  # double precision holds the product of two such exponentials


class Matches(NamedTuple):
    """One sentence's occurrences of n-grams, by id and then by start."""

    ids: Sequence[int]
    starts: Sequence[int]
    ends: Sequence[int]
    previous: Sequence[int]  # where the same n-gram last began, or -1

    @classmethod
    def find(cls, words: Sequence[str], lexicon: Mapping[str, int], longest: int) -> "Matches":
        found = sorted(find_ngrams(list(map(lexicon_form, words)), lexicon, longest))
        # With none, the padding stands in: it begins and ends past the sentence, inside no span.
        ids, starts, ends = zip(*found or [(0, len(words), len(words) + 1)], strict=True)
        later = range(1, len(ids))
        return cls(
            ids, starts, ends, [-1, *(starts[k - 1] if ids[k - 1] == ids[k] else -1 for k in later)]
        )


def attention_tables(matches: Matches, logits: ndarray, by_length: bool) -> dict[str, ndarray]:
    """Take P, (fences, matches), and return what the graph of spans needs for Eq. 5.

    A span's n-grams are a set, so only the first occurrence inside it counts.
    """
    starts, ends, previous = numpy.array(matches[1:])
    posts = numpy.arange(len(logits))[:, None]
    centred = logits - logits[starts, numpy.arange(len(starts))]
    terms = numpy.exp(centred.clip(-_LARGEST_LOGIT, _LARGEST_LOGIT), dtype=numpy.float64)
    categories = (ends - starts - 1) * by_length
    return {
        "start_terms": ((previous < posts) & (posts <= starts)) / terms,
        "end_terms": (ends <= posts) * terms,
        "categories": numpy.eye(categories.max() + 1)[categories],
    }
