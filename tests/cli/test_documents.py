"""`sapar parse` on folders, tables and pipes, with an exported model so that it starts quickly."""

import csv
import gzip
import io
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from sapar_allen import Parser, read_trees
from sapar_allen.cli.main import main
from sapar_allen.errors import InputError
from sapar_allen.inputs import readers as inputs
from sapar_allen.jobs.job import Job
from sapar_allen.text.chinese import atoms
from sapar_allen.text.sentences import is_plainly_several
from sapar_allen.text.words import find_words
from tests.support import RESAVED, losing, python

TEXT = "A title\n\nThe old dog ate the\nbread. We didn't win! Café one.\n"
ROWS = [
    ["id", "Text", "tokens"],
    ["1", 'The dog ran. "We won,\nsadly."', "=2"],
    ["2", "Go; now", ""],
]


@pytest.fixture
def parse(quick_model, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def parse(*arguments, files=(), as_json=True, lost=0):
        for name, content in dict(files).items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        with losing(lost):
            main(["parse", str(quick_model), *arguments, *["--output-format", "jsonl"] * as_json])
        lines = capsys.readouterr().out.splitlines()
        return [json.loads(x, parse_constant=pytest.fail) for x in lines] if as_json else lines

    return parse


@pytest.mark.parametrize("way", [way for way in RESAVED if way != "blank lines"])
def test_offsets_slice_the_file_as_it_was_saved(parse, quick_model, way):
    text = RESAVED[way](TEXT)
    records = parse("a.txt", "--input-format", "text", files={"a.txt": text})
    assert [(x["file"], x["sentence_number"]) for x in records] == [
        ("a.txt", k) for k in (1, 2, 3, 4)
    ]
    assert all([text[a:b] for a, b in x["offsets"]] == x["tokens"] for x in records)
    parser = Parser.load(quick_model)
    assert [list(map(list, x.offsets)) for x in parser.parse_text(text)] == [
        x["offsets"] for x in records
    ]
    assert [x.brackets for x in parser.parse_text(TEXT)] == [x["trees"] for x in records]


def test_parse_warns_once_of_several_sentences(quick_model):
    parser = Parser.load(quick_model)
    with pytest.warns(UserWarning, match="several sentences") as caught:
        assert parser.parse("Mr. Li left the U.S. in May.").offsets[:2] == [(0, 3), (4, 6)]
        for text in ("The dog ran. We won it.", "The cat ran. We lost it."):
            parser.parse(text)
    assert [str(x.message)[:8] for x in caught] == ["'The dog"]


def test_a_stop_among_latin_letters_ends_no_chinese_sentence():
    text = "比较甲组vs.B组的结果"
    assert not is_plainly_several(text, find_words(text, atoms))


def test_english_sentences_are_several_even_with_no_space_between_them():
    text = "The dog ran home.We won the game."
    assert is_plainly_several(text, find_words(text))


def test_a_file_that_cannot_be_read_costs_only_itself(parse, capsys, caplog):
    files = {"d/a.txt": "One.", "d/a.txt.gz": gzip.compress(b"One."), "d/b.txt.gz": b"damaged"}
    files |= {"d/license.txt": "Two.", "d/c.png": b"\0", "e.docx": b"PK", "f": "Three."}
    with pytest.raises(SystemExit, match="failed: 3"):
        parse("d", "absent", "e.docx", "f", "--input-format", "text", files=files)
    records = map(json.loads, capsys.readouterr().out.splitlines())
    assert [(x["file"], "error" in x) for x in records] == [
        *(("d/a.txt", False), ("d/b.txt.gz", True), ("d/license.txt", False)),
        *(("absent", True), ("e.docx", True), ("f", False)),
    ]
    assert "ignoring d/a.txt.gz" in caplog.text and "d/c.png" in caplog.text


def test_a_treebank_folder_counts_each_file_once(tmp_path, caplog):
    tree = b"(S (NN a))\n"
    for name in ("a.txt", "software_license.mrg", "license.txt"):
        (tmp_path / name).write_bytes(tree)
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(tree))
    assert len(list(read_trees(tmp_path))) == 2 and "license.txt, whose name" in caplog.text


def as_csv(rows, **options):
    csv.writer(text := io.StringIO(), **options).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + as_csv(ROWS),
        "sep=;\r\n" + as_csv(ROWS, delimiter=";"),
        as_csv(ROWS, delimiter="\t", lineterminator="\r"),
        as_csv([[*row, "", ""] for row in [*ROWS, ["", "", ""]]], quoting=csv.QUOTE_ALL) + "\n\n",
        "\n" + as_csv(ROWS).replace("id,Text,tokens", " id, TEXT , tokens"),
    ],
)
def test_a_table_as_spreadsheets_save_it_keeps_its_columns(parse, text):
    expected = parse("t.csv", files={"t.csv": as_csv(ROWS, lineterminator="\n")})
    assert [(x["id"], x["input_tokens"], x["row"], x["sentence_number"]) for x in expected] == [
        *(("1", "=2", 1, 1), ("1", "=2", 1, 2), ("2", "", 2, 1))
    ]
    assert [ROWS[1][1][a:b] for a, b in expected[1]["offsets"]] == expected[1]["tokens"]
    assert parse("t.csv", files={"t.csv": text}) == expected
    lines = "".join(json.dumps(dict(zip(ROWS[0], x, strict=True))) + "\n" for x in ROWS[1:])
    found = parse("t.jsonl", "--text-column", "text", files={"t.jsonl": lines})
    assert found == [x | {"file": "t.jsonl"} for x in expected]


