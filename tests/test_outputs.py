"""No command harms a user's file."""

import os
import shutil
import sys

import pytest
from allennlp.commands import main as allennlp

from sapar_allen.cli.main import main
from sapar_allen.errors import InputError
from sapar_allen.files.outputs import guarded_output, written_whole
from tests.support import FIXTURES

TREE = "(S (NP (PRP We)) (VP (VBD won)))\n"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "corpus").mkdir()
    for name in ("a.txt", "corpus/dev.txt", "corpus/scores.csv"):
        (tmp_path / name).write_text(TREE)
    os.link("a.txt", "hard.txt")
    os.symlink("a.txt", "soft.txt")
    for name in ("m", "other"):
        shutil.copy(FIXTURES / "archives/v1.tar.gz", name)
    return tmp_path


@pytest.mark.parametrize(
    "command",
    [
        "parse m -o a.txt",
        "parse m a.txt -o hard.txt",
        "parse m a.txt -o soft.txt",
        "parse m a.txt -o m",
        "parse m a.txt --ensemble other -o other",
        "parse m a.txt --tagger other -o other",
        "parse m corpus#dev --input-format trees -o corpus/dev.txt",
        "parse m corpus --input-format trees -o corpus/new.txt",
        "draw -o a.txt",
        "draw a.txt -o hard.txt",
        "draw corpus -o corpus/dev.txt",
        "draw corpus --gold a.txt -o soft.txt",
        "draw a.txt --model m --format text -o m",
        "calibrate m a.txt a.txt",
        "calibrate m corpus#dev corpus/dev.txt",
        "export m a.txt",
        "pack m a.txt",
        "pack m m",
        "parse m corpus -o corpus/new.jsonl",
        "parse m other a.txt -o hard.txt",
        "parse m corpus --input-format trees --tags a.txt -o a.txt",
        "compare a.txt corpus/scores.csv -o corpus",
        "finetune m a.txt -s corpus",
        "distill m a.txt -s corpus",
        "distill m corpus -s corpus/run",
        "allennlp predict m a.txt --output-file hard.txt",
        "allennlp predict m - --output-file a.txt",
        "allennlp predict m a.txt --output-file m",
        "allennlp predict m absent.txt --output-file a.txt",
        "allennlp evaluate m corpus#dev --output-file corpus/dev.txt",
        "allennlp evaluate m a.txt --predictions-output-file soft.txt",
        "allennlp evaluate m absent.txt --predictions-output-file a.txt",
    ],
)
def test_an_input_is_never_overwritten(folder, monkeypatch, command):
    def contents():
        return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    before = contents()
    with open("a.txt") as standard_input:
        monkeypatch.setattr(sys, "stdin", standard_input)
        with pytest.raises(SystemExit, match="Name a new|Write it elsewhere|absent.txt: no such"):
            monkeypatch.setattr(sys, "argv", command.split())
            allennlp() if command.startswith("allennlp") else main(command.split())
    assert contents() == before


def test_what_will_not_be_read_can_be_written_beside_the_input(folder):
    for _ in range(2):
        main(["draw", "corpus", "-o", "corpus/page.html"])
    main(["draw", "corpus#dev", "-o", "corpus/drawn.txt"])
    main(["draw", "a.txt", "--format", "text", "-o", os.devnull])
    assert sorted(os.listdir("corpus")) == ["dev.txt", "drawn.txt", "page.html", "scores.csv"]


def test_standard_output_cannot_feed_the_input(folder, monkeypatch):
    with open("a.txt", "a") as appended:
        monkeypatch.setattr(sys, "stdout", appended)
        with pytest.raises(SystemExit, match="standard output goes to a.txt, which is being read"):
            main(["parse", "m", "a.txt"])


def test_one_run_at_a_time_writes_a_file(folder):
    with (
        guarded_output(folder / "out", []),
        pytest.raises(SystemExit, match="another run is writing"),
    ):
        main(["parse", "m", "a.txt", "-o", "./out"])
    with pytest.raises(InputError, match="no folder"), guarded_output(folder / "absent/out", []):
        pass


def test_a_write_that_fails_leaves_the_old_file_and_nothing_else(folder):
    before = sorted(os.listdir())
    with pytest.raises(OSError, match="full"), written_whole(folder / "soft.txt") as path:
        path.write_text("half")
        raise OSError("the disk is full")
    assert sorted(os.listdir()) == before and (folder / "a.txt").read_text() == TREE
    with written_whole(folder / "soft.txt") as path:
        path.write_text("new")
    assert (folder / "soft.txt").is_symlink() and (folder / "a.txt").read_text() == "new"


@pytest.mark.parametrize("command", ["trees a.txt", "search NP hard.txt", "agree a.txt a.txt"])
def test_no_command_reads_its_own_standard_output(folder, monkeypatch, caplog, command):
    with open("a.txt", "a") as appended:
        monkeypatch.setattr(sys, "stdout", appended)
        with pytest.raises(SystemExit) as error:
            main(command.split())
    assert "Name a new file" in str(error.value) + caplog.text
    assert (folder / "a.txt").read_text() == TREE


@pytest.mark.parametrize("name, more", [("y.unfinished", []), ("y", ["--resume"])])
def test_a_file_that_is_not_ours_is_not_taken_for_an_unfinished_run(
    folder, quick_model, name, more
):
    (folder / name).write_text("my notes")
    with pytest.raises(SystemExit, match="Move it"):
        main(["parse", str(quick_model), "a.txt", "-o", "y", *more])
    assert (folder / name).read_text() == "my notes"


def test_resuming_refuses_records_that_lack_what_is_now_asked(folder, quick_model):
    (folder / "in").write_text("The dog ate the bread.\n")
    command = ["parse", str(quick_model), "in", "-o", "out", "--output-format", "jsonl"]
    main(command)
    with pytest.raises(SystemExit, match="cannot be continued"):
        main([*command, "--resume", "--confidence"])
