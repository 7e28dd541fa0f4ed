"""The real `zh`. On a new machine, this fetches its encoder from the hub."""

import os

import pytest

from sapar_allen.archive.named import named_models
from sapar_allen.trees.syntax import parse_trees
from tests.archive.test_en import ONLINE
from tests.support import ROOT, sapar


def test_it_parses_raw_text_in_any_spelling():
    fetched = sapar("download", "zh", env=ONLINE, check=False)
    if "could not fetch" in fetched.stderr and not os.environ.get("CI"):
        pytest.skip("the hub cannot be reached")
    lines = [
        "学生们买了20本书，很高兴。",
        "學生們買了２０本書,很高興.",
        "学生们 买 了 20 本 书 ，很 高兴 。",
    ]
    plain, *others = parse_trees(sapar("parse", "zh", input="\n".join(lines)).stdout)
    assert "(VV 买) (AS 了) (NP (QP (CD 20) (CLP (M 本)))" in str(plain)
    assert [(tree.tags, tree.brackets) for tree in others] == [(plain.tags, plain.brackets)] * 2


def test_the_listed_scores_are_those_of_the_card():
    card = (ROOT / "docs/reference/chinese.md").read_text("utf-8")
    assert all(f"{f1:.2f}" in card for f1 in named_models()["zh"].scores.values())
