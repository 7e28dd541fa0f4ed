"""Build an n-gram lexicon by PMI segmentation (the paper's Appendix A), and find its entries."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

from sapar_allen.trees.escapes import plain_text

NAMESPACE = "ngrams"
DELIMITER = ""  # the form of punctuation, which is part of no n-gram


@lru_cache(maxsize=2**15)
def lexicon_form(word: str) -> str:
    """Return the word as it stands in an entry, where spaces part the words."""
    text = plain_text(word).lower()
    return "_".join(text.split()) if any(map(str.isalnum, text)) else DELIMITER


def count_segments(
    sentences: Sequence[Sequence[str]], *, threshold: float, min_pair_count: int
) -> Counter[tuple[str, ...]]:
    """Cut sentences of lexicon forms wherever two neighbours' PMI is not above the threshold."""
    words = Counter(word for sentence in sentences for word in sentence if word != DELIMITER)
    pairs = Counter(
        pair for sentence in sentences for pair in pairwise(sentence) if DELIMITER not in pair
    )
    word_total, pair_total = words.total(), pairs.total()
    joined = {
        (first, second)
        for (first, second), count in pairs.items()
        if count >= min_pair_count
        and math.log(count * word_total**2 / (pair_total * words[first] * words[second]))
        > threshold
    }
    segments: Counter[tuple[str, ...]] = Counter()
    for sentence in sentences:
        start = 0
        for end in range(1, len(sentence) + 1):
            if tuple(sentence[end - 1 : end + 1]) not in joined:
                if sentence[start] != DELIMITER:
                    segments[tuple(sentence[start:end])] += 1
                start = end
    return segments


def count_occurrences(
    sentences: Sequence[Sequence[str]], ngrams: Sequence[str], max_length: int
) -> dict[str, int]:
    ids = {ngram: number for number, ngram in enumerate(ngrams)}
    matches = (match for forms in sentences for match in find_ngrams(forms, ids, max_length))
    return Counter(ngrams[number] for number, _, _ in matches)


def find_ngrams(
    forms: Sequence[str], lexicon: Mapping[str, int], max_length: int
) -> Iterator[tuple[int, int, int]]:
    """Yield the id, start and end of every occurrence of an entry, overlapping ones too."""
    for start in range(len(forms)):
        ngram = ""
        for end, form in enumerate(forms[start : start + max_length], start + 1):
            if form == DELIMITER:
                break
            ngram = f"{ngram} {form}" if ngram else form
            if ngram in lexicon:
                yield lexicon[ngram], start, end
