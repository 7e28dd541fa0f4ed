import json
import random
import re
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest

from sapar_allen.cli.main import main
from sapar_allen.scoring.evalb import compare
from sapar_allen.scoring.rules import NAMED_RULES, load_rules
from sapar_allen.trees.syntax import parse_trees
from tests.scoring.evalb_cases import BARE, CASES, CATS
from tests.support import PTB, RESAVED, run
from tests.trees.strategies import random_brackets

EVALB_SOURCE = Path(find_spec("allennlp").origin).parent / "tools" / "EVALB"


@pytest.fixture
def score(tmp_path, capsys):
    def score(gold, predicted, *options):
        (tmp_path / "gold").write_bytes(gold.encode())
        (tmp_path / "predicted").write_bytes(predicted.encode())
        main(["score", str(tmp_path / "gold"), str(tmp_path / "predicted"), "--json", *options])
        return json.loads(capsys.readouterr().out)

    return score


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("number, rules", [*enumerate(NAMED_RULES)])
def test_the_known_results_of_evalb(score, case, number, rules):
    gold, predicted, expected = CASES[case]
    expected = expected if isinstance(expected, str) else expected[number]
    result = score(f"{gold}\n", f"{predicted}\n", "--rules", rules)
    assert result["error_sentences"] == (expected == "error")
    assert result["skipped_sentences"] == (expected == "skip")
    if result["valid_sentences"]:
        *counts, correct, words = map(int, re.findall(r"\d+", expected))
        keys = ("matched_brackets", "gold_brackets", "predicted_brackets", "average_crossing")
        assert [result[key] for key in keys] == counts
        assert result["tagging_accuracy"] == pytest.approx(100 * correct / words)


@pytest.fixture(scope="module")
def evalb(tmp_path_factory):
    if not shutil.which("cc"):
        pytest.skip("no C compiler")
    program = tmp_path_factory.mktemp("evalb") / "evalb"
    run("cc", "-std=gnu89", "-w", "-o", program, EVALB_SOURCE / "evalb.c")
    return program


def random_pair(rng):
    """Two trees over mostly the same leaves, with every kind of disagreement now and then."""
    kinds = [("a", "NN NNS NN-X ADVP PRT"), ("b", "VB"), (",", ","), (".", ". ?"), ("*", "-NONE-")]
    kinds += [("'", "POS '' ''"), ('"', "`` NN"), ("/", ": CD")]
    sides = [], []
    for word, tags in rng.choices(
        kinds, [12, 12, 3, 2, 2, 1, 1, 1], k=rng.choice([1, 3, 8, 15, 45])
    ):
        tag = rng.choice(tags.split())
        sides[0].append(f"({tag} {word})")
        if rng.random() < 0.3:
            tag = rng.choice(tags.split())
        if tag != "-NONE-" or rng.random() < 0.5:
            sides[1].append(f"({tag} {rng.choices([word, 'z', 'y'], [300, 1, 1])[0]})")
    seeds = rng.choices(range(3), k=2)  # the same seed gives similar trees
    base = rng.random()
    return [
        f"({rng.choice(['TOP', 'TOP', '', 'S1'])} "
        f"{random_brackets(random.Random(base + seed), leaves) if leaves else '()'})"
        for seed, leaves in zip(seeds, sides, strict=True)
    ]


OWN_PARAMETERS = {
    "unlabelled": "LABELED 0\nCUTOFF_LEN 7\nDELETE_LABEL -NONE-\nEQ_WORD a z\n",
    "chained": "DELETE_LABEL -NONE-\nDELETE_LABEL S1\n"
    "EQ_LABEL NP VP\nEQ_LABEL VP S\nEQ_LABEL TOP S1\n",
}


@pytest.mark.parametrize("rules", ["collins", "nk", *OWN_PARAMETERS])
def test_random_trees_score_exactly_as_in_real_evalb(evalb, tmp_path, capsys, rules):
    if rules in OWN_PARAMETERS:
        parameters = tmp_path / "own.prm"
        parameters.write_text(OWN_PARAMETERS[rules])
        rules = str(parameters)
    else:
        parameters = EVALB_SOURCE / {"collins": "COLLINS.prm", "nk": "new.prm"}[rules]
        assert load_rules(str(parameters)) == load_rules(rules)
    rng = random.Random(0)
    pairs = [random_pair(rng) for _ in range(1500)]
    files = [tmp_path / "gold", tmp_path / "predicted"]
    for file, lines in zip(files, zip(*pairs, strict=True), strict=True):
        file.write_text("\n".join(lines) + "\n")
    theirs = run(evalb, "-p", parameters, "-e", 10**6, *files).stdout

    main(["score", *map(str, files), "--rules", rules])
    assert capsys.readouterr().out == theirs[theirs.index("=== Summary") :]
    rows = [line.split() for line in theirs.splitlines()[3 : 3 + len(pairs)]]
    assert {row[2] for row in rows} == {"0", "1", "2"}
    loaded = load_rules(rules)
    for pair, row in zip(pairs, rows, strict=True):
        t = compare(*(parse_trees(text)[0] for text in pair), loaded).totals
        ours = [t.errors + 2 * t.skipped, t.matched, t.gold, t.predicted, t.crossing, t.words]
        assert [*ours, t.correct_tags] == [int(row[k]) for k in (2, 5, 6, 7, 8, 9, 10)], pair


