"""Readings, tags that follow the tree, and corrections in words."""

import math
from itertools import combinations

import pytest

from sapar_allen import Parser
from sapar_allen.decoding.decoder import decode_requests
from sapar_allen.decoding.differences import Shape, difference
from sapar_allen.decoding.readings import LEAST_SHARE
from sapar_allen.decoding.request import Request
from sapar_allen.errors import ParseError
from sapar_allen.text.sentence import Sentence
from sapar_allen.trees.syntax import parse_trees
from tests.chart.test_decoding import in_numpy, random_scores
from tests.chart.test_distribution import distinct_trees
from tests.fixed_trees import MAN_IN_GARDEN, SAW_IN_GARDEN, SENTENCE

CHAINS = [(), ("A",), ("B",)]
SAW_THE_MAN = "(VBD saw) (NP (DT the) (NN man))"


def differ(one, other):
    """The definition, written out for trees with no noun phrases or conjunctions."""
    for first, second in ((one, other), (other, one)):
        own = [span for span in first if first[span] != second.get(span)]
        theirs = [span for span in second if second[span] != first.get(span)]
        for start, end in own:
            if (start, end) in theirs or any(start < a < end < b for a, b in theirs):
                return True
            if any((start, k) in theirs and (k, end) in theirs for k in range(start, end)):
                return True
    return False


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("length", [2, 3])
def test_readings_are_those_of_brute_force(seed, length):
    chart, score = random_scores([length], len(CHAINS), seed)
    request = Request(Sentence(["w"] * length), ["T"] * length, options={"readings": 6})
    (parse,) = decode_requests([request], in_numpy(score, [length], 9), CHAINS, [2.0], [None])
    weighed = [
        (math.exp(sum(chart[0][(*span, label)].item() for span, label in tree.items()) / 2), tree)
        for tree in distinct_trees(length)
    ]
    weighed.sort(key=lambda pair: -pair[0])
    total, expected = sum(weight for weight, _ in weighed), []
    for weight, tree in weighed:
        if weight >= LEAST_SHARE * weighed[0][0] and all(differ(tree, x) for _, x in expected):
            expected.append((weight / total, tree))
    found = [
        {span[:2]: CHAINS.index(span.labels) for span in x.tree.spans()} for x in parse.readings
    ]
    assert found == [tree for _, tree in expected[:6]]
    shares = [reading.probability for reading in parse.readings]
    assert shares == pytest.approx([share for share, _ in expected[:6]], rel=1e-4)
    assert all(differ(*pair) for pair in combinations(found, 2))


def test_an_attachment_is_a_reading_and_a_dropped_bracket_is_none():
    noun, place = "(NP (DT a) (NN cat))", "(PP (IN in) (NP (NN bed)))"
    parts = (f"{noun} {place}", f"(NP {noun} {place})", f"(DT a) (NN cat) {place}")
    high, low, dropped = (Shape(parse_trees(f"(TOP (VP (VB see) {x}))")[0]) for x in parts)
    assert "“a cat in bed” is a noun phrase" in difference(low, high)
    assert "“in bed” belongs to a larger" in difference(high, low)
    assert difference(dropped, high) is None
    clause = Shape(parse_trees(f"(TOP (VP (VB see) (S {noun} {place})))")[0])
    assert "“in bed” belongs to a larger" in difference(high, clause)
    assert "“a cat in bed” is a clause" in difference(clause, high)


@pytest.fixture(scope="module")
def parser(fixed_model):
    return Parser.load(fixed_model)


def test_an_ambiguous_sentence_has_its_two_readings_and_one_doubtful_phrase(parser):
    record = parser.parse(SENTENCE, readings=5, confidence=True).record
    assert [reading["tree"] for reading in record["readings"]] == [MAN_IN_GARDEN, SAW_IN_GARDEN]
    shares = [reading["probability"] for reading in record["readings"]]
    assert shares == pytest.approx([0.75, 0.25], abs=1e-3)
    shares = [phrase["probability"] for phrase in record["constituents"]]
    assert shares == pytest.approx([1, 1, 1, 0.75, 1, 1, 1], abs=1e-3)


def test_words_brackets_and_numbers_say_the_same(parser):
    assert parser.parse(SENTENCE).brackets == MAN_IN_GARDEN
    expected = parser.parse(SENTENCE, require=[{"start": 2, "end": 5, "label": "PP"}])
    assert expected.brackets == SAW_IN_GARDEN.replace(SAW_THE_MAN, f"(PP {SAW_THE_MAN})")
    by_text = parser.parse(SENTENCE, require=[{"text": "saw  the man", "label": "PP"}])
    marked = parser.parse("The dog [PP saw the man] in the garden.", corrections=True)
    assert by_text.record == expected.record == marked.record and marked.text == SENTENCE


def test_a_correction_changes_only_its_own_phrase(parser):
    assert parser.parse(SENTENCE, forbid=["the man in the garden"]).brackets == SAW_IN_GARDEN
    second = parser.parse(SENTENCE, require=[{"text": "the", "occurrence": 2, "label": "ADVP"}])
    assert second.brackets == MAN_IN_GARDEN.replace(
        "(DT the) (NN garden)", "(ADVP (DT the)) (NN garden)"
    )


def test_other_square_brackets_stay_text(parser):
    result = parser.parse("[NP The dog [sic]] saw it [3].", corrections=True)
    assert result.text == "The dog [sic] saw it [3]."
    assert parser.parse("We saw [IP address].", corrections=True).text == "We saw [IP address]."
    assert parser.parse("Read [S 12] first.").tokens == ["Read", "[", "S", "12", "]", "first", "."]
    assert [phrase.text for phrase in result.phrases("NP")] == ["The dog [sic]"]


@pytest.mark.parametrize(
    "sentence, require, cause",
    [
        (SENTENCE, ["the"], "stands 2 times"),
        (SENTENCE, ["he man"], "no run of the sentence's whole words"),
        ("The [NP dog saw it.", [], "never closed"),
        ("[NP The dog] [V saw] it.", [], "no phrase's label"),
        ("The d[NP og saw] it.", [], "must hold whole words"),
    ],
)
def test_an_unclear_correction_is_refused(parser, sentence, require, cause):
    with pytest.raises(ParseError, match=cause):
        parser.parse(sentence, require=require, corrections=True)
