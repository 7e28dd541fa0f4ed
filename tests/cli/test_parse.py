import json
import os
import signal
import subprocess
import sys
import time

import pytest

from sapar_allen.cli.main import main
from sapar_allen.corpora.ptb import PennTreebank
from sapar_allen.jobs.job import Job
from sapar_allen.parsing.engine import WINDOW
from tests.support import C_LOCALE, FIXTURES, PTB, RESAVED, losing, sapar

TEXTS = [" ".join(tree.words) for tree in PennTreebank().read(f"{PTB}#train")]


@pytest.fixture
def parse(archive, tmp_path, capsys):
    def parse(text, *options, lost=0):
        (tmp_path / "in").write_bytes(text.encode(errors="surrogateescape"))
        with losing(lost):
            main(["parse", str(archive), str(tmp_path / "in"), *options])
        return capsys.readouterr()

    return parse


def test_output_line_k_belongs_to_input_line_k(parse, predictor, caplog):
    lines = [" ".join(["dog"] * length) for length in (9, 2, 30, 0, 1, 41, 5)] + ["caf\udce9"]
    out, _ = parse("\n".join(lines), "--max-words", "40", lost=2)
    good = {k: predictor.predict(lines[k])["trees"] for k in (0, 1, 2, 4, 6)}
    assert out.split("\n")[:-1] == [good.get(k, "") for k in range(8)]
    assert [line.split(": ")[0][-6:] for line in caplog.messages[-2:]] == ["line 6", "line 8"]


def test_an_option_can_stand_between_the_model_and_the_input(parse, archive, tmp_path, capsys):
    expected = parse("It didn't stop!", "--input-format", "tokens").out
    command = ["parse", str(archive), "--input-format", "tokens", str(tmp_path / "in")]
    main(command)
    assert capsys.readouterr().out == expected
    with pytest.raises(SystemExit):
        main([*command, "--spare"])
    assert "unrecognized arguments: --spare" in capsys.readouterr().err
    with pytest.raises(SystemExit):
        main(["--resume", "parse", str(archive)])
    assert "required: COMMAND" in capsys.readouterr().err


def test_a_stray_carriage_return_shifts_no_line(parse):
    assert parse("[ ] One\rline.\nTwo.\r\r\n").out == parse("[ ] One line.\nTwo.\n").out


def test_the_formats_agree(parse):
    expected = parse("The dog ran.\nIt didn't stop!\n").out
    assert len(expected.splitlines()) == 2
    for name, text in {
        "text": "The dog\nran. It didn't stop!",
        "tokens": "The dog ran .\nIt did\tn't stop !\n",
        "jsonl": '{"sentence": "The dog ran."}\n{"tokens": ["It", "did", "n\'t", "stop", "!"]}',
        "trees": expected,
    }.items():
        assert parse(text, "--input-format", name).out == expected


@pytest.mark.parametrize("way", RESAVED)
def test_resaving_the_input_changes_no_tree(parse, way):
    text = "Café one.\nThe dog ran.\n"
    assert parse(RESAVED[way](text)).out.split() == parse(text).out.split()


def test_jsonl_output_has_an_error_record_for_a_bad_line(parse):
    text = '{"tokens": ["Go"], "id": 1}\n\n[1]\n{"id": 4}\n'
    out = parse(text, "--input-format", "jsonl", "--output-format", "jsonl", lost=2).out
    records = [json.loads(line) for line in out.splitlines()]
    assert [("error" in x, x.get("id")) for x in records] == [
        (False, 1),
        (True, None),
        (True, None),
        (True, 4),
    ]


def test_another_format_is_not_parsed_as_prose(parse, caplog):
    out, _ = parse('{"sentence": "Go"}\n(TOP (S (VB Go)))\n(A (small) aside.)\n', lost=2)
    err = caplog.text
    assert out.startswith("\n\n(TOP") and "format jsonl" in err and "format trees" in err


def test_parsed_trees_go_straight_to_the_scorer(archive, tmp_path, capsys):
    main(
        [
            "parse",
            str(archive),
            f"{PTB}#dev",
            "--reader",
            "ptb",
            "--input-format",
            "trees",
            "-o",
            str(tmp_path / "out"),
        ]
    )
    main(
        ["score", f"{PTB}#dev", str(tmp_path / "out"), "--reader", "ptb", "--rules", "nk", "--json"]
    )
    recorded = json.loads((archive.parent / "metrics.json").read_text())
    result = json.loads(capsys.readouterr().out)
    assert result["f1"] == pytest.approx(100 * recorded["best_validation_evalb_f1_measure"])
    assert (result["valid_sentences"], result["tagging_accuracy"]) == (30, 100)


