"""The real `xx`. On a new machine, this fetches its encoder from the hub."""

import pytest

from sapar_allen import InputError, Parser
from sapar_allen.archive.named import named_models
from tests.archive.test_en import downloaded
from tests.support import ROOT


@pytest.fixture(scope="module")
def parser():
    return Parser.load(downloaded("xx"))


def test_it_finds_arabic_sentences_clitics_and_roles(parser):
    text = "غادرت العبارة الميناء عند الفجر. وصل الركاب إلى بيوتهم في المساء."
    first, second = parser.parse_text(text, function_tags=True)
    assert [phrase.text for phrase in first.phrases("NP-SBJ", "PP")] == ["العبارة", "عند الفجر"]
    assert second.tokens[3:5] == ["بيوت", "هم"]


def test_it_cuts_japanese_keeps_a_title_and_refuses_what_is_for_english(parser):
    assert parser.parse("船は夜明けに港を出た。").tokens[:4] == ["船", "は", "夜明け", "に"]
    (german,) = parser.parse_text("Dr. Meier kam mit dem Zug an.")
    with pytest.raises(InputError, match="Penn Treebank"):
        _ = german.clauses


def test_the_listed_scores_and_licence_are_those_of_the_card():
    card, model = (ROOT / "docs/reference/universal.md").read_text("utf-8"), named_models()["xx"]
    assert all(f"{f1:.1f}" in card for f1 in model.scores.values()) and model.licence in card
