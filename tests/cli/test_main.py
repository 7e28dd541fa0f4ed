from pathlib import Path

import pytest

from sapar_allen.cli.main import main
from tests.support import C_LOCALE, FIXTURES, PTB, python, sapar


def test_commands_that_need_no_model_import_no_torch():
    code = """
import sys
from sapar_allen.cli.main import main
for arguments in (["trees", sys.argv[1]], ["score", sys.argv[1], sys.argv[1]], ["configs"]):
    main(arguments)
print(*sys.modules, file=sys.stderr)
"""
    modules = python(code, FIXTURES / "genia/train.trees").stderr.split()
    assert "sapar_allen.scoring.evalb" in modules
    assert not {"torch", "allennlp", "numpy", "nltk"} & set(modules)


def test_trees_prints_utf8_in_a_c_locale_and_reads_its_own_output():
    printed = sapar("trees", f"{FIXTURES}/ctb#dev", "--reader", "ctb", env=C_LOCALE).stdout
    assert printed.splitlines()[0] == "(TOP (IP (NP (NN 天气)) (VP (VV 转晴))))"
    assert sapar("trees", "-", input=printed, env=C_LOCALE).stdout == printed


def test_stats_give_a_row_for_each_path(capsys):
    main(["trees", f"{PTB}#brown", f"{PTB}#dev", "--reader", "ptb", "--stats"])
    _, brown, dev = (line.split() for line in capsys.readouterr().out.splitlines())
    assert brown[:4] == ["2", "10", "5.0", "5"] and dev[0] == "30"


def test_an_error_is_one_line_and_a_failing_status(tmp_path):
    (tmp_path / "bad").write_text("(S (NN a))\n(S (NN a b))\n")
    result = sapar("trees", tmp_path / "bad", check=False)
    assert result.returncode == 1 and result.stderr.count("\n") == 1
    assert "bad, line 2: 'a' is not alone in a leaf" in result.stderr


def test_configs_names_the_folder_of_configs(capsys):
    main(["configs"])
    assert (Path(capsys.readouterr().out.strip()) / "ptb_catsa.jsonnet").is_file()


@pytest.mark.parametrize("command", ["parse", "export", "trees", "score", "configs"])
def test_help_gives_examples(capsys, command):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert f"sapar {command}" in capsys.readouterr().out.partition("examples:")[2]
