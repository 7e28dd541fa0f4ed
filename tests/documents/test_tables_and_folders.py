"""Workbooks, Parquet files and folders, as people and their programs leave them."""

import json

import pytest

from tests.documents.support import records, run, texts, word_file


def columns(path, **options):
    return [dict(item.sentence.source.columns) for item in records(path, **options)]


def test_a_workbooks_formulas_and_merged_cells(tmp_path):
    import openpyxl

    book = openpyxl.Workbook()
    rows = [
        ["author", "text"],
        ["Ann", "We won."],
        [None, "They lost."],
        [None, "=B2"],
        ["Bo", "#REF!"],
    ]
    for row in rows:
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.save(path := tmp_path / "a.xlsx")
    won, lost, not_saved, failed = texts(path)
    assert (won, lost) == ("We won.", "They lost.")
    assert "no saved value" in not_saved and "failed with #REF!" in failed
    assert [row["author"] for row in columns(path)] == ["Ann", "Ann", None, "Bo"]


def test_a_partitions_columns_and_nanoseconds_are_kept(tmp_path):
    import pyarrow
    import pyarrow.parquet

    nanoseconds = pyarrow.timestamp("ns")
    table = {
        "text": ["We won."],
        "fine": pyarrow.array([1_000_000_001], nanoseconds),
        "whole": pyarrow.array([[10**9]], pyarrow.list_(nanoseconds)),
        "year": [2020],
        "town": ["St Ives"],
    }
    pyarrow.parquet.write_to_dataset(pyarrow.table(table), tmp_path, ["year", "town"])
    times = {"fine": "1970-01-01 00:00:01.000000001", "whole": ["1970-01-01 00:00:01"]}
    assert columns(tmp_path) == [times | {"year": 2020, "town": "St Ives"}]


def test_a_librarys_own_fault_is_not_called_damage(saved, monkeypatch):
    def failing(*_, **__):
        raise TypeError("an unexpected argument")

    monkeypatch.setattr("openpyxl.load_workbook", failing)
    (problem,) = texts(saved("in/a.xlsx", word_file("")).parent)
    assert "may be sound" in problem and "TypeError" in problem and "damaged" not in problem


def test_a_folders_names_mislead_no_one(saved, caplog):
    saved("essays/Notes by A. Norvath", "We won.")
    saved("essays/draft 1.2", "They lost.")
    saved("essays/~$final.docx", b"\x03Ann")
    folder = saved("essays/final.docx", word_file(f"<w:p>{run('Birds sang.')}</w:p>")).parent
    assert texts(folder) == ["We won.", "They lost.", "Birds sang."] and not caplog.text
    saved("tables/README.txt", "These are reviews.")
    assert texts(saved("tables/a.csv", "id,text\n1,We won.\n").parent) == ["We won."]


@pytest.mark.parametrize("indent", [None, 2])
def test_a_json_array_is_read_as_its_records(saved, indent):
    path = saved("a.json", json.dumps([{"sentence": "We won."}, 7, "They lost."], indent=indent))
    first, refused, last = records(path)
    assert (first.sentence.text, last.sentence.text) == ("We won.", "They lost.")
    assert "a.json, item 2: not a JSON object" in refused.message
    path = saved("b.json", "\ufeff" + json.dumps([{"id": 1, "body": "A. B? C!"}], indent=indent))
    assert columns(path, text_column="body")[0] == {"id": 1}


def test_a_broken_json_array_gives_one_error_with_its_line(saved):
    (problem,) = texts(saved("in/a.json", '[\n{"sentence": "A"},\n{"sentence" "B"}\n]').parent)
    assert "a.json, line 3: not JSON" in problem
