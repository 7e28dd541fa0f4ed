"""With no rules named, nothing flatters a parser. With them, the score is EVALB's."""

import pytest

from sapar_allen import score
from sapar_allen.cli.main import main

WON = "(S (NP (PRP We)) (VP (VBD won)) (. .))"
RAINED = "(S (NP (PRP It)) (VP (VBD rained)) (. .))"


@pytest.mark.parametrize("align", [False, True])
@pytest.mark.parametrize("missing", ["", "(())", "(S (NP (PRP It)) (VP (VBD rained"])
def test_a_missing_parse_counts_against_recall(missing, align):
    report = score([WON, RAINED], [WON, missing], align=align)
    assert (report.precision, report.recall) == (100, 50)
    assert report.everything.scores()["complete_match"] == 50
    assert report.by_label()["NP"].recall == 50
    assert score([WON, RAINED], [WON, missing], align=align, rules="collins").f1 == 100


@pytest.mark.parametrize("root", ["ROOT", "root", "S1", ""])
def test_no_root_counts(root):
    gold, flat = [f"({root} {WON})"], [f"({root} (X (PRP We) (VBD won) (. .)))"]
    assert score(gold, flat).f1 == 0 and score([f"(TOP {WON})"], gold).f1 == 100
    assert score(gold, flat, rules="collins").precision == 50


def test_a_stop_that_is_tagged_as_a_noun_costs_no_bracket():
    mistagged = [WON.replace("(. .)", "(NN .)")]
    assert score([WON], mistagged).f1 == 100
    assert score([WON], mistagged, rules="collins").everything.errors == 1


def test_a_gold_tree_that_cannot_be_read_fails_the_command(tmp_path, capsys):
    (tmp_path / "gold").write_text(f"{WON}\n(S (NN a b))\n")
    (tmp_path / "ours").write_text(f"{WON}\n{WON}\n")
    with pytest.raises(SystemExit, match="could not be read: 1"):
        main(["score", str(tmp_path / "gold"), str(tmp_path / "ours")])
    assert "FMeasure" in capsys.readouterr().out
