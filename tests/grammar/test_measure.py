"""Each count on trees that are small enough to count by eye."""

import csv
import json

import pytest

from sapar_allen import InputError, ParseError, Parser, measure
from sapar_allen.cli.main import main
from tests.support import RESAVED, losing
from tests.trees.english import TREES

NAMES = ("W", "S", "VP", "C", "T", "DC", "CT", "CP", "CN")
JOINED = """(S (S (NP (PRP I)) (VP (VBD left))) (, ,) (CC but) (S (NP (PRP she)) (VP (VBD said)
(SBAR (S (S (NP (PRP it)) (VP (VBD rained))) (CC and) (S (NP (PRP we)) (VP (VBD ran))))))) (. .))"""


@pytest.mark.parametrize(
    "tree, expected",
    [
        # W S VP C T DC CT CP CN
        (TREES["object"], "8 1 1 1 1 0 0 0 1"),
        (TREES["passive"], "9 1 1 1 1 0 0 0 0"),
        (TREES["copula"], "7 1 1 1 1 0 0 0 1"),
        (TREES["relative"], "6 1 2 2 1 1 1 0 1"),
        (TREES["stranded"], "5 1 1 1 1 0 0 0 0"),
        (TREES["copular question"], "4 1 1 1 1 0 0 0 0"),
        (TREES["control"], "5 1 2 1 1 0 0 0 0"),
        (TREES["verbs"], "5 1 1 1 1 0 0 1 0"),
        (TREES["complement"], "5 1 2 2 1 1 1 0 1"),
        (TREES["list"], "4 1 0 0 0 0 0 1 1"),
        ("(S (VP (VB Stop)) (. !))", "1 1 1 1 1 0 0 0 0"),
        ("(FRAG (ADJP (JJ Good) (CC and) (JJ cheap)) (. .))", "3 1 0 1 1 0 0 1 0"),
        ("(S (S (VP (VBG Running))) (VP (VBZ helps)))", "2 1 2 1 1 0 0 0 1"),
        ("(S (NP (PRP We)) (VP (VP (VBD came)) (CC and) (VP (VBD saw))))", "4 1 1 1 1 0 0 1 0"),
        (TREES["adverbial"], "7 1 2 2 1 1 1 0 0"),
        (JOINED, "10 1 4 4 2 0 0 0 1"),
    ],
)
def test_each_count(tree, expected):
    found = measure([tree])
    assert [found[name] for name in NAMES] == list(map(int, expected.split()))


def test_indices_divide_the_documents_totals_and_are_none_over_nothing():
    found = measure([TREES["relative"], TREES["verbs"], TREES["control"]])
    expected = {"MLS": 16 / 3, "MLT": 16 / 3, "MLC": 4, "C/S": 4 / 3, "VP/T": 5 / 3, "C/T": 4 / 3}
    expected |= {"DC/C": 1 / 4, "DC/T": 1 / 3, "T/S": 1, "CT/T": 1 / 3, "CP/T": 1 / 3}
    expected |= {"CP/C": 1 / 4, "CN/T": 1 / 3, "CN/C": 1 / 4}
    assert list(found) == [*NAMES, *expected, "depth", "yngve", "frazier"]
    assert {name: found[name] for name in expected} == expected
    assert measure([TREES["list"]])["MLT"] is None and measure([])["W"] == 0


def test_the_three_depths():
    found = measure(["(S (NP (DT The) (NN dog)) (VP (VBD saw) (NP (PRP me))) (. .))"])
    # Sisters still to come: 2, 1, 1 and 0. Phrases that begin: S and NP, none, VP, and NP.
    assert (found["depth"], found["yngve"], found["frazier"]) == (3, 4 / 4, 4.5 / 4)


def test_counts_and_ratios_of_ones_own():
    own = {"counts": {"RC": "SBAR > NP"}, "ratios": {"RC/C": ("RC", "C")}}
    found = measure([TREES["relative"], TREES["complement"]], **own)
    assert (found["RC"], found["RC/C"]) == (1, 1 / 4)
    with pytest.raises(InputError, match="C is taken"):
        measure([], counts={"C": "S"})
    with pytest.raises(InputError, match="a count called X"):
        measure([], ratios={"r": ("X", "C")})


