"""A doc's sentences, which are marked first if no component has done that."""

import io
from bisect import bisect_left

import numpy
from spacy.attrs import SENT_START
from spacy.pipeline import Sentencizer
from spacy.tokens import Doc, Span

from sapar_allen.integrations.spacy_words import Word, words_of
from sapar_allen.parsing.engine import Engine
from sapar_allen.text.sentences import Cut, split_sentences
from sapar_allen.text.words import Segmenter


def sentences_of(doc: Doc, engine: Engine) -> list[tuple[Span, list[Word]]]:
    """Return each sentence that has words, with them. Only English rules join hyphens."""
    segmenter = engine.request.segmenter
    abilities = engine.backend.abilities
    if not doc.has_annotation("SENT_START"):
        if segmenter is None or abilities.splits_words:
            _mark_sentences(doc, segmenter)
        else:
            Sentencizer()(doc)
    splits_hyphens = abilities.splits_hyphens or segmenter is not None
    rows = ((span, [token for token in span if not token.is_space]) for span in doc.sents)
    return [
        (span, words_of(tokens, splits_hyphens=splits_hyphens)) for span, tokens in rows if tokens
    ]


def _mark_sentences(doc: Doc, segmenter: Segmenter | None) -> None:
    """Mark the first token of each of a doc's sentences, by our own rules.

    spaCy's own sentencizer would give an opening quote or parenthesis to the sentence before.
    """
    sentences = split_sentences(io.StringIO(doc.text, newline=""), segmenter)
    starts = [sentence.start for sentence in sentences if isinstance(sentence, Cut)]
    offsets = [token.idx for token in doc]
    firsts = {0, *(bisect_left(offsets, start) for start in starts[1:])}
    # Setting each token's own attribute would take quadratic time.
    marks = numpy.array([1 if token.i in firsts else -1 for token in doc])
    doc.from_array([SENT_START], marks.astype(numpy.uint64))
