"""Windows, Excel, a GPU and other people's libraries, as far as each can be simulated."""

import io
import os
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from sapar_allen.analysis.tables import write_csv
from sapar_allen.cli.main import main
from sapar_allen.corpora.treebank import Treebank
from sapar_allen.errors import ArchiveError
from sapar_allen.files.outputs import written_whole
from sapar_allen.files.tables import write_table
from sapar_allen.inputs.sources import Sources
from sapar_allen.runtime import session
from tests.support import python

TREE = "(TOP (S (NP (NN café)) (VP (VBD shut))))\n"


@pytest.fixture
def windows(tmp_path, monkeypatch):
    """Have our own modules take this for Windows, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    class System:
        platform = "win32"

        def __getattr__(self, name):
            return getattr(sys, name)

    for module in ("cli.main", "files.outputs"):
        monkeypatch.setattr(sys.modules[f"sapar_allen.{module}"], "sys", System())


def test_a_csv_file_tells_excel_its_encoding(tmp_path, capsys):
    rows = [{"text": "café didn’t"}]
    write_table(rows, ["text"], tmp_path / "a.csv")
    write_csv(rows, tmp_path / "b.csv")
    for name in ("a.csv", "b.csv"):
        assert (tmp_path / name).read_bytes().decode() == "\ufefftext\r\ncafé didn’t\r\n"
    write_table(rows, ["text"], None)
    assert capsys.readouterr().out == "text\ncafé didn’t\n"


def test_on_windows_an_output_is_not_built_in_a_private_folder(windows, tmp_path):
    (tmp_path / "usual").mkdir()
    with written_whole(tmp_path / "a.txt") as unfinished:
        unfinished.write_text("whole")
        assert unfinished.parent.stat().st_mode == (tmp_path / "usual").stat().st_mode
    assert sorted(os.listdir(tmp_path)) == ["a.txt", "usual"]


def test_on_windows_wildcards_are_expanded(windows, capsys):
    for name in ("b[1].trees", "a.trees", "c.mrg"):
        Path(name).write_text(TREE, "utf-8")
    main(["search", "/^N.*P/ ?< NN", "*.trees", "b[1].tree?"])
    files = [line.split("\t")[0] for line in capsys.readouterr().out.splitlines()]
    assert files == ["a.trees", "b[1].trees", "b[1].trees"]


def test_standard_output_has_the_same_line_ends_everywhere(tmp_path, monkeypatch):
    (tmp_path / "a.trees").write_text(TREE, "utf-8")
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252", newline="\r\n"))
    main(["search", "NP", str(tmp_path / "a.trees")])
    assert sys.stdout.buffer.getvalue().decode().endswith("(NP (NN café))\n")


def test_a_pipe_is_known_where_there_is_no_dev_stdin(tmp_path, monkeypatch):
    stat, fstat = os.stat, os.fstat

    def without_devices(path, **options):
        if str(path).startswith("/dev/"):
            raise FileNotFoundError(2, "there is no such file")
        return stat(path, **options)

    monkeypatch.setattr(os, "stat", without_devices)
    reading, writing = os.pipe()
    with open(reading) as pipe, open(writing, "w"), (tmp_path / "a").open("w") as file:
        for stream, may_pause in ((pipe, True), (file, False)):
            status = fstat(stream.fileno())
            monkeypatch.setattr(os, "fstat", lambda n, given=status: fstat(n) if n else given)
            assert Sources(["-"], "lines", Treebank()).may_pause() is may_pause


@pytest.mark.parametrize("device, expected", [(0, ["preload", "start"]), (-1, ["start"])])
def test_cudas_libraries_are_loaded_before_a_gpu_is_used(monkeypatch, device, expected):
    calls = []

    def start(*_, **__):
        calls.append("start")
        raise RuntimeError("there is no graph")

    runtime = SimpleNamespace(
        SessionOptions=SimpleNamespace,
        InferenceSession=start,
        preload_dlls=lambda: calls.append("preload"),
    )
    monkeypatch.setattr(session, "require", lambda _: runtime)
    with pytest.raises(ArchiveError, match="there is no graph"):
        session.Session(Path("graph.onnx"), device)
    assert calls == expected


def test_we_need_no_library_under_the_names_fasttext_and_opencc():
    code = """
import sys
sys.modules.update(fasttext=None, opencc=None)  # so that importing either fails
from sapar_allen.text.chinese import plain_chinese
from sapar_allen.text.language import other_language
print(other_language("Le bateau est parti très tôt ce matin.", "en"), plain_chinese("離") == "离")
"""
    assert python(code).stdout == "fr True\n"


def test_ctrl_c_while_a_command_is_imported_ends_it_quietly(monkeypatch):
    def interrupted(name):
        raise KeyboardInterrupt

    monkeypatch.setattr(sys.modules[main.__module__], "import_module", interrupted)
    with pytest.raises(SystemExit, match=r"^130$"):
        main(["parse", "en"])
