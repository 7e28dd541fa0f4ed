"""Where heads or a search cannot be right, there is an error and no answer."""

import pytest

from sapar_allen import InputError, ParseError, Parser, read_trees, search
from sapar_allen.cli.main import main

GERMAN = "(S (NP (ART Der) (NN Hund)) (VVFIN bellt))"
ENGLISH = "(S (NP (DT The) (NN dog)) (VP (VBZ barks)))"


@pytest.mark.parametrize(
    "tree, rules",
    [
        (GERMAN, None),
        ("(S (NP (XX The) (XX dog)) (VP (XX barks)))", None),
        (ENGLISH.replace("VP", "VERBAL"), None),
        (ENGLISH.replace("VP", "VERBAL"), "english"),
    ],
)
def test_head_rules_are_not_applied_to_what_they_do_not_cover(tree, rules):
    with pytest.raises(InputError, match="head_rules"):
        list(search("S <# __", [tree], head_rules=rules))


def test_a_tree_with_no_heads_costs_no_other(tmp_path, capsys):
    (tmp_path / "trees").write_text(f"{GERMAN}\n{ENGLISH}\n")
    with pytest.raises(SystemExit, match="failed: 1"):
        main(["trees", str(tmp_path / "trees"), "--output-format", "conllu"])
    output = capsys.readouterr().out
    assert "barks" in output and "Hund" not in output


def test_a_parse_in_other_tags_has_phrases_and_no_heads(quick_model):
    parser, keys = Parser.load(quick_model), {"pos_tags": ["ART", "NN", "VVFIN"]}
    result = parser.parse("The dog ran", **keys)
    assert result.constituents and {x.head_word for x in result.constituents} == {None}
    with pytest.raises(ParseError, match="head_rules"):
        parser.parse("The dog ran", heads=True, **keys)
    chosen = Parser.load(quick_model, head_rules="english").parse("The dog ran", **keys)
    assert all(x.head_word for x in chosen.constituents)


def test_a_pattern_with_many_names_is_refused_and_does_not_run_for_ever():
    tree = "(S " + "(NP (DT a) (NN b)) " * 20 + ")"
    with pytest.raises(InputError, match="fewer names"):
        list(search("S << __=a << __=b << __=c << __=d << __=e << absent", [tree]))
    assert not list(search("S << __=a << __=b << absent", [tree]))


def test_a_search_of_a_file_with_a_bad_tree_ends_in_an_error(tmp_path):
    (tmp_path / "trees").write_text(f"(S (NN a b))\n{ENGLISH}\n")
    matches = search("NP", tmp_path / "trees")
    assert next(matches).sentence == 2
    with pytest.raises(InputError, match="failed: 1"):
        next(matches)


@pytest.mark.parametrize("empty", ["*a+b*", "*þ*", "*ICH2*-1"])
def test_the_historical_reader_takes_no_empty_element_for_a_word(tmp_path, empty):
    (tmp_path / "a.psd").write_text(f"( (IP-MAT (NP-SBJ {empty}) (VBD ran)) (ID A.1))\n", "utf-8")
    assert [tree.words for tree in read_trees(tmp_path / "a.psd", reader="psd")] == [("ran",)]