def test_a_bad_row_costs_no_other_and_a_bad_header_is_named(parse):
    rows = b'id,body\n1,"never closed\n2,Two\n3,a,b\n4,caf\xe9\n5,\n6,"Six"\n'
    records = parse("t.csv", "--text-column", "body", files={"t.csv": rows}, lost=3)
    problems = ["line 2: not CSV", "", "3 cells", "not UTF-8", "no words", ""]
    for record, problem in zip(records, problems, strict=True):
        assert problem in record["error"] if problem else "trees" in record
    with pytest.raises(SystemExit, match="no column is called text.*id, body"):
        parse("t.csv")
    with pytest.raises(SystemExit, match="line 1: no column is called text.*one of: body"):
        parse("v.csv", files={"v.csv": "body\nGo\n"})
    with pytest.raises(SystemExit, match="not UTF-8"):
        parse("u.csv", files={"u.csv": "text\nGo".encode("utf-16-le")})
    assert parse("u.csv", "--encoding", "utf-16-le")[0]["tokens"] == ["Go"]


@pytest.mark.parametrize("text", ["One.\rTwo.\r\n", "One.\rTwo.\n", "One.\rTwo.\r\r\n"])
def test_cr_ends_lines_though_an_editor_has_added_a_last_lf(parse, text):
    assert [x["tokens"][0] for x in parse("a", files={"a": text})] == ["One", "Two"]


@pytest.mark.parametrize("form", ["lines", "text", "tokens"])
def test_a_line_over_the_limit_is_passed_over(parse, monkeypatch, form):
    monkeypatch.setattr(inputs, "MAX_LINE", 50)
    text = "One\n" + "word " * 99 + "\r\nTwo\n"
    first, long, last = parse("a", "--input-format", form, files={"a": text}, lost=1)
    assert "line 2: a line of over" in long["error"] and last["tokens"] == ["Two"]
    assert form != "text" or text[slice(*last["offsets"][0])] == "Two"


def test_json_that_could_not_be_passed_on_is_refused(parse):
    ids = ["[" * 600 + "]" * 600, "1e999", '{"a": [NaN]}', "[" * 50 + "]" * 50]
    lines = "".join(f'{{"sentence": "Go", "id": {x}}}\n' for x in ids)
    lines += "{" + " " * 400_000 + "x\n"
    records = parse("a", "--input-format", "jsonl", files={"a": lines}, lost=4)
    problems = ["nested over 100", "cannot write", "cannot write", "", "not JSON"]
    for record, problem in zip(records, problems, strict=True):
        assert problem in record["error"] if problem else "trees" in record
    assert len(parse("b", files={"b": "".join(x + " " * 400_000 + "x\n" for x in "{(")})) == 2


def test_a_device_is_a_number_and_a_segmenter_has_a_name(quick_model, parse):
    with pytest.raises(InputError, match="not 'cpu'"):
        Parser.load(quick_model, cuda_device="cpu")
    files = {"a": "我们明天早上一起坐火车去北京看望朋友。好！"}
    records = parse("a", "--input-format", "text", "--segmenter", "builtins:list", files=files)
    assert [x["offsets"][0] for x in records] == [[0, 1], [19, 20]]
    with pytest.raises(SystemExit, match="MODULE:FUNCTION"):
        parse("a", "--segmenter", "nothing")


FOLDER = {f"d/{k:02}.txt": "The dog ran. We won! " * 20 for k in range(30)}


def fail_after_a_window(monkeypatch):
    stock, calls = Job.parse, []

    def parse(job, records):
        calls.append(records)
        if len(calls) == 2:
            raise OSError("the disk is full")
        return stock(job, records)

    monkeypatch.setattr(Job, "parse", parse)
    return calls


@pytest.mark.parametrize("form", ["trees", "jsonl", "conllu"])
def test_a_finished_file_stays_until_its_successor_is_whole(parse, monkeypatch, form):
    command = ("d", "--input-format", "text", "--output-format", form, "-o")
    parse(*command, "whole", files=FOLDER | {"out": "good\n"}, as_json=False)
    calls = fail_after_a_window(monkeypatch)
    with pytest.raises(SystemExit, match="disk is full"):
        parse(*command, "out", as_json=False)
    assert Path("out").read_text() == "good\n"
    parse(*command, "out", as_json=False)
    assert Path("out").read_bytes() == Path("whole").read_bytes()
    assert sorted(os.listdir()) == ["d", "out", "whole"] and sum(map(len, calls[2:])) == 1200 - 512


