"""The engine over a back end that needs no model."""

import itertools

import pytest

from sapar_allen.decoding.backend import Abilities, Prepared
from sapar_allen.decoding.parse import Parse
from sapar_allen.decoding.request import Request
from sapar_allen.errors import InputError
from sapar_allen.inputs.items import Refusal
from sapar_allen.inputs.records import item_of_record
from sapar_allen.parsing.checking import RequestMaker
from sapar_allen.parsing.engine import WINDOW, Engine
from sapar_allen.text.sentence import Sentence, Source
from sapar_allen.trees.tree import Span, Tree


class Flat:
    """Puts X over the words. It runs out of memory past `most` sentences, and fails on "bomb"."""

    batch_pieces, threads = 100, 1

    def __init__(self, most=1000, needs_tags=False):
        self.abilities, self.most, self.batches = Abilities(needs_tags), most, []

    def prepare(self, request, encoded=None):
        if "unreadable" in request.words:
            raise KeyError("unreadable")
        return Prepared(request, len(request.words), None)

    def parse(self, batch):
        self.batches.append([x.size for x in batch])
        if len(batch) > self.most:
            raise MemoryError
        if any("bomb" in x.request.words for x in batch):
            raise RuntimeError("it went off")
        if any("deep" in x.request.words for x in batch):
            raise InputError("too deep")
        requests = [x.request for x in batch]
        return [
            Parse(Tree.from_spans(x.words, x.tags or ["T"] * len(x.words), [Span(0, 1, ("X",))]))
            for x in requests
        ]


def requests(*texts):
    return [
        Request(Sentence(text.split(), source=Source(number=k)))
        for k, text in enumerate(texts, start=1)
    ]


def test_results_keep_their_order_and_batches_their_budget():
    lengths, backend = [30, 2, 60, 3, 2, 45, 120], Flat()
    results = Engine(backend).parse([Request(Sentence(["a"] * length)) for length in lengths])
    assert [len(result.tokens) for result in results] == lengths
    assert backend.batches == [[120], [60], [30, 45], [2, 2, 3]]


def test_a_batch_that_is_too_large_is_split_and_nothing_is_lost():
    results = Engine(Flat(most=3)).parse(requests(*map(str, range(40))))
    assert [result.tokens for result in results] == [[str(k)] for k in range(40)]


def test_a_sentence_that_breaks_the_model_costs_only_itself():
    texts = ["a", "bomb", "b", "unreadable", "deep", "c d e", "f"]
    results = Engine(Flat(), max_words=2).parse(
        [*requests(*texts), Refusal.at(Source(number=8), "bad")]
    )
    assert [result.error for result in results] == [
        None,
        "line 2: the model failed on this sentence (RuntimeError: it went off)",
        None,
        "line 4: the model failed on this sentence (KeyError: 'unreadable')",
        "line 5: too deep",
        "line 6: 3 words, over the limit of 2. Split the text, or raise `max_words`",
        None,
        "line 8: bad",
    ]


def test_an_interrupt_is_no_failure_of_a_sentence():
    backend = Flat()
    backend.parse = lambda _: (_ for _ in ()).throw(KeyboardInterrupt)
    with pytest.raises(KeyboardInterrupt):
        Engine(backend).parse(requests("a", "b"))


def test_a_stream_reads_one_window_ahead():
    read = itertools.count()
    next(Engine(Flat()).stream(Request(Sentence([str(number)])) for number in read))
    assert next(read) == WINDOW


def test_a_tagger_fills_in_only_the_tags_that_are_missing():
    given = [
        Request(Sentence(["a"])),
        Request(Sentence(["b"]), ["B"]),
        Request(Sentence(["bomb"], source=Source(name="here"))),
    ]
    first, second, third = Engine(Flat(needs_tags=True), tagger=Flat()).parse(given)
    assert (first.pos_tags, second.pos_tags) == (["T"], ["B"]) and third.error.startswith("here: ")
    assert "takes POS tags" in Engine(Flat(needs_tags=True)).parse(given)[0].error


def test_the_tokenisers_offsets_are_carried_to_the_result():
    request = RequestMaker(10, None)(item_of_record({"sentence": "\t a  a's (a)"}), {})
    assert list(request.sentence.starts) == [2, 5, 6, 9, 10, 11]
    (phrase,) = Engine(Flat()).parse([request])[0].constituents
    assert (phrase.start_char, phrase.end_char, phrase.text) == (2, 3, "a")
