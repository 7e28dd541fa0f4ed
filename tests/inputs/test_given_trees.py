"""`score`, `search`, `measure` and `draw` take the same trees in whatever form a user has them."""

import json

import nltk
import pytest

from sapar_allen import InputError, Parser, Tree, draw, measure, read_trees, score, search
from sapar_allen.cli.main import main
from tests.support import RESAVED

GOLD = "(TOP (S (NP (DT The) (NN dog)) (VP (VBD ate) (NP (NN bread)))))"
GUESS = "(TOP (S (NP (DT The) (NN dog)) (VP (VBD ate) (ADVP (NN bread)))))"


def saved(text, folder):
    (folder / "saved").write_text(text + "\n")
    return folder / "saved"


FORMS = {
    "a string": lambda text, _: text,
    "strings": lambda text, _: [text],
    "a tree": lambda text, _: Tree.from_string(text),
    "trees": lambda text, _: iter([Tree.from_string(text)]),
    "NLTK's tree": lambda text, _: nltk.Tree.fromstring(text),
    "NLTK's trees": lambda text, _: [[nltk.Tree.fromstring(text)]],
    "a record": lambda text, _: {"trees": text},
    "a path": saved,
    "a path in a string": lambda text, folder: str(saved(text, folder)),
    "saved records": lambda text, folder: saved(json.dumps({"trees": text}), folder),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_answers(form, tmp_path):
    def given(text):
        return FORMS[form](text, tmp_path)

    assert score(GOLD, given(GUESS)).f1 == score(given(GOLD), GUESS).f1 == 75
    assert score(given(GOLD), GUESS, clean=True).f1 == 75
    assert [match.text for match in search("NP", given(GOLD))] == ["The dog", "bread"]
    assert measure(given(GOLD))["W"] == 4
    assert draw(given(GOLD), "latex") == draw([GOLD], "latex")


def test_the_options_for_reading_gold_hold_for_trees_in_memory_too():
    spare = GOLD.replace("(TOP ", "(TOP (S ") + ")"
    for gold in ([spare], Tree.from_string(spare)):
        assert score(gold, GOLD).f1 < score(gold, GOLD, drop_spare_s=True).f1 == 100


def test_no_tree_is_written_out_on_the_way(monkeypatch):
    tree = Tree.from_string(GOLD)
    monkeypatch.setattr(Tree, "__str__", lambda _: pytest.fail("a tree was printed"))
    assert score(tree, tree).f1 == 100 and len(list(search("NP", tree))) == 2


def test_a_word_of_nltks_that_is_a_bracket_stays_a_word():
    tree = nltk.Tree("NP", [nltk.Tree("-LRB-", ["("]), nltk.Tree("NN", ["a"])])
    assert [match.words for match in search("NP", tree)] == [["(", "a"]]


@pytest.mark.parametrize("way", RESAVED)
def test_saved_records_are_read_as_a_treebank(way, tmp_path, capsys, caplog):
    records = [{"trees": GOLD}, {"error": "too long"}, {"trees": GUESS}]
    text = RESAVED[way]("".join(json.dumps(record) + "\n" for record in records))
    (path := tmp_path / "saved.jsonl").write_bytes(text.encode())
    assert list(map(str, read_trees(path))) == [GOLD, GUESS] and "had no parse: 1" in caplog.text
    main(["trees", str(path)])
    assert capsys.readouterr().out.splitlines() == [GOLD, GUESS]


def test_a_saved_error_is_a_missing_parse_and_a_foreign_record_is_named(tmp_path):
    (path := tmp_path / "saved.jsonl").write_text(f'{{"error": "x"}}\n{{"trees": "{GOLD}"}}\n')
    report = score([GOLD, GOLD], path)
    assert (report.recall, report.precision) == (50, 100)
    path.write_text(f'{{"trees": "{GOLD}"}}\n{{"sentence": "Go"}}\n')
    with pytest.raises(InputError, match="line 2: this is JSON, but no record with `trees`"):
        list(read_trees(path))


def test_a_results_drawing_has_its_confidence(quick_model):
    result = Parser.load(quick_model).parse("The dog ate the bread.", confidence=True)
    assert "% sure" in draw(result) and draw(result).strip() == result._repr_svg_()


@pytest.mark.parametrize("wrong", [{"function_tags": "yes"}, {"readings": 3.0}, {"k_best": -1}])
def test_a_wrong_option_is_refused_at_the_call(quick_model, wrong):
    parser = Parser.load(quick_model)
    with pytest.raises(InputError, match=next(iter(wrong))):
        parser.parse_many([], **wrong)
    assert parser.parse("The dog ate the bread.", confidence=1).constituents[0].probability


def test_a_python_caller_is_told_of_no_flag(quick_model, tmp_path):
    (tmp_path / "a.csv").write_text("stars,review\n5,Fine.\n")
    with pytest.raises(InputError, match="Give `text_column` one of"):
        list(Parser.load(quick_model).parse_file(tmp_path / "a.csv"))
    with pytest.raises(SystemExit, match="Give --text-column one of"):
        main(["parse", str(quick_model), str(tmp_path / "a.csv")])
