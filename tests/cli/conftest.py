from pathlib import Path

import pytest

from sapar_allen.cli.main import main


@pytest.fixture
def command(quick_model, tmp_path, monkeypatch, capsys):
    """Run `sapar` in an empty folder, with MODEL for the model. Give its status and its output."""
    monkeypatch.chdir(tmp_path)

    def command(*arguments, files=()):
        for name, content in dict(files).items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        status = 0
        try:
            main([str(quick_model) if x == "MODEL" else x for x in arguments])
        except SystemExit as error:
            status = error.code
        return status, capsys.readouterr().out

    return command
