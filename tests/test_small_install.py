"""What the install without the extra `train` can do. `make test-install` really builds it."""

import json
import sys

import pytest

from tests.support import FIXTURES, run

LEFT_OUT = ["torch", "allennlp", "transformers", "spacy", "scipy", "sklearn", "matplotlib"]
PROGRAM = f"""import importlib.metadata, runpy, sys
sys.modules.update(dict.fromkeys({LEFT_OUT}))
importlib.metadata.distributions = lambda **_: []
runpy.run_module("sapar_allen", run_name="__main__")
"""


def small(*arguments, **options):
    return run(sys.executable, "-c", PROGRAM, *arguments, **options)


def test_it_parses_an_exported_model_with_all_that_can_be_asked(quick_model):
    asked = ("--k-best", "2", "--confidence", "--explain", "--function-tags", "--heads")
    options = ("--input-format", "text", "--output-format", "jsonl", *asked)
    found = small("parse", quick_model, *options, input="The dog ate. We won.").stdout
    assert [len(json.loads(line)["k_best"]) for line in found.splitlines()] == [2, 2]


@pytest.mark.parametrize("command", [("parse",), ("export", "out"), ("finetune", "-", "-s", "run")])
def test_a_command_that_needs_torch_says_what_to_install(command):
    name, *more = command
    result = small(name, FIXTURES / "archives/v1.tar.gz", *more, input="", check=False)
    assert result.returncode == 1 and 'pip install ".[train]"' in result.stderr


def test_its_help_and_its_message_for_an_extra(tmp_path):
    assert "distill" in small("--help").stdout
    (trees := tmp_path / "trees").write_text("(S (NN a) (NN b))\n" * 10)
    result = small("compare", trees, trees, "-o", tmp_path / "report", check=False)
    assert 'pip install ".[plots]"' in result.stderr
    assert "NN" in small("draw", trees).stdout  # by NLTK
