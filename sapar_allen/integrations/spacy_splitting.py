"""Cut a doc's tokens anew, into the words that a model's own splitter finds."""

from bisect import bisect_left, bisect_right
from itertools import pairwise

from spacy.tokens import Doc

from sapar_allen.text.words import Segmenter, find_words

_NO_ONE_LANGUAGE = ("xx", "mul")


def has_provisional_tokens(doc: Doc) -> bool:
    """Say if a doc is as `spacy.blank("xx")` leaves it: cut at spaces and marks, with no tags."""
    is_annotated = any(map(doc.has_annotation, ("TAG", "POS", "DEP", "ENT_IOB")))
    return doc.lang_ in _NO_ONE_LANGUAGE and not is_annotated


def cut_into_words(doc: Doc, segmenter: Segmenter) -> None:
    """Split and merge a doc's tokens in place, until each is one of the segmenter's words."""
    found = find_words(doc.text, segmenter)
    with doc.retokenize() as retokenizer:
        for token in doc:
            first = bisect_right(found.offsets, token.idx)
            last = bisect_left(found.offsets, token.idx + len(token))
            if first < last:
                cuts = [token.idx, *found.offsets[first:last], token.idx + len(token)]
                parts = [
                    token.text[start - token.idx : end - token.idx] for start, end in pairwise(cuts)
                ]
                retokenizer.split(token, parts, [(token, place) for place in range(len(parts))])
    with doc.retokenize() as retokenizer:
        for word, offset in zip(*found, strict=True):
            tokens = doc.char_span(offset, offset + len(word))
            if tokens is not None and len(tokens) > 1:
                retokenizer.merge(tokens)
