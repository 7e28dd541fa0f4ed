"""`allennlp train` works as it is typed, from any folder."""

import json
import sys

import pytest
from allennlp.commands import main as allennlp
from allennlp.common import Params

from sapar_allen import Parser, read_trees, score
from sapar_allen.training.shipped_configs import find_config
from tests.shrinking import shrinking_overrides
from tests.support import CONFIGS, PTB, shrunk, train


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def command(config, *flags, changes=None):
        flags += ("--include-package", "sapar_allen", "-o", json.dumps(changes or {}))
        monkeypatch.setattr(sys, "argv", ["allennlp", "train", config, *flags])
        allennlp()

    return command


def test_the_papers_command_needs_no_path_and_no_folder(command, tmp_path, tiny_bert):
    changes = shrinking_overrides("ptb_catsa.jsonnet", 8, tiny_bert)
    command("ptb_catsa.jsonnet", changes=changes)
    first = tmp_path / "runs/ptb_catsa"
    assert Parser.load(first).parse("We won.").tokens == ["We", "won", "."]
    assert json.loads((first / "config.json").read_text())["trainer"]["optimizer"]["lr"] == 1e-5

    before = (first / "metrics.json").read_text()
    command("ptb_catsa", "--force", changes=changes | {"seed": 2})
    assert (first / "metrics.json").read_text() == before
    (tmp_path / "runs/ptb_catsa-2/metrics.json").unlink()
    command("ptb_catsa", "--recover", changes=changes | {"seed": 2})
    assert (tmp_path / "runs/ptb_catsa-2/metrics.json").exists()
    assert sorted(path.name for path in first.parent.iterdir()) == ["ptb_catsa", "ptb_catsa-2"]


def test_a_false_start_explains_itself_and_takes_no_name(command, tmp_path, monkeypatch):
    monkeypatch.delenv("PTB_DIR")
    with pytest.raises(SystemExit, match=r"PTB_DIR\. Set it to the .* wsj_sample_catsa.jsonnet"):
        command("ptb_catsa.jsonnet")
    monkeypatch.setenv("PTB_DIR", "nowhere")
    with pytest.raises(SystemExit, match="nowhere"):
        command("ptb_lstm_chart.jsonnet")
    with pytest.raises(SystemExit, match="no run .*demo to recover"):
        command("demo.jsonnet", "--recover")
    assert not list((tmp_path / "runs").iterdir())


def test_anyone_elses_config_still_needs_its_folder(command, tmp_path, capsys):
    (tmp_path / "demo.jsonnet").write_text("{model: {type: 'simple_tagger'}}")
    with pytest.raises(SystemExit, match="2"):
        command("demo.jsonnet")
    assert "required: -s/--serialization-dir" in capsys.readouterr().err


def test_a_local_file_wins_over_a_shipped_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.jsonnet").write_text("(import 'chart_parser.libsonnet').parser('c', 'bert')")
    assert Params.from_file("mine.jsonnet")["train_data_path"] == "c#train"
    assert find_config("demo.jsonnet") == find_config("demo") == str(CONFIGS / "demo.jsonnet")
    assert find_config("./demo.jsonnet") == "./demo.jsonnet"

    (tmp_path / "chart_parser.libsonnet").write_text("{parser(a, b):: {local_copy: true}}")
    (tmp_path / "demo.jsonnet").write_text("{}")
    assert Params.from_file("mine.jsonnet").params == {"local_copy": True}
    assert find_config("demo.jsonnet") == "demo.jsonnet"


def test_a_run_keeps_its_best_epochs_trees_in_the_treebanks_order(tmp_path, tiny_bert):
    changes = {"trainer.num_epochs": 3, "evaluate_on_test": True}
    changes |= {"trainer.validation_metric": "+loss"}  # so that the best epoch is not the last
    changes |= {"trainer.optimizer": {"type": "adam", "lr": 0.01}}
    changes |= {"trainer.learning_rate_scheduler": None}
    parser = Parser.load(train(tmp_path, tiny_bert, **changes))
    metrics = json.loads((tmp_path / "metrics.json").read_text())
    assert metrics["best_epoch"] < 2
    for split, prefix in (("dev", "best_validation"), ("test", "test")):
        gold, kept = list(read_trees(f"{PTB}#{split}", reader="ptb")), tmp_path / "trees"
        assert list(read_trees(kept / f"{split}.gold.trees")) == gold
        again = parser.parse_many({"tokens": tree.words, "pos_tags": tree.tags} for tree in gold)
        found = read_trees(kept / f"{split}.trees")
        assert [str(tree) for tree in found] == [result.brackets for result in again]
        f1 = score(gold, kept / f"{split}.trees", rules="nk").f1
        assert f1 == pytest.approx(100 * metrics[f"{prefix}_evalb_f1_measure"])


def test_a_run_of_an_earlier_release_goes_on_with_its_own_config(command, tmp_path, tiny_bert):
    command("demo.jsonnet", "-s", "run", changes=shrunk(tiny_bert))
    changed = shrunk(tiny_bert, trainer__optimizer__lr=0.5)
    with pytest.raises(SystemExit, match="does not match"):
        command("demo.jsonnet", "-s", "run", "--recover", changes=changed)

    for name in ("release.txt", "metrics.json"):
        (tmp_path / "run" / name).unlink()
    config = (tmp_path / "run/config.json").read_text()
    command("demo.jsonnet", "-s", "run", "--recover", changes=changed)
    assert (tmp_path / "run/metrics.json").exists()
    assert (tmp_path / "run/config.json").read_text() == config