def test_resuming_checks_what_it_keeps(parse):
    files = {"a": "One\nTwo\n", "b": "Three\nFour\n"}
    fresh = parse("a", files=files, as_json=False)
    Path("out").write_text(f"{fresh[0]}\nhalf")
    for arguments in (["b"], ["a", "--output-format", "jsonl"]):
        with pytest.raises(SystemExit, match="cannot be continued: its sentence 1"):
            parse(*arguments, "-o", "out", "--resume", as_json=False)
        assert Path("out").read_text() == f"{fresh[0]}\nhalf"
    parse("a", "-o", "out", "--resume", as_json=False)
    assert Path("out").read_text().splitlines() == fresh


def test_a_large_input_gets_workers_by_itself_and_the_same_output(parse, monkeypatch):
    from sapar_allen.jobs import workers

    files = {"a.txt": "".join(f"We won {number} times.\n" for number in range(1100))}
    expected = parse("a.txt", "--k-best", "2", files=files)
    started, stock = [], workers._on_workers
    monkeypatch.setattr(workers, "_on_workers", lambda *given: started.append(1) or stock(*given))
    monkeypatch.setattr(workers, "is_own_command", lambda: True)
    monkeypatch.setattr(workers, "worker_count", lambda cores, share: 1 + (0 < share < 1))
    monkeypatch.setattr(workers, "_SECONDS_ALONE", 999)
    assert parse("a.txt", "--k-best", "2") == expected and not started
    monkeypatch.setattr(workers, "_SECONDS_ALONE", 0)
    assert parse("a.txt", "--k-best", "2") == expected and started


def test_workers_are_as_many_as_keep_each_lock_free_enough():
    from sapar_allen.jobs.workers import worker_count

    cases = [(1, 0.9), (2, 0.2), (2, 0.7), (16, 0.03), (16, 0.2), (16, 1)]
    assert [worker_count(*case) for case in cases] == [1, 1, 2, 1, 6, 16]


def test_workers_read_many_files(parse):
    command = ("d", "--input-format", "text")
    assert parse(*command, "--workers", "2", files=FOLDER) == parse(*command)
    with pytest.raises(SystemExit, match="2 copies of the model on one GPU"):
        parse(*command, "--workers", "2", "--cuda-device", "0")


@pytest.mark.parametrize("form", ["lines", "text"])
def test_a_program_can_write_a_line_and_wait(quick_model, form):
    command = [sys.executable, "-m", "sapar_allen", "parse", quick_model, "--input-format", form]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as sapar:
        signal.alarm(120)  # a failure would be a wait for ever
        for word in ("won", "lost"):
            print(f"We {word}.", file=sapar.stdin, flush=True)
            assert f" {word})" in sapar.stdout.readline()
        signal.alarm(0)
    assert sapar.returncode == 0


def test_sigterm_leaves_no_unpacked_archive(quick_model, tmp_path):
    code = f"""if True:
        import os, signal, sys
        sys.argv[0] = "sapar"
        from sapar_allen.parsing import loading
        loading.ExportedModel = lambda *_: print(os.listdir()) or signal.raise_signal(15)
        from sapar_allen.cli.main import main
        main(["parse", "{quick_model}"])
    """
    result = python(code, input="", cwd=tmp_path, env={"TMPDIR": str(tmp_path)}, check=False)
    assert result.returncode == 143 and "tmp" in result.stdout and not os.listdir(tmp_path)


def test_a_cluster_notices_a_new_model_and_says_when_it_is_stuck(parse, quick_model, monkeypatch):
    distributed = pytest.importorskip("distributed")
    from sapar_allen.jobs import cluster, job

    local = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(
        n_workers=1, threads_per_worker=3, processes=False, **local
    ) as own:
        loaded, stock = [], job.load_engine
        monkeypatch.setattr(job, "load_engine", lambda x: loaded.append(stock(x)) or loaded[-1])
        for _ in range(2):
            os.utime(quick_model, ns=(time.time_ns(),) * 2)
            parse("a", "--scheduler", own.scheduler_address, files={"a": "Go"})
        assert [engine.backend.threads for engine in loaded] == [3, 3]

        (worker,) = own.workers.values()
        worker.memory_manager.memory_pause_fraction = 1e-9
        while next(iter(own.scheduler.workers.values())).status.name != "paused":
            time.sleep(0.05)
        monkeypatch.setattr(cluster, "PATIENCE", 0.05)
        with pytest.raises(SystemExit, match="paused for memory"):
            parse("a", "--scheduler", own.scheduler_address)


def test_a_folder_of_tables_is_read_as_tables_and_loses_no_column(parse):
    files = {"tables/a.csv": "text,input_file,file\nGo home.,x,y\n", "b.txt": "Go."}
    (record,) = parse("tables", files=files)
    assert (record["input_file"], record["input_input_file"]) == ("x", "y")
    assert [x["tokens"] for x in parse("tables", "b.txt")] == [["Go", "home", "."], ["Go", "."]]


def test_a_missing_number_in_a_table_costs_no_parse(parse):
    files = {"a.jsonl": '{"text": "Go home.", "score": NaN}\n'}
    (record,) = parse("a.jsonl", "--text-column", "text", files=files)
    assert record["score"] is None and "trees" in record
