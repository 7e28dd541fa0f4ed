"""The real `zh`. On a new machine, this fetches its encoder from the hub."""

import pytest

from sapar_allen import Parser, read_trees, score
from sapar_allen.archive.named import named_models
from sapar_allen.trees.syntax import parse_trees
from tests.archive.test_en import downloaded
from tests.support import FIXTURES, ROOT, sapar

GOLD = list(read_trees(str(FIXTURES / "accuracy/chinese.trees")))


@pytest.fixture(scope="module")
def name():
    return downloaded("zh")


@pytest.fixture(scope="module")
def parser(name):
    return Parser.load(name)


def test_its_accuracy_on_given_words_stays_above_a_floor(parser):
    """F1 and tagging accuracy were both 99.2."""
    results = parser.parse_many({"tokens": list(tree.words)} for tree in GOLD)
    scores = score(GOLD, [result.brackets for result in results]).everything.scores()
    assert scores["f1"] > 95
    assert scores["tagging_accuracy"] > 96


def test_its_accuracy_on_raw_text_stays_above_a_floor(parser):
    """F1 was 98.7 and tagging accuracy 97.1."""
    results = parser.parse_many("".join(tree.words) for tree in GOLD)
    scores = score(GOLD, [result.brackets for result in results], align=True).everything.scores()
    assert scores["f1"] > 94
    assert scores["tagging_accuracy"] > 93


def test_it_parses_raw_text_in_any_spelling(name):
    lines = [
        "学生们买了20本书，很高兴。",
        "學生們買了２０本書,很高興.",
        "学生们 买 了 20 本 书 ，很 高兴 。",
    ]
    plain, *others = parse_trees(sapar("parse", name, input="\n".join(lines)).stdout)
    assert "(VV 买) (AS 了) (NP (QP (CD 20) (CLP (M 本)))" in str(plain)
    assert [(tree.tags, tree.brackets) for tree in others] == [(plain.tags, plain.brackets)] * 2


def test_the_listed_scores_are_those_of_the_card():
    card = (ROOT / "docs/reference/chinese.md").read_text("utf-8")
    assert all(f"{f1:.2f}" in card for f1 in named_models()["zh"].scores.values())
