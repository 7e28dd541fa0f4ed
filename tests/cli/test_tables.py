"""Flat tables of phrases and clauses, from the command line and from Python."""

import csv
import json

import pytest

from sapar_allen import Parser
from sapar_allen.cli.main import main
from tests.support import losing

pandas = pytest.importorskip("pandas")

TEXTS = ["The old dog ate the bread.  We didn't go.", None, "=Ann saw\nthe ferry."]


@pytest.fixture
def parse(sound_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pandas.DataFrame({"label": ["-1.5e-3", "0", "=x"], "text": TEXTS}).to_csv("t.csv", index=False)
    return lambda *arguments: main(["parse", str(sound_model), *arguments])


def test_phrases_have_their_text_offsets_and_the_other_columns(parse, sound_model, tmp_path):
    parse("t.csv", "--confidence", "-o", "out.csv")
    with open("out.csv", newline="") as file:
        rows = list(csv.DictReader(file))
    parser = Parser.load(sound_model)
    results = [*parser.parse_text(TEXTS[0]), *parser.parse_text(TEXTS[2])]
    phrases = [phrase for result in results for phrase in result.constituents]
    assert [row["label"] for row in rows] == [phrase.label for phrase in phrases]
    for row in rows:
        typed = TEXTS[int(row["row"]) - 1][int(row["start_char"]) : int(row["end_char"])]
        assert row["text"] == "'" * typed.startswith("=") + typed and float(row["probability"])
    assert {row["input_label"] for row in rows} == {"-1.5e-3", "'=x"}
    assert sorted(file.name for file in tmp_path.iterdir()) == ["out.csv", "t.csv"]


@pytest.mark.parametrize("of", ["phrases", "clauses"])
def test_parquet_has_the_rows_that_python_gives(parse, sound_model, of):
    pytest.importorskip("pyarrow")
    # Twice over, since the tiny model may find a clause in only one of the sentences.
    column = pandas.Series(TEXTS * 2, index=range(1, 7), dtype="string")
    pandas.DataFrame({"label": "x", "text": column}).to_csv("twice.csv", index=False)
    parse("twice.csv", "--output-format", of, "-o", "out.parquet")
    written = pandas.read_parquet("out.parquet")
    given = pandas.DataFrame(Parser.load(sound_model).table(column, of))
    assert list(written["row"]) == list(given["id"]) and len(given) >= 2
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
def test_each_document_gets_its_results_and_its_label(sound_model, missing):
    parser = Parser.load(sound_model)
    column = pandas.Series([TEXTS[0], missing, "", 7], index=list("aacd"), dtype=object)
    first, second, third, (fourth,) = parser.parse_documents(column)
    assert [(one.brackets, one.offsets, one.id) for one in first] == [
        (one.brackets, one.offsets, "a") for one in parser.parse_text(TEXTS[0])
    ]
    assert second == third == [] and (fourth.id, "not int" in fourth.error) == ("d", True)
    with pytest.raises(TypeError, match="one column"):
        parser.parse_documents(column.to_frame())
