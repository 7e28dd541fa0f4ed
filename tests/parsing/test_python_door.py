"""What a Python program may rely on: offsets, pickles, iterables, and refusals."""

import multiprocessing
import pickle
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

from sapar_allen import InputError, ParseError, Parser, search
from sapar_allen.compat import launcher
from sapar_allen.errors import MissingLibraryError
from tests.support import FIXTURES


@pytest.fixture(scope="module")
def parser(quick_model):
    return Parser.load(quick_model)


def test_all_offsets_count_in_the_document(parser):
    text = "  We won.\r\nThe old dog ate the bread."
    second = parser.parse_text(text)[1]
    assert second.constituents
    assert all(text[x.start_char : x.end_char] == x.text for x in second.constituents)
    assert text[second.start_char : second.end_char] == second.text
    start = text.index("old dog")
    assert "old dog" in second.smallest_phrase(start, start + 7).text
    with pytest.raises(InputError, match="no text"):
        second.smallest_phrase(2, 4)


def test_a_data_frame_is_not_taken_for_its_column_names(parser):
    class Frame(SimpleNamespace):
        def __iter__(self):
            return iter(self.columns)

    with pytest.raises(TypeError, match="one column"):
        parser.parse_many(Frame(columns=["id", "text"]))


def test_results_that_were_read_ahead_outlive_a_failing_generator(parser):
    def sentences():
        yield from ("We won.", "Go.")
        raise KeyError("the source failed")

    found = []
    with pytest.raises(KeyError, match="the source"):
        for result in parser.parse_many(sentences()):
            found.append(result.tokens[0])
    assert found == ["We", "Go"]


def test_a_parser_goes_to_a_pool_and_its_results_come_back(quick_model, tmp_path, monkeypatch):
    shutil.copy(quick_model, tmp_path / "model")
    monkeypatch.chdir(tmp_path)
    parser, sentences = Parser.load("model", max_words=9), ["We won.", "The dog ate the bread."]
    monkeypatch.chdir(FIXTURES)
    assert len(pickle.dumps(parser)) < 2000
    with multiprocessing.get_context("spawn").Pool(2) as pool:
        found = pool.map(parser.parse, sentences)
    assert [x.constituents for x in found] == [parser.parse(x).constituents for x in sentences]


def test_a_plain_label_finds_a_parsers_phrases_whatever_their_function_tags(parser):
    plain, tagged = (parser.parse("The dog ate the bread.", function_tags=x) for x in (False, True))
    assert "NP-SBJ" in tagged.brackets

    def found(pattern, tree):
        return [(match.start, match.end) for match in search(pattern, [tree])]

    for pattern in ("NP", "__ < NP", "!NP < DT", "/^NP$/", "NP=a .. ~a"):
        assert found(pattern, tagged) == found(pattern, plain)
    subjects = found("NP-SBJ", tagged)
    assert len(subjects) == tagged.brackets.count("NP-SBJ")
    as_tregex = list(search("NP", tagged.brackets, exact_labels=True))
    assert len(as_tregex) == len(found("NP", tagged)) - len(subjects)


def test_a_hinge_trained_model_gives_no_probabilities_until_it_is_calibrated():
    with pytest.raises(ParseError, match="sapar calibrate"):
        Parser.load(FIXTURES / "archives/v1.tar.gz").parse("We won.", confidence=True)


def test_no_library_call_installs_anything(archive, monkeypatch):
    monkeypatch.setattr(launcher, "find_spec", lambda name: None)
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: pytest.fail("pip was run"))
    monkeypatch.setattr(sys, "argv", ["my_program.py"])
    monkeypatch.delenv(launcher.OPT_OUT, raising=False)
    with pytest.raises(MissingLibraryError, match="pip install"):
        Parser.load(archive)
