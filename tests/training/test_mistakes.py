"""A slip in a config is an error that names it, and a run can be read."""

import json
import sys
import tarfile
import zipfile
from pathlib import Path

import _jsonnet
import pytest
import torch
from allennlp.commands import main as allennlp
from allennlp.commands.train import train_model
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.training import GradientDescentTrainer

from sapar_allen import Parser, read_trees
from sapar_allen.cli.main import main
from tests.support import (
    CONFIGS,
    FIXTURES,
    PTB,
    everywhere,
    losing,
    run,
    save_tiny_bert,
    shrunk,
    train,
    train_command,
)

DEMO = Params.from_file(CONFIGS / "demo.jsonnet").as_dict(quiet=True)
LIB = f"local lib = import '{CONFIGS}/chart_parser.libsonnet'; "


def key_paths(value, path=()):
    items = value.items() if isinstance(value, dict) else enumerate(value)
    for key, inner in items:
        if isinstance(key, str):
            yield (*path, key)
        if isinstance(inner, (dict, list)):
            yield from key_paths(inner, (*path, key))


@pytest.fixture
def command(monkeypatch):
    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["allennlp", *map(str, arguments)])
        allennlp()

    return command


def test_misspelling_any_key_of_the_demo_is_an_error_that_names_it(tmp_path):
    paths = list(key_paths(DEMO))
    assert len(paths) > 50
    for *outer, key in paths:
        part = config = json.loads(json.dumps(DEMO))
        for step in outer:
            part = part[step]
        part[slip := key[:-1] + key[-1] * 2] = part.pop(key)
        with pytest.raises(ConfigurationError) as caught:
            train_model(Params(config), tmp_path / "run")
        message = str(caught.value)
        assert slip in message and key in message.replace(slip, ""), (outer, key)
        assert ".".join(map(str, outer)) in message and not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    "changes, message",
    [
        ({"trainer.validation_metric": "+evalb_f1"}, r"Did you mean `\+evalb_f1_measure`"),
        ({"trainer.validation_metric": "evalb_f1_measure"}, "validation_metric: there is no"),
        ({"trainer.num_epochs": "3"}, "trainer.num_epochs must be a whole number"),
        ({"model.span_extractor.type": "span_atention"}, "Did you mean `span_attention`"),
        ({"sead": 2}, "sead is no key. Did you mean `seed`"),
        ({"traner.num_epochs": 2}, "unused keys: .'traner.num_epochs"),
        ({"trainer.optimizer.parameter_groups.0.0": ["transfromer"]}, "Did you mean `transformer`"),
        ({"train_data_path": {"trees": PTB, "tags": "x"}}, "train_data_path.tags would be ignored"),
        ({"train_data_path": "absent"}, "absent: no such file"),
        ({"trainer.optimizer.lr": -1}, "^trainer.optimizer: ValueError: Invalid learning rate"),
    ],
)
def test_a_mistake_is_one_short_message(
    command, tiny_bert, tmp_path, monkeypatch, changes, message
):
    arguments = ("train", CONFIGS / "demo.jsonnet", "-s", tmp_path / "run", "--force")
    arguments += ("-o", json.dumps(shrunk(tiny_bert, **changes)))
    with pytest.raises(SystemExit, match=message) as caught:
        command(*arguments)
    assert len(str(caught.value).splitlines()) == 2 and not list(tmp_path.rglob("*.th"))
    monkeypatch.setenv("SAPAR_TRACEBACK", "1")
    with pytest.raises((ValueError, ConfigurationError)):
        command(*arguments)


