"""A doc's sentences as the parser's input. They are marked first if no component has done that."""

import io
from bisect import bisect_left
from collections.abc import Iterator
from operator import itemgetter

import numpy
from more_itertools import split_when
from spacy.attrs import IDX, SENT_START
from spacy.pipeline import Sentencizer
from spacy.tokens import Doc, Span, Token

from sapar_allen.inputs.items import Input
from sapar_allen.integrations.spacy_splitting import cut_into_words, has_provisional_tokens
from sapar_allen.integrations.spacy_words import Word, words_of
from sapar_allen.parsing.engine import Engine
from sapar_allen.text.context import with_contexts
from sapar_allen.text.sentence import Sentence
from sapar_allen.text.sentences import Cut, split_sentences
from sapar_allen.text.words import Segmenter, SentenceFinder

_Row = tuple[Span, list[Word]]  # a sentence, and its words


def sentences_of(doc: Doc, text: str, engine: Engine) -> list[_Row]:
    """Return each sentence that has words, with them. Only English rules join hyphens."""
    segmenter = engine.request.segmenter
    abilities = engine.backend.abilities
    is_learned = isinstance(segmenter, SentenceFinder)
    needs_sentences = not doc.has_annotation("SENT_START")
    if isinstance(segmenter, SentenceFinder) and has_provisional_tokens(doc):
        cut_into_words(doc, segmenter)
    if needs_sentences:
        if segmenter is None or abilities.splits_words or is_learned:
            _mark_sentences(doc, text, segmenter)
        else:
            Sentencizer()(doc)
    splits_hyphens = abilities.splits_hyphens or segmenter is not None
    rows = ((span, [token for token in span if not token.is_space]) for span in doc.sents)
    return [
        (span, words_of(tokens, splits_hyphens=splits_hyphens)) for span, tokens in rows if tokens
    ]


def inputs_of(
    doc: Doc, text: str, rows: list[_Row], *, is_raw: bool, with_tags: bool
) -> Iterator[Input]:
    """Yield the parser's input for each of a doc's sentences.

    Args:
        text: The doc's, which spaCy would join anew each time that it is asked.
        rows: What `sentences_of` gives.
        is_raw: Whether the model is to find the words.
        with_tags: Whether to give it the doc's POS tags. A word has that of its last token.
    """
    with_tags = with_tags and not is_raw and doc.has_annotation("TAG")
    paragraphs = (
        [(words, text[span.start_char : span.end_char]) for span, words in paragraph]
        for paragraph in split_when(rows, _are_on_different_lines)
    )
    for (words, typed), context in with_contexts(paragraphs, itemgetter(1)):
        if is_raw:
            yield Input(Sentence(text=typed), context=context)
            continue
        texts = ["".join([token.text for token in word]) for word in words]
        sentence = Sentence(texts, spaces=[_has_space_after(word[-1]) for word in words])
        tags = [word[-1].tag_ for word in words] if with_tags else None
        yield Input(sentence, {"pos_tags": tags} if tags else {}, context=context)


def _are_on_different_lines(before: _Row, after: _Row) -> bool:
    last, first = before[1][-1][-1], after[1][0][0]
    return "\n" in last.doc[last.i : first.i].text


def _has_space_after(token: Token) -> bool:
    """Say if white space follows a token. A line's end is a token of its own."""
    if token.whitespace_:
        return True
    return token.i + 1 < len(token.doc) and token.nbor().is_space


def _mark_sentences(doc: Doc, text: str, segmenter: Segmenter | None) -> None:
    """Mark the first token of each of a doc's sentences, by our own rules.

    spaCy's own sentencizer would give an opening quote or parenthesis to the sentence before.
    """
    sentences = split_sentences(io.StringIO(text, newline=""), segmenter)
    starts = [sentence.start for sentence in sentences if isinstance(sentence, Cut)]
    offsets = doc.to_array(IDX).tolist()
    firsts = {0, *(bisect_left(offsets, start) for start in starts[1:])}
    # Setting each token's own attribute would take quadratic time.
    marks = numpy.array([1 if place in firsts else -1 for place in range(len(doc))])
    doc.from_array([SENT_START], marks.astype(numpy.uint64))
