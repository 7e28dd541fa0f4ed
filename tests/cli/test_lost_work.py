"""A failure costs neither finished parses nor an earlier output, and nothing else is changed."""

import csv
import json
import os

import pytest

from sapar_allen import Parser
from sapar_allen.cli.main import main
from sapar_allen.corpora.treebank import Treebank
from sapar_allen.files.tables import write_table
from sapar_allen.inputs.sources import Sources
from sapar_allen.runtime import session


@pytest.fixture
def model(fixed_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.csv").write_text("id,text\n1,The old dog ate the bread.\n")
    return str(fixed_model)


def test_a_table_that_cannot_be_written_keeps_its_parses(model, tmp_path, monkeypatch, caplog):
    def locked(*_):
        raise PermissionError("it is open in another program")

    with monkeypatch.context() as patch, pytest.raises((SystemExit, PermissionError)):
        patch.setattr("sapar_allen.files.tables.written_whole", locked)
        main(["parse", model, "t.csv", "-o", "out.csv"])
    assert "--resume" in caplog.text
    kept = tmp_path / ".out.csv.jsonl"
    kept.write_text(kept.read_text().replace('"head_word": "dog"', '"head_word": "KEPT"'))
    main(["parse", model, "t.csv", "-o", "out.csv", "--resume"])
    assert "KEPT" in (tmp_path / "out.csv").read_text() and not kept.exists()


@pytest.mark.parametrize(
    "column, expected",
    [
        ([2**64 - 1, 0, None], [2**64 - 1, 0, None]),
        ([2**63 - 1, -1], [2**63 - 1, -1]),
        ([2**64 - 1, -1], [str(2**64 - 1), "-1"]),
        ([2**60 + 1, 0.5], [str(2**60 + 1), "0.5"]),
        ([1, 0.5], [1.0, 0.5]),
    ],
)
def test_parquet_holds_each_number_exactly(tmp_path, column, expected):
    parquet = pytest.importorskip("pyarrow.parquet")
    write_table([{"id": value} for value in column], [], tmp_path / "a.parquet")
    assert parquet.read_table(tmp_path / "a.parquet")["id"].to_pylist() == expected


@pytest.mark.parametrize("command", [["measure"], ["search", "NP"], ["search", "NP", "--count"]])
def test_input_that_all_fails_replaces_no_output(model, tmp_path, command):
    (tmp_path / "out.csv").write_text("finished")
    with pytest.raises(SystemExit, match="stays as it was"):
        main(
            [
                *command[:2],
                "t.csv",
                *command[2:],
                "--model",
                model,
                "--text-column",
                "typo",
                "-o",
                "out.csv",
            ]
        )
    assert (tmp_path / "out.csv").read_text() == "finished"


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (["NP=a", "--show", "a", "--count"], "cannot go with --show"),
        (["NP !?< JJ"], "both negated"),
    ],
)
def test_a_search_that_contradicts_itself_is_refused(arguments, cause):
    with pytest.raises(SystemExit, match=cause):
        main(["search", *arguments])


def test_a_refused_sentence_has_a_record(model):
    (result,) = Parser.load(model).parse_many([{"id": 7}])
    assert json.loads(json.dumps(result.record)) == {"error": result.error, "id": 7}


def test_reading_a_long_cell_leaves_the_librarys_limit_as_it_was(model, tmp_path):
    (tmp_path / "t.csv").write_text(f"note,text\n{'a' * 200_000},We won.\n")
    before = csv.field_size_limit()
    (item,) = Sources(["t.csv"], None, Treebank()).items()
    assert item.sentence.text == "We won." and csv.field_size_limit() == before < 200_000


@pytest.mark.parametrize(
    "files, expected",
    [
        ({"cpu.max": "150000 100000\n"}, 2),
        ({"cpu.max": "max 100000\n"}, 12),
        ({"cpu/cpu.cfs_quota_us": "300000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 3),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, 12),
    ],
)
def test_threads_obey_a_containers_quota(tmp_path, monkeypatch, files, expected):
    (tmp_path / "cpu").mkdir()
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    monkeypatch.setattr(session, "_CONTROL_GROUP", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(12), raising=False)
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    assert session.thread_count() == expected
