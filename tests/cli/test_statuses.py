"""A lost record gives status 1, and a failed run costs no file."""

import json
import os
import shlex
import sys
from pathlib import Path

import pytest

from sapar_allen.version import VERSION
from tests.support import run, sapar

TREE = "(TOP (S (NP (PRP We)) (VP (VBD won))))\n"


def shell(line, model):
    program = f"{shlex.quote(sys.executable)} -m sapar_allen"
    return run("sh", "-c", line.replace("SAPAR", program).replace("MODEL", str(model)), check=False)


def test_the_version_is_printed(command):
    assert command("--version") == (0, f"sapar {VERSION}\n")


@pytest.mark.parametrize(
    "name, content, is_lost",
    [
        ("a.txt", b"We won.\n\n \nGo.\n", False),
        ("a.txt", b"We won.\nCaf\xe9.\nGo.\n", True),
        ("a.jsonl", b'{"sentence": "We won."}\n\n{"sentence": "Go."}\n', False),
        ("a.jsonl", b'{"sentence": "We won."}\n{}\n{"sentence": "Go."}\n', True),
        ("a.csv", b"id,text\n1,We won.\n2,\n3,Go.\n", False),
        ("a.csv", b"id,text\n1,We won.\n2,a,b\n3,Go.\n", True),
        ("a.mrg", f"{TREE}( (S (-NONE- *)))\n{TREE}".encode(), False),
        ("a.mrg", f"{TREE}(S (NN a b))\n{TREE}".encode(), True),
    ],
)
def test_a_lost_record_fails_the_run_once_the_others_are_done(command, name, content, is_lost):
    status, output = command("parse", "MODEL", name, files={name: content})
    assert output.count("(TOP") == 2 and bool(status) == is_lost


def test_the_status_is_1_and_a_message_names_the_flag(quick_model):
    result = sapar("parse", quick_model, "--max-words", "2", input="a b c\nGo\n", check=False)
    assert result.returncode == 1 and result.stdout.startswith("\n(TOP")
    assert "raise --max-words" in result.stderr and "`" not in result.stderr


def test_a_resumed_run_still_fails_for_what_the_first_part_lost(command):
    arguments = ("parse", "MODEL", "a.txt", "-o", "out")
    assert command(*arguments, files={"a.txt": b"\xe9\nGo.\n"})[0]
    assert "failed: 1" in command(*arguments, "--resume")[0]


@pytest.mark.parametrize("arguments", [("draw", "a.mrg"), ("search", "NP", "a.mrg")])
def test_other_commands_fail_for_a_bad_tree_too(command, arguments):
    status, output = command(*arguments, files={"a.mrg": f"(S (NN a b))\n{TREE}"})
    assert "We" in output and "failed: 1" in status


def test_allennlp_predict_fails_for_a_lost_record_and_keeps_a_finished_file(archive, tmp_path):
    output, lines = tmp_path / "out", tmp_path / "in"
    output.write_text("old\n")
    program = """import sys
from allennlp.commands import main
for text in ("{}", "", '{}\\n{"sentence": "Go"}'):
    open(sys.argv[3], "w").write(text)
    try:
        main()
    except SystemExit as error:
        print("ended", bool(error.code), len(open(sys.argv[-1]).readlines()))
"""
    arguments = ("predict", archive, lines, "--silent", "--output-file", output)
    found = run(sys.executable, "-c", program, *arguments).stdout.splitlines()
    assert found == ["ended True 1", "ended True 1", "ended True 2"]
    assert "trees" in json.loads(output.read_text().splitlines()[1])


@pytest.mark.parametrize("content", [b"", b"\n\n", b"\xe9\n\xe9\n"])
def test_a_run_that_parses_nothing_leaves_a_finished_output(command, content):
    status, _ = command("parse", "MODEL", "a", "-o", "out", files={"a": content, "out": TREE})
    assert "stays as it was" in status and Path("out").read_text() == TREE
    assert sorted(os.listdir()) == ["a", "out"]


def test_a_read_only_output_is_not_replaced(command):
    command("--version", files={"a": "Go.\n", "out": TREE})
    os.chmod("out", 0o444)
    assert "read-only" in command("parse", "MODEL", "a", "-o", "out")[0]
    assert Path("out").read_text() == TREE


@pytest.mark.parametrize("words", ["parse MODEL a.txt", "draw a.mrg --format text"])
def test_standard_output_by_name_is_added_to(command, quick_model, words):
    command("--version", files={"a.txt": "We won.\n", "a.mrg": TREE, "log": "before\n"})
    assert shell(f"SAPAR {words} -o /dev/stdout >> log", quick_model).returncode == 0
    assert Path("log").read_text().startswith("before\n") and "won" in Path("log").read_text()


def test_resuming_refuses_records_whose_other_columns_have_changed(command):
    arguments = ("parse", "MODEL", "a.csv", "-o", "out.jsonl")
    assert command(*arguments, files={"a.csv": "stars,text\n1,We won.\n"})[0] == 0
    assert command(*arguments, "--resume", files={"a.csv": "stars,text\n1,We won.\n2,Go\n"})[0] == 0
    for changed in ("stars,text\n5,We won.\n2,Go\n", "text\nWe won.\nGo\n"):
        assert "cannot be continued" in command(*arguments, "--resume", files={"a.csv": changed})[0]


@pytest.mark.parametrize(
    "line, status, message",
    [
        ("SAPAR parse MODEL <&-", 1, "standard input is closed"),
        ("SAPAR parse MODEL a.txt >&-", 1, "standard output is closed"),
        ("SAPAR parse MODEL a.txt -o out <&- >&- 2>&- && grep -q TOP out", 0, ""),
    ],
)
def test_a_closed_stream_gives_no_traceback(command, quick_model, line, status, message):
    command("--version", files={"a.txt": "We won.\n"})
    result = shell(line, quick_model)
    assert (result.returncode, result.stderr.strip()) == (status, message and f"sapar: {message}")
