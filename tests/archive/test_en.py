"""The real `en` and `en_fast`. On a new machine, these fetch their encoders from the hub."""

import json
import os
import sys

import pytest

from sapar_allen import Parser, read_trees, score
from sapar_allen.archive.named import named_models
from tests.support import FIXTURES, PTB, ROOT, run, sapar

ONLINE = {"HF_HUB_OFFLINE": "0", "TRANSFORMERS_OFFLINE": "0"}
FERRY = "(TOP (S (NP (DT The) (NN ferry)) (VP (VBD did) (RB n't) (VP (VB leave))) (. .)))"
GOLD = list(read_trees(f"{PTB}#dev", reader="ptb"))


def downloaded(name):
    fetched = sapar("download", name, env=ONLINE, check=False)
    if "could not fetch" in fetched.stderr and not os.environ.get("CI"):
        pytest.skip("the hub cannot be reached")
    assert fetched.returncode == 0, fetched.stderr
    return name


@pytest.fixture(scope="module", params=["en", "en_fast"])
def name(request):
    return downloaded(request.param)


@pytest.fixture(scope="module")
def answers(name):
    records = [
        {"sentence": "The ferry didn't leave."},
        {"sentence": "“The well-fed cat slept at noon,” said Ann.", "function_tags": True},
        *(
            {"tokens": x.words, "pos_tags": x.tags, "confidence": True, "explain": True}
            for x in GOLD
        ),
    ]
    lines = "".join(json.dumps(record) + "\n" for record in records)
    result = sapar(
        "parse", name, "--input-format", "jsonl", "--output-format", "jsonl", input=lines
    )
    assert "uniform" not in result.stderr and "not calibrated" not in result.stderr
    return list(map(json.loads, result.stdout.splitlines()))


def test_it_parses_offline_once_it_is_downloaded(answers):
    assert answers[0]["trees"] == FERRY
    assert score(GOLD, [answer["trees"] for answer in answers[2:]]).f1 > 90


def test_its_accuracy_stays_above_a_floor(name):
    """F1 was 96.7 for `en` and 96.2 for `en_fast`, and tagging accuracy 99.5 and 99.0."""
    gold = list(read_trees(str(FIXTURES / "accuracy/english.trees")))
    results = Parser.load(name).parse_many({"tokens": list(tree.words)} for tree in gold)
    scores = score(gold, [result.brackets for result in results]).everything.scores()
    assert scores["f1"] > 93
    assert scores["tagging_accuracy"] > 97


def test_it_gives_function_tags_in_the_penn_style(answers):
    for part in ("(SINV (`` “) (S-TPC (NP-SBJ", "(JJ well-fed)", "(PP-TMP", "(NP-SBJ (NNP Ann))"):
        assert part in answers[1]["trees"]


@pytest.mark.parametrize("name", ["en_fast"], indirect=True)
def test_the_default_is_en_fast_and_loads_no_torch(name):
    pytest.importorskip("onnxruntime")
    program = """import sys, sapar_allen
default, named = sapar_allen.Parser.load(), sapar_allen.Parser.load("en_fast")
assert default.parse("We won.", k_best=3).record == named.parse("We won.", k_best=3).record
print(default.parse("The ferry didn't leave."), {"torch", "allennlp"} & set(sys.modules))
"""
    assert run(sys.executable, "-c", program).stdout.strip() == f"{FERRY} set()"


def test_what_ships_is_small():
    sizes = {name: model.file.stat().st_size for name, model in named_models().items()}
    assert sizes["en"] < 12e6 and sum(sizes.values()) < 50e6


def test_the_listed_scores_are_those_of_the_card():
    card = (ROOT / "docs/reference/english.md").read_text("utf-8").replace("*", "").splitlines()
    models = named_models()
    for data, ours in models["en"].scores.items():
        cells = f"| {ours:.2f} | {models['en_fast'].scores[data]:.2f} |"
        assert any(data in row and cells in row for row in card), data
