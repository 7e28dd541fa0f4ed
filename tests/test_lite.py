"""The small distribution's layout, without building it. `make test-install` builds it."""

import json
import os
import shutil
import site
import sys

import pytest

from tests.support import FIXTURES, ROOT, run

LEFT_OUT = ["torch", "allennlp", "transformers", "spacy", "numba", "scipy", "sklearn"]
LEFT_OUT += ["matplotlib", "nltk"]  # its extras


@pytest.fixture(scope="module")
def lite(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lite")
    shutil.copytree(ROOT / "sapar_allen", folder / "sapar_allen_lite")
    shutil.copy(ROOT / "lite/src/sapar_allen.py", folder)
    program = (
        f"import runpy, sys; sys.modules.update(dict.fromkeys({LEFT_OUT}));"
        "runpy.run_module('sapar_allen', run_name='__main__')"
    )
    path = {"PYTHONPATH": os.pathsep.join(site.getsitepackages())}
    # With -S, Python reads no start-up hook, and so does not find the clone.
    return lambda *arguments, **options: run(
        sys.executable, "-S", "-c", program, *arguments, cwd=folder, env=path, **options
    )


def test_it_parses_an_exported_model_with_all_that_can_be_asked(lite, quick_model):
    asked = ("--k-best", "2", "--confidence", "--explain", "--function-tags", "--heads")
    options = ("--input-format", "text", "--output-format", "jsonl", *asked)
    found = lite("parse", quick_model, *options, input="The dog ate. We won.").stdout
    assert [len(json.loads(line)["k_best"]) for line in found.splitlines()] == [2, 2]


@pytest.mark.parametrize("command", [("parse",), ("export", "out"), ("finetune", "-", "-s", "run")])
def test_a_command_that_needs_torch_says_what_to_install(lite, command):
    name, *more = command
    result = lite(name, FIXTURES / "archives/v1.tar.gz", *more, input="", check=False)
    assert result.returncode == 1 and "Install sapar_allen too" in result.stderr


def test_its_help_and_its_message_for_an_extra(lite, tmp_path):
    assert "distill" in lite("--help").stdout
    (trees := tmp_path / "trees").write_text("(S (NN a) (NN b))\n" * 10)
    result = lite("compare", trees, trees, "-o", tmp_path / "report", check=False)
    assert 'pip install "./lite[plots]"' in result.stderr
    assert 'pip install "./lite[nltk]"' in lite("draw", trees, check=False).stderr
