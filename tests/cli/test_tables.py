"""Flat tables of phrases and clauses, from the command line and from Python."""

import csv
import io
import json

import pytest

from sapar_allen import Parser
from sapar_allen.cli.main import main
from tests.support import losing

pandas = pytest.importorskip("pandas")

TEXTS = ["The old dog ate the bread.  We didn't go.", None, "=Ann saw\nthe ferry."]
PHRASE_COLUMNS = ("row", "label", "text", "start_char", "end_char", "head_word", "parent_label")
PHRASES = [
    ("1", "S", "The old dog ate the bread.", "0", "26", "ate", ""),
    ("1", "NP", "The old dog", "0", "11", "dog", "S"),
    ("1", "VP", "ate the bread", "12", "25", "ate", "S"),
    ("1", "NP", "the bread", "16", "25", "bread", "VP"),
    ("1", "S", "We didn't go.", "28", "41", "did", ""),
    ("1", "NP", "We", "28", "30", "We", "S"),
    ("1", "VP", "didn't go", "31", "40", "did", "S"),
    ("1", "VP", "go", "38", "40", "go", "VP"),
    # The apostrophe keeps a spreadsheet from running the text as a formula.
    ("3", "S", "'=Ann saw\nthe ferry.", "0", "19", "saw", ""),
    ("3", "NP", "'=Ann", "0", "4", "Ann", "S"),
    ("3", "VP", "saw\nthe ferry", "5", "18", "saw", "S"),
    ("3", "NP", "the ferry", "9", "18", "ferry", "VP"),
]


@pytest.fixture
def parse(fixed_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pandas.DataFrame({"label": ["-1.5e-3", "0", "=x"], "text": TEXTS}).to_csv("t.csv", index=False)
    return lambda *arguments: main(["parse", str(fixed_model), *arguments])


def test_phrases_have_their_text_offsets_and_the_other_columns(parse, tmp_path):
    parse("t.csv", "--confidence", "-o", "out.csv")
    with open("out.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [tuple(row[name] for name in PHRASE_COLUMNS) for row in rows] == PHRASES
    shares = [float(row["probability"]) for row in rows]
    assert shares == pytest.approx([1, 1, 1, 0.9] + [1] * 8, abs=1e-3)
    assert [row["input_label"] for row in rows] == ["-1.5e-3"] * 8 + ["'=x"] * 4
    assert sorted(file.name for file in tmp_path.iterdir()) == ["out.csv", "t.csv"]


def test_clauses_have_their_parts(parse, capsys):
    parse("t.csv", "--output-format", "clauses")
    rows = csv.DictReader(io.StringIO(capsys.readouterr().out, newline=""))
    columns = ("row", "subject", "verb", "object", "object_start_char", "object_end_char")
    assert [tuple(row[name] for name in columns) for row in rows] == [
        ("1", "The old dog", "ate", "the bread", "16", "25"),
        ("1", "We", "go", "", "", ""),
        ("3", "'=Ann", "saw", "the ferry", "9", "18"),
    ]


@pytest.mark.parametrize("of, rows", [("phrases", [1] * 8 + [3] * 4), ("clauses", [1, 1, 3])])
def test_parquet_has_the_rows_that_python_gives(parse, fixed_model, of, rows):
    pytest.importorskip("pyarrow")
    parse("t.csv", "--output-format", of, "-o", "out.parquet")
    written = pandas.read_parquet("out.parquet")
    column = pandas.Series(TEXTS, index=[1, 2, 3], dtype="string")
    given = pandas.DataFrame(Parser.load(fixed_model).table(column, of))
    assert list(written["row"]) == list(given["id"]) == rows
    for name in given.columns.drop("id"):
        assert written[name].dropna().tolist() == given[name].dropna().tolist(), name


def test_a_lost_sentence_has_a_row_and_later_columns_are_not_lost(parse, tmp_path, capsys):
    rows = [{"text": "We ran."}, {"text": "a b c d e", "tags": ["x"]}]
    rows.append({"text": "We ran.", "n": 1.5})
    (tmp_path / "t.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    with losing(1):
        parse("t.jsonl", "--text-column", "text", "--max-words", "4", "--output-format", "phrases")
    found = {row["row"]: row for row in csv.DictReader(capsys.readouterr().out.splitlines())}
    assert "over the limit" in found["2"]["error"] and found["2"]["tags"] == '["x"]'
    assert (found["1"]["n"], found["3"]["n"], found["3"]["error"]) == ("", "1.5", "")


def test_lines_are_numbered_within_their_files(parse, tmp_path, capsys):
    (tmp_path / "a").write_text("\nWe ran.\n")
    (tmp_path / "b").write_text("We ran.\n")
    parse("a", "b", "--output-format", "phrases")
    rows = csv.DictReader(capsys.readouterr().out.splitlines())
    assert {(row["file"], row["sentence_number"]) for row in rows} == {("a", "2"), ("b", "1")}


def test_a_table_is_not_written_over_its_input_or_by_a_run_that_parsed_nothing(parse, tmp_path):
    with pytest.raises(SystemExit, match="overwritten"):
        parse("t.csv", "-o", "t.csv")
    (tmp_path / "old.csv").write_text("old")
    with pytest.raises(SystemExit, match="stays as it was"):
        parse("t.csv", "--max-words", "1", "-o", "old.csv")
    assert (tmp_path / "old.csv").read_text() == "old" and len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize("missing", [None, float("nan"), pandas.NA])
def test_each_document_gets_its_results_and_its_label(fixed_model, missing):
    parser = Parser.load(fixed_model)
    column = pandas.Series([TEXTS[0], missing, "", 7], index=list("aacd"), dtype=object)
    first, second, third, (fourth,) = parser.parse_documents(column)
    assert [(one.brackets, one.offsets, one.id) for one in first] == [
        (one.brackets, one.offsets, "a") for one in parser.parse_text(TEXTS[0])
    ]
    assert [one.text for one in first] == ["The old dog ate the bread.", "We didn't go."]
    assert second == third == [] and (fourth.id, "not int" in fourth.error) == ("d", True)
    with pytest.raises(TypeError, match="one column"):
        parser.parse_documents(column.to_frame())


@pytest.mark.parametrize("of", ["phrases", "clauses"])
def test_pythons_rows_all_fit_one_schema(fixed_model, of):
    parser = Parser.load(fixed_model, max_words=8)
    rows = parser.table([5, "The old dog ate the bread.", "a b c d e f g h i"], of)
    assert rows.schema == parser.table([], of).schema
    assert {row["id"] for row in rows} == {0, 1, 2}
    for row in rows:
        assert list(row) == list(rows.schema)
        filled = [name for name in row if name != "id" and row[name] is not None]
        assert [type(row[name]) for name in filled] == [rows.schema[name] for name in filled]