@pytest.mark.parametrize("words", [120, 5000])
def test_no_tree_is_too_large(score, words):
    tree = "(TOP " + "(S (NP (NN a)) " * words + ")" * (words + 1)
    result = score(tree, tree)
    assert (result["f1"], result["gold_brackets"]) == (100, 2 * words)


@pytest.mark.parametrize("way", RESAVED)
def test_resaving_either_file_changes_nothing(score, way):
    gold, predicted = (
        "".join(CASES[c][k] + "\n" for c in ("crossing", "duplicates")) for k in (0, 1)
    )
    expected = score(gold, predicted)
    assert score(RESAVED[way](gold), predicted) == score(gold, RESAVED[way](predicted)) == expected


def test_a_blank_or_broken_prediction_costs_its_own_sentence_alone(score, caplog):
    result = score(f"{CATS}\n" * 4, f"{CATS}\n\n{CATS[:-1]}\n{CATS}\n", "--rules=collins")
    counts = [result[f"{kind}_sentences"] for kind in ("valid", "skipped", "error")]
    assert (counts, result["f1"]) == ([2, 1, 1], 100)
    assert "predicted, line 3: sentence 3, error" in caplog.text


def test_a_missing_prediction_is_refused(score):
    with pytest.raises(
        SystemExit, match="3 gold trees but 2 predicted ones; they part at .*line 2"
    ):
        score(f"{CATS}\n(TOP (UH Hi))\n{CATS}\n", f"{CATS}\n{CATS}\n")


def test_a_counted_root_is_pointed_out_and_clean_removes_it(score, caplog):
    assert score(f"( {BARE})", f"(TOP {BARE})", "--rules=collins")["recall"] == 75
    assert "the root with no label is scored" in caplog.text
    assert score(f"( {BARE})", f"(ROOT {BARE})", "--clean", "--rules=collins")["f1"] == 100


def test_a_corpus_split_scores_100_against_its_printed_trees(tmp_path, capsys):
    main(["trees", f"{PTB}#dev", "--reader", "ptb"])
    (tmp_path / "dev").write_text(capsys.readouterr().out)
    main(["score", f"{PTB}#dev", str(tmp_path / "dev"), "--reader", "ptb", "--json"])
    result = json.loads(capsys.readouterr().out)
    assert (result["valid_sentences"], result["complete_match"]) == (30, 100)


def test_scores_by_label(score):
    rows = score(*CASES["crossing"][:2], "--by-label")["by_label"]
    assert rows["S"] == {"gold": 1, "predicted": 1, "recall": 100, "precision": 100, "f1": 100}
    assert (rows["NP"]["recall"], rows["X"]["predicted"], rows["X"]["precision"]) == (0, 2, 0)


def test_a_bad_parameter_file_is_named_by_line(score, tmp_path):
    (tmp_path / "a.prm").write_text("# fine\nEQ_LABEL NP\n")
    with pytest.raises(SystemExit, match="a.prm, line 2"):
        score(CATS, CATS, "--rules", str(tmp_path / "a.prm"))


def test_evalbs_own_sample_gives_its_recorded_summary(capsys):
    gold, predicted, rules, recorded = (
        EVALB_SOURCE / f"sample/sample.{kind}" for kind in ("gld", "tst", "prm", "rsl")
    )
    main(["score", str(gold), str(predicted), "--rules", str(rules)])
    # The recorded run is from before EVALB printed F.
    assert re.sub(".*FMeasure.*\n", "", capsys.readouterr().out) in recorded.read_text()


@pytest.mark.parametrize("ending", ["", "\n"])
def test_predictions_may_leave_out_the_gold_trees_that_have_no_words(score, ending):
    gold = f"{CATS}\n(S (-NONE- *))\n(X (UH Hi))\n{BARE}\n"
    result = score(gold, f"{CATS}\n\n{BARE}\n{ending}", "--clean")
    assert (result["valid_sentences"], result["error_sentences"]) == (2, 0)


def test_a_gold_word_matches_the_form_in_which_the_parser_writes_it():
    gold, predicted = parse_trees("(S (NN a) (SYM \\ )) (S (NN a) (SYM -BSL-))")
    found = compare(gold, predicted, load_rules("collins"))
    assert found.totals.matched == 1 and not found.problem