def test_the_indexer_and_the_embedder_must_agree_and_one_key_swaps_both(tiny_bert, tmp_path):
    other = save_tiny_bert(tmp_path / "other", width=16)
    indexer = "dataset_reader.token_indexers.words.model_name"
    train(tmp_path / "same pieces", tiny_bert, **{indexer: other})
    pieces = Path(other, "vocab.txt")
    pieces.write_text(pieces.read_text().replace("\na\nb\n", "\nb\na\n"))
    with pytest.raises(ConfigurationError, match="whose word pieces differ"):
        train(tmp_path / "run", tiny_bert, **{indexer: other})
    train(tmp_path / "run", tiny_bert, model_name=other)
    saved = (tmp_path / "run/config.json").read_text()
    assert saved.count(other) == 2 and tiny_bert not in saved


def test_one_seed_sets_the_first_weights(tiny_bert, tmp_path):
    def weights(name, seed):
        train(tmp_path / name, tiny_bert, seed=seed, trainer__optimizer={"type": "sgd", "lr": 0})
        return torch.load(tmp_path / name / "best.th")["span_scorer.hidden.weight"]

    first = weights("a", 1)
    assert torch.equal(first, weights("b", 1)) and not torch.equal(first, weights("c", 2))


def test_the_library_passes_on_seeds_and_the_recipes_options():
    call = (
        "lib.parser('c', lib.inputs.transformer('b', {last_layers: 2}) + lib.inputs.char_lstm(8), "
    )
    call += "recipe=lib.tuned_recipe(), span_extractor=lib.sa {ngram_dim: 4}, seed=7)"
    config = json.loads(_jsonnet.evaluate_snippet("config", LIB + call))
    embedders = config["model"]["text_field_embedder"]["token_embedders"]
    assert embedders["words"]["both_ends"] and embedders["words"]["last_layers"] == 2
    assert "both_ends" not in embedders["characters"]
    assert config["model"]["span_extractor"]["ngram_dim"] == 4
    assert [config[f"{x}_seed"] for x in ("random", "numpy", "pytorch")] == [7, 7, 7]


def test_an_epoch_prints_few_lines_and_the_log_has_the_rest(tiny_bert, tmp_path):
    changes = {"evaluate_on_test": True, "trainer.callbacks": DEMO["trainer"]["callbacks"]}
    result = run(*train_command(tmp_path / "run[1]", tiny_bert, **changes))
    for needless in ("`torch.cuda.amp", "patience was set"):
        assert needless not in result.stdout + result.stderr
    lines = [x for x in (result.stdout + result.stderr).splitlines() if x.strip()]
    lines = [x for x in lines if "it/s" not in x and "s/it" not in x]
    assert len(lines) <= 40, "\n".join(lines)
    for part in ("read 30 trees", "Epoch 1 of 1: loss", "Best on dev", "On test: F1", "its peak"):
        assert part in result.stdout
    assert "trainer.num_epochs = 1" in (tmp_path / "run[1]/out.log").read_text()
    assert Parser.load(tmp_path / "run[1]").parse("Go").tokens == ["Go"]


def test_predict_does_not_list_the_options_of_the_model(archive):
    result = run(sys.executable, "-m", "allennlp", "predict", archive, FIXTURES / "sentences.txt")
    assert result.stdout.count("prediction:") == 4
    assert "allennlp.common.params" not in result.stdout + result.stderr


def test_the_archive_after_ctrl_c_is_whole(tiny_bert, tmp_path, monkeypatch):
    stock = GradientDescentTrainer._train_epoch

    def interrupted(trainer, epoch):
        if epoch:
            raise KeyboardInterrupt
        return stock(trainer, epoch)

    monkeypatch.setattr(GradientDescentTrainer, "_train_epoch", interrupted)
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path, tiny_bert, trainer__num_epochs=2)
    with tarfile.open(tmp_path / "model.tar.gz") as archive:
        assert any(name.endswith("pieces.json") for name in archive.getnames())


def test_evaluate_prints_its_scores_at_any_batch_size(command, archive, capsys):
    command("evaluate", archive, f"{PTB}#dev", "--batch-size", "7")
    recorded = json.loads((archive.parent / "metrics.json").read_text())
    printed = json.loads(capsys.readouterr().out)
    assert printed["evalb_f1_measure"] == recorded["best_validation_evalb_f1_measure"]


