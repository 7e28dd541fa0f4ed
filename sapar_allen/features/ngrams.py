"""Find the lexicon's n-grams in a sentence. `data/lexicon.py` builds that lexicon."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from sapar_allen.trees.escapes import plain_text

NAMESPACE = "ngrams"
DELIMITER = ""  # the form of punctuation, which is part of no n-gram


@lru_cache(maxsize=2**15)
def lexicon_form(word: str) -> str:
    """Return a word as the lexicon spells it: plain and in lower case. Punctuation is `DELIMITER`.

    Spaces part the words of an entry, so any within a word become underscores.
    """
    text = plain_text(word).lower()
    return "_".join(text.split()) if any(map(str.isalnum, text)) else DELIMITER


def find_ngrams(
    forms: Sequence[str], lexicon: Mapping[str, int], max_length: int
) -> Iterator[tuple[int, int, int]]:
    """Yield the id, start and end of every occurrence of an entry, overlapping ones too.

    Args:
        forms: A sentence's words, each in its `lexicon_form`.
        lexicon: The id of each entry.
        max_length: The most words that an entry can have.
    """
    for start in range(len(forms)):
        ngram = ""
        for end, form in enumerate(forms[start : start + max_length], start + 1):
            if form == DELIMITER:
                break
            ngram = f"{ngram} {form}" if ngram else form
            if ngram in lexicon:
                yield lexicon[ngram], start, end