def test_a_pipe_works_in_a_c_locale(archive, predictor):
    result = sapar(
        "parse", archive, input="Café au lait.\n", env=C_LOCALE | {"PYTHONWARNINGS": "ignore"}
    )
    assert (result.stdout, result.stderr) == (
        predictor.predict("Café au lait.")["trees"] + "\n",
        "",
    )


def test_a_mistake_leaves_existing_files_alone(archive, tmp_path):
    kept = tmp_path / "kept"
    kept.write_text("Go\n")
    for model, source, problem in [
        (archive, kept, "would be overwritten"),
        (archive, tmp_path / "absent", "no such file"),
        (kept, archive, "would be overwritten"),
        (FIXTURES / "sentences.txt", archive, "no model archive"),
    ]:
        with pytest.raises(SystemExit, match=problem):
            main(["parse", str(model), str(source), "-o", str(kept)])
        assert kept.read_text() == "Go\n"


@pytest.fixture(scope="module")
def corpus(archive, tmp_path_factory):
    """A command for a file of several windows, and what a plain run of it writes."""
    folder = tmp_path_factory.mktemp("corpus")
    (folder / "in").write_text("\n".join([*TEXTS, ""] * 12) + "\n")
    arguments = ["parse", str(archive), str(folder / "in"), "--output-format", "jsonl", "-o"]
    main([*arguments, str(folder / "plain")])
    return arguments, (folder / "plain").read_bytes()


def start(arguments, output):
    """Start the command, and return once it has written a whole window."""
    command = [sys.executable, "-m", "sapar_allen", *arguments]
    process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        if output.exists() and output.read_bytes().count(b"\n") >= WINDOW:
            break
        time.sleep(0.005)
    return process


def test_a_killed_run_resumes_without_losing_or_repeating_a_line(corpus, tmp_path, monkeypatch):
    arguments, expected = corpus
    output = tmp_path / "out"
    process = start([*arguments, output], output)
    process.kill()
    assert process.wait() == -signal.SIGKILL
    torn = output.read_bytes() + expected[output.stat().st_size :][:100_000]
    output.write_bytes(torn)
    parsed, parse = [], Job.parse
    monkeypatch.setattr(
        Job, "parse", lambda job, records: parsed.extend(records) or parse(job, records)
    )

    main([*arguments, str(output)])
    assert output.read_bytes() == expected
    assert len(parsed) == expected.count(b"\n") - torn.count(b"\n") // WINDOW * WINDOW
    assert len(parsed) < expected.count(b"\n") and os.listdir(tmp_path) == ["out"]


def test_an_unfinished_file_of_another_run_is_not_continued(parse, tmp_path):
    output = tmp_path / "out"
    output.write_text("old\nhalf")
    (tmp_path / "out.unfinished").write_text('{"options": "[]", "files": []}')
    parse("One\nTwo\n", "-o", str(output))
    assert output.read_text() == parse("One\nTwo\n").out


def test_a_run_with_a_worker_killed_writes_the_same_file(corpus, tmp_path):
    psutil = pytest.importorskip("psutil")
    arguments, expected = corpus
    output = tmp_path / "out"
    process = start([*arguments, output, "--workers", "2"], output)
    worker = max(psutil.Process(process.pid).children(), key=lambda child: child.memory_info().rss)
    worker.kill()
    assert output.stat().st_size < len(expected)
    assert process.wait(300) == 0
    assert output.read_bytes() == expected


def test_workers_end_with_a_command_that_is_killed(corpus, tmp_path):
    psutil = pytest.importorskip("psutil")
    process = start([*corpus[0], tmp_path / "out", "--workers", "2"], tmp_path / "out")
    workers = psutil.Process(process.pid).children()
    process.kill()
    process.wait()
    _, left = psutil.wait_procs(workers, timeout=5)
    assert len(workers) >= 2 and all(one.status() == psutil.STATUS_ZOMBIE for one in left)


def test_a_running_cluster_is_joined_and_loads_the_model_once(corpus, tmp_path):
    distributed = pytest.importorskip("distributed")
    from sapar_allen.jobs.job import _load

    arguments, expected = corpus
    _load.cache_clear()
    local = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(
        n_workers=1, threads_per_worker=2, processes=False, **local
    ) as cluster:
        main([*arguments, str(tmp_path / "out"), "--scheduler", cluster.scheduler_address])
    assert (tmp_path / "out").read_bytes() == expected
    assert _load.cache_info().misses == 1
