"""Teach a splitter the words and sentences of a treebank that has its typed text."""

import random
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy
from numpy import ndarray
from scipy.sparse import csr_matrix
from sklearn.svm import LinearSVC

from sapar_allen.archive.configs import read_config, word_encoders
from sapar_allen.archive.run_files import encoder_file
from sapar_allen.data.indexer import TransformerWordsIndexer
from sapar_allen.features.pieces import WordPieces
from sapar_allen.features.sentence_pieces import load_pieces
from sapar_allen.features.splitting.clues import BITS, clues_of
from sapar_allen.features.splitting.letters import letters_of
from sapar_allen.features.splitting.splitter import FILE, sentence_gaps
from sapar_allen.patterns import lazy_regex
from sapar_allen.trees.syntax import Typed

_MOST_IN_A_PARAGRAPH = 5  # sentences
_NO_SPACE_AFTER = lazy_regex(r"[。！？][」』”）]?$")
# Most gaps are plain: a space before a letter, or two letters of an alphabet. A share will do.
_PLAIN_GAP = lazy_regex(
    r"(?![\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Arabic}\p{Hebrew}])[\p{L}\p{M}]{2}"
)
_PLAIN_SHARE = 0.2
_LARGEST_WEIGHT = 40  # coarser steps would cost accuracy, and finer ones space


def add_splitter(folder: Path, treebanks: Iterable[Sequence[Typed]]) -> None:
    """Learn a splitter, and keep it in the folder of a run or of an archive that is not packed."""
    (encoder,) = word_encoders(read_config(folder)).values()
    TransformerWordsIndexer(encoder["model_name"], str(folder))  # it leaves its tokenizer there
    tokenizer = encoder_file(str(folder), encoder["model_name"], "pieces.json")
    weights = learned_weights(treebanks, load_pieces(tokenizer.read_text("utf-8")))
    numpy.save(tokenizer.with_name(FILE), weights)


def learned_weights(treebanks: Iterable[Sequence[Typed]], pieces: WordPieces) -> ndarray:
    """Return the weights of a `Splitter`, from the sentences of each of some treebanks."""
    chance = random.Random(1)
    of_words, of_sentences = [], []
    for sentences in treebanks:
        for text, word_starts, sentence_starts in _paragraphs(sentences, chance):
            letters = letters_of(text)
            gaps = letters.gaps()
            is_start = numpy.isin(letters.places[gaps], word_starts)
            is_plain = [
                _PLAIN_GAP.match(letters.text, gap - 1) is not None for gap in gaps.tolist()
            ]
            is_drawn = [not plain or chance.random() < _PLAIN_SHARE for plain in is_plain]
            kept = is_start | numpy.array(is_drawn, bool)
            may_end = sentence_gaps(letters)
            clues = clues_of(letters, numpy.append(gaps[kept], may_end), pieces)
            of_words.append((clues[: kept.sum()], is_start[kept]))
            is_end = numpy.isin(letters.places[may_end], sentence_starts)
            of_sentences.append((clues[kept.sum() :], is_end))
    return numpy.stack([_fitted(of_words), _fitted(of_sentences)])


def _paragraphs(
    sentences: Sequence[Typed], chance: random.Random
) -> Iterator[tuple[str, list[int], list[int]]]:
    """Yield runs of sentences as one text each, with where its words and its sentences start."""
    done = 0
    while done < len(sentences):
        count = chance.randint(1, _MOST_IN_A_PARAGRAPH)
        text, word_starts, sentence_starts = "", [], []
        for sentence in sentences[done : done + count]:
            if text and not _NO_SPACE_AFTER.search(text[-2:]):
                text += " "
            sentence_starts.append(len(text))
            word_starts += [len(text) + start for start in sentence.starts()]
            text += sentence.text
        yield text, word_starts, sentence_starts
        done += count


def _fitted(examples: Sequence[tuple[ndarray, ndarray]]) -> ndarray:
    """Return the weights of a linear SVM, as 8-bit integers. Only the sign of their sum counts."""
    clues, answers = map(numpy.concatenate, zip(*examples, strict=True))
    if len(set(answers.tolist())) < 2:
        return numpy.full(2**BITS, answers.all(), numpy.int8)
    rows = numpy.arange(0, clues.size + 1, clues.shape[1], dtype=numpy.int32)
    table = csr_matrix((numpy.ones(clues.size), clues.ravel(), rows), (len(clues), 2**BITS))
    model = LinearSVC(C=0.1, dual=True, tol=0.3, fit_intercept=False, random_state=1)
    (weights,) = model.fit(table, answers).coef_
    return numpy.rint(weights * _LARGEST_WEIGHT / abs(weights).max()).astype(numpy.int8)
