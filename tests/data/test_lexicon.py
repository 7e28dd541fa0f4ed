import logging
import math
import random

import pytest
from allennlp.data import Instance, Vocabulary

from sapar_allen.data.fields import NgramField
from sapar_allen.data.lexicon import NgramLexicon


def build(texts, **options):
    instances = [Instance({"ngrams": NgramField(text.split())}) for text in texts]
    return NgramLexicon.from_corpus(instances, **options)


def entries(vocab):
    return set(vocab.get_token_to_index_vocabulary("ngrams")) - {"@@PADDING@@", "@@UNKNOWN@@"}


def test_the_example_of_appendix_a():
    # x1 and x5 are common elsewhere: their pairs have a PMI of 2.65, and the inner pairs of 5.05.
    texts = ["x1 x2 x3 x4 x5"] * 2 + ["x1", "x5"] * 20
    assert entries(build(texts, threshold=3.0)) == {"x1", "x2 x3 x4", "x5"}
    assert entries(build(texts, threshold=2.0)) == {"x1", "x1 x2 x3 x4 x5", "x5"}


def by_appendix_a(texts, threshold, max_length, min_ngram_count, min_pair_count):
    runs = [run.split() for text in texts for run in text.lower().split(",")]
    words = [word for run in runs for word in run]
    pairs = [(run[k], run[k + 1]) for run in runs for k in range(len(run) - 1)]
    segments = []
    for run in filter(None, runs):
        text = run[0]
        for a, b in zip(run, run[1:], strict=False):
            joint = pairs.count((a, b)) / len(pairs)
            pmi = math.log(joint / (words.count(a) / len(words) * words.count(b) / len(words)))
            text += (" " if pmi > threshold and pairs.count((a, b)) >= min_pair_count else "/") + b
        segments += text.split("/")
    short = [segment for segment in segments if len(segment.split()) <= max_length]
    return {segment for segment in short if short.count(segment) >= min_ngram_count}


@pytest.mark.parametrize("seed", range(12))
def test_the_lexicon_follows_appendix_a(seed):
    rng = random.Random(seed)
    texts = [" ".join(rng.choices("aAbcdefg,", k=rng.randint(1, 12))) for _ in range(40)]
    options = {
        "threshold": rng.choice([0.0, 0.3, -0.3]),
        "max_length": rng.randint(2, 5),
        "min_ngram_count": rng.randint(1, 2),
        "min_pair_count": rng.randint(1, 4),
    }
    expected = by_appendix_a(texts, **options)
    assert any(" " in ngram for ngram in expected)
    assert entries(build(texts, **options)) == expected


def test_ids_survive_saving_and_do_not_depend_on_reading_order(tmp_path, caplog):
    texts = ["red fox , blue jay", "blue jay , red fox", "owl", "owl"]
    with caplog.at_level(logging.INFO):
        vocab = build(texts)
    assert "3 n-grams (by length: {1: 1, 2: 2}), and covers 100.0%" in caplog.text
    vocab.save_to_files(tmp_path)
    for other in (Vocabulary.from_files(tmp_path), build(texts[::-1])):
        assert other.get_token_to_index_vocabulary("ngrams") == vocab._token_to_index["ngrams"]


def test_matching_ignores_case_and_stops_at_punctuation():
    vocab = Vocabulary(tokens_to_add={"ngrams": ["red fox", "fox", "do n't"]})
    field = NgramField(["Red", "FOX", "red", "-LRB-", "fox", "do", "n’t", "red fox"])
    field.index(vocab)
    assert field.rows == [(2, 0, 2), (3, 1, 2), (3, 4, 5), (4, 5, 7)]


def test_a_segment_can_be_counted_wherever_it_occurs():
    # "b" is cut as a segment once, and occurs twice more inside the segment "a b".
    texts = ["a b", "a b", "b"]
    assert entries(build(texts)) == {"a b"}
    assert entries(build(texts, count_in_text=True)) == {"a b", "b"}
