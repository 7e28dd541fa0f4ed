import itertools
from xml.etree import ElementTree

import nltk
import pytest

from sapar_allen import ParseError, Parser

TEXT = " The  old dog\tdidn't eat (the bread)."


@pytest.fixture(scope="module")
def parser(archive):
    return Parser.load(archive.parent)


@pytest.mark.parametrize("sentence", [TEXT, ["a", " ", "New York", "a", "."]])
def test_a_result_has_the_tree_and_each_phrases_place_in_the_text(parser, sentence):
    result = parser.parse(sentence, require=[{"start": 1, "end": 3}])
    assert result.tree == nltk.Tree.fromstring(result.brackets)
    assert result.text == (sentence if isinstance(sentence, str) else " ".join(sentence))
    for phrase in result.constituents:
        assert phrase.text == result.text[phrase.start_char : phrase.end_char]
        assert "".join(phrase.text.split()) == "".join(
            "".join(result.tokens[phrase.start : phrase.end]).split()
        )
    assert parser.parse(sentence, require=result.constituents).brackets == result.brackets
    forced = next(x for x in result.constituents if (x.start, x.end) == (1, 3))
    assert forced.text == ("old dog" if sentence == TEXT else "  New York")
    assert result.tokens[2] in ElementTree.fromstring(result._repr_svg_()).itertext()


def test_parse_many_streams_and_one_bad_sentence_costs_no_other(parser):
    endless = itertools.chain(["Go", "", {"tokens": ["Go"], "id": 3}], itertools.repeat(["Go"]))
    good, bad, record = itertools.islice(parser.parse_many(endless), 3)
    assert str(good) == str(record) and record.id == 3 and "no words" in bad.error
    with pytest.raises(ParseError, match="no words"):
        _ = bad.tree
    with pytest.raises(ParseError, match="no words"):
        parser.parse("")


def test_slips_are_named(parser, tmp_path):
    with pytest.raises(TypeError, match="use parse"):
        parser.parse_many("One sentence.")
    with pytest.raises(TypeError, match=r"call Parser.load\('en'\)"):
        Parser("en")
    with pytest.raises(TypeError, match="kbest"):
        parser.parse("Go", kbest=2)
    with pytest.raises(FileNotFoundError, match="no such archive"):
        Parser.load(tmp_path)


def test_a_sentence_with_no_parse_keeps_its_text(parser):
    texts = ["word " * 1001, "a, " * 501, " "]
    assert [(x.text, bool(x.error)) for x in parser.parse_many(texts)] == [(x, True) for x in texts]