def test_no_number_comes_from_part_of_a_document_or_from_other_labels(fixed_model):
    results = list(Parser.load(fixed_model, max_words=3).parse_many(["Go", "", "a b c d"]))
    assert measure(results[:2])["S"] == 1
    with pytest.raises(ParseError, match="over the limit"):
        measure(results)
    with pytest.raises(InputError, match="Penn Treebank"):
        measure(["(IP (NN 猫) (VV 睡))"])


@pytest.fixture
def table(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def table(*arguments, lost=0):
        with losing(lost):
            main(["measure", *map(str, arguments)])
        return list(csv.DictReader(capsys.readouterr().out.splitlines()))

    return table


def numbers(row):
    return {name: row[name] for name in list(row)[list(row).index("W") :]}


def test_text_its_saved_parses_and_its_trees_have_the_same_measures(table, fixed_model, tmp_path):
    essays = {"a.txt": "The dog ran. We saw it.", "b.txt": "", "c.txt": "It fell and we laughed."}
    (tmp_path / "essays").mkdir()
    for name, text in essays.items():
        (tmp_path / "essays" / name).write_text(text)
    rows = table("essays", "--model", fixed_model)
    assert {row["file"]: " ".join(row[name] for name in NAMES) for row in rows} == {
        # W S VP C T DC CT CP CN
        "essays/a.txt": "6 2 2 2 2 0 0 0 0",
        "essays/b.txt": "0 0 0 0 0 0 0 0 0",
        "essays/c.txt": "5 1 2 2 2 0 0 0 0",
    }
    assert [row["MLT"] for row in rows] == ["3.0", "", "2.5"]
    parse = ["parse", str(fixed_model), "--input-format", "text"]
    main([*parse, "essays", "-o", "saved.jsonl"])
    main([*parse, "essays/a.txt", "-o", "a.trees"])
    assert table("saved.jsonl") == [rows[0], rows[2]]
    with pytest.raises(SystemExit, match="parsed already"):
        table("saved.jsonl", "--model", fixed_model)
    assert numbers(table("a.trees")[0]) == numbers(rows[0])
    expected = measure(Parser.load(fixed_model).parse_text(essays["a.txt"]))
    assert numbers(rows[0]) == {
        name: "" if value is None else str(value) for name, value in expected.items()
    }


def test_a_table_gets_a_row_for_each_row_and_a_lost_one_has_no_numbers(
    table, fixed_model, tmp_path
):
    (tmp_path / "t.csv").write_text("C,text\nx,We won.\ny,\nz,Go. We all won it today.\nw,Go\n")
    rows = table("t.csv", "--model", fixed_model, "--max-words", 4, lost=1)
    found = [(row["row"], row["input_C"], row["W"]) for row in rows]
    assert found == [("1", "x", "2"), ("2", "y", "0"), ("3", "z", ""), ("4", "w", "1")]


@pytest.mark.parametrize("way", RESAVED)
def test_a_file_of_definitions_and_the_matches_behind_each_number(table, tmp_path, way):
    (tmp_path / "a.trees").write_text("".join(f"{tree}\n" for tree in TREES.values()))
    (tmp_path / "own").write_bytes(RESAVED[way]("# Mine\nRC SBAR > NP\nRC/T = RC / T\n").encode())
    own = ("a.trees", "--patterns", "own", "--ratio", "RC/S", "RC", "S")
    (row,) = table(*own)
    assert (row["RC"], float(row["RC/S"])) == ("1", 1 / len(TREES)) and row["RC/T"]
    for name in (*NAMES, "RC"):
        assert len(table(*own, "--matches", name)) == int(row[name])
    assert [match["text"] for match in table(*own, "--matches", "RC")] == ["that I read"]


def test_an_output_never_replaces_an_input_and_unparsed_records_are_named(table, tmp_path, caplog):
    (tmp_path / "in.jsonl").write_text(json.dumps({"sentence": "Go"}) + "\n")
    assert table("in.jsonl", lost=1)[0]["W"] == "" and "give a model" in caplog.text
    (tmp_path / "t.csv").write_text("text\nGo\n")
    with pytest.raises(SystemExit, match="overwritten"):
        main(["measure", "t.csv", "-o", "t.csv"])