def test_a_model_of_tags_gets_gold_ones_only_when_asked(command, archive, tiny_bert, tmp_path):
    trees = list(read_trees(f"{PTB}#601", reader="ptb"))
    (tmp_path / "gold").write_text("".join(f"{tree}\n" for tree in trees))
    (tags := tmp_path / "tags").write_text(
        "".join(" ".join(["NN"] * len(x.words)) + "\n" for x in trees)
    )
    data = {"trees": str(tmp_path / "gold"), "tags": str(tags)}
    call = f"lib.parser('c', '{tiny_bert}', pos_dim=4, recipe=lib.short_recipe())"
    (tmp_path / "config").write_text(LIB + call)
    model = train(tmp_path / "run", tiny_bert, tmp_path / "config", **everywhere(data))
    command("evaluate", model, json.dumps(data))
    command("evaluate", model, json.dumps(data | {"tags": "gold"}))
    for name, *more in (["evaluate"], ["predict", "--use-dataset-reader"]):
        with pytest.raises(SystemExit, match="flatter"):
            command(name, model, data["trees"], *more)

    parse = ["parse", str(model), data["trees"], "--input-format", "trees", "-o"]
    with losing(len(trees)):
        main([*parse, str(tmp_path / "flattered.jsonl")])
    assert "would flatter it" in (tmp_path / "flattered.jsonl").read_text()
    main([*parse, str(tmp_path / "on_gold"), "--tags", "gold"])
    main([*parse, str(tmp_path / "tagged"), "--tagger", str(archive)])
    tagged = Parser.load(model, tagger=archive).parse_many(tree.words for tree in trees)
    expected = [result.flat_tree().brackets for result in tagged]
    assert [tree.brackets for tree in read_trees(tmp_path / "tagged")] == expected
    main([*parse, str(tmp_path / "out"), "--tags", str(tags)])
    parser = Parser.load(model)
    for found, gold in zip(read_trees(tmp_path / "out"), trees, strict=True):
        expected = parser.parse(gold.words, pos_tags=["NN"] * len(gold.words)).flat_tree()
        assert (found.tags, found.brackets) == (gold.tags, expected.brackets)


def test_bfloat16_says_when_torch_cannot_tell(tiny_bert, tmp_path, monkeypatch, capsys):
    monkeypatch.delattr(torch.cpu, "get_capabilities", raising=False)
    train(tmp_path, tiny_bert, trainer__callbacks=["cpu_bfloat16"])
    assert "`cpu_bfloat16` needs a newer torch" in capsys.readouterr().out


def test_nltks_sample_can_be_a_lone_zip(tmp_path, monkeypatch):
    (tmp_path / "corpora").mkdir()
    with zipfile.ZipFile(tmp_path / "corpora/treebank.zip", "w") as zipped:
        zipped.writestr("treebank/combined/wsj_0001.mrg", "( (S (NN a)) )")
    monkeypatch.setattr("nltk.data.path", [str(tmp_path)])
    assert [tree.words for tree in read_trees("nltk:treebank")] == [("a",)]


def test_compare_takes_several_runs_of_each_system(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    right, half = "(S (NP (NN a)) (VB b))\n", "(S (VP (NN a)) (VB b))\n"
    for name, tree in {"gold": right, "a1": half, "a2": right, "b1": right, "b2": right}.items():
        Path(name).write_text(f"(TOP {tree.strip()})\n" * 3)
    main(["compare", "gold", "--system", "a", "a1", "a2", "--system", "b", "b1", "b2", "--json"])
    first, second = json.loads(capsys.readouterr().out)["over_seeds"]
    assert (first["f1"], first["deviation"]) == (75, pytest.approx(50 / 2**0.5))
    assert [second[key] for key in ("f1", "deviation", "f1_gain", "low", "high")] == [
        100,
        0,
        25,
        25,
        25,
    ]
