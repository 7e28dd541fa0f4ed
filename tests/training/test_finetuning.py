import itertools
import json
import shutil
import sys

import pytest
import torch
from allennlp.commands.evaluate import evaluate_from_archive
from allennlp.data import Batch
from allennlp.models import load_archive
from allennlp.training import GradientDescentTrainer

from sapar_allen import Parser, read_trees
from sapar_allen.cli.main import main
from sapar_allen.trees.syntax import parse_trees
from sapar_allen.trees.tree import Bracket
from tests.support import FIXTURES, PTB, load_predictor, tensors_of, train

NEW = "(TOP (S (NML (GENE zinc) (NN finger)) (VP (VBZ binds)) (. .)))"


def finetuned(archive, folder, text, *options):
    folder.mkdir(exist_ok=True)
    (folder / "trees").write_text(f"{text}\n" * 4)
    main(["finetune", str(archive), str(folder / "trees"), "-s", str(folder / "run"), *options])
    kept = shutil.move(folder / "run/model.tar.gz", folder)
    shutil.rmtree(folder / "run")
    return load_predictor(kept)


def steps(count):
    return "--epochs", "1", "-o", json.dumps({"data_loader.batches_per_epoch": count})


def test_fine_tuning_learns_new_labels_tags_and_ngrams(archive, tmp_path):
    predictor = finetuned(archive, tmp_path, NEW, *steps(60), "--dev", str(tmp_path / "trees"))
    result = predictor.predict_json({"tokens": parse_trees(NEW)[0].words, "explain": True})
    assert result["trees"] == NEW and predictor._model.temperature
    assert "zinc finger binds" in [x["ngram"] for x in result["constituents"][0]["ngrams"]]


def test_it_starts_from_the_old_weights_and_needs_nothing_but_the_archive(tmp_path):
    old = FIXTURES / "archives/v1.tar.gz"
    before = load_archive(old).model
    after = finetuned(old, tmp_path, NEW, "--epochs", "1", "--rate-scale", "1e-9")._model
    assert after.chains == [*before.chains, ("NML",)]
    for name, tensor in before.state_dict().items():
        kept = after.state_dict()[name][tuple(map(slice, tensor.shape))]
        assert torch.allclose(kept, tensor, atol=1e-6)
    again = finetuned(tmp_path / "model.tar.gz", tmp_path / "again", "(X (Y z))", "--epochs", "1")
    assert again._model.chains == [*after.chains, ("X",)]


def test_a_partial_tree_teaches_its_brackets_and_leaves_the_rest(archive, tmp_path):
    text = "(PARTIAL (XX The) (XX dog) (NML (XX ate) (XX the)) (XX bread) (XX .))"
    predictor = finetuned(archive, tmp_path, text, *steps(30), "--rate-scale", "0.2")
    result = predictor.predict_json({"sentence": "The dog ate the bread."})
    assert {("NML", 2, 4), ("S", 0, 6)} <= set(parse_trees(result["trees"])[0].brackets)
    assert "XX" not in predictor._model.vocab.get_token_to_index_vocabulary("pos_tags")


def test_a_mixed_batch_has_each_trees_own_loss_and_scores_the_whole_ones(archive, tmp_path):
    whole, partial = "(S (NP (PRP We)) (VP (VBD won)))", "(PARTIAL:NP (NP (XX a)) (ODD (XX b)))"
    (tmp_path / "trees").write_text(f"{whole}\n{partial}\n(PARTIAL (XX c))")
    loaded = load_archive(archive, overrides={"model.pos_loss_weight": 1e-9})
    instances = list(loaded.dataset_reader.read(tmp_path / "trees"))

    def loss(*chosen):
        (batch := Batch(chosen)).index_instances(loaded.model.vocab)
        return loaded.model.eval()(**batch.as_tensor_dict())["loss"].item()

    together = loss(*instances)
    assert loaded.model._metric._totals.sentences == 1
    first, second, nothing_known = map(loss, instances)
    assert second > 0 and nothing_known == pytest.approx(0, abs=1e-6)
    assert together == pytest.approx((first + second) / 3, abs=1e-4)


@pytest.mark.parametrize(
    "text, completes",
    [
        ("(PARTIAL (NP (XX We)) (XX won))", lambda found: ("NP", 0, 1) in found),
        ("(PARTIAL (XX We) (? (XX won)))", lambda found: (1, 2) in [x[1:] for x in found]),
        (
            "(PARTIAL:NP (XX We) (NP (XX won)))",
            lambda found: [x for x in found if x.label == "NP"] == [("NP", 1, 2)],
        ),
    ],
)
def test_a_files_partial_tree_sums_over_its_completions(archive, tmp_path, text, completes):
    (tmp_path / "trees").write_text(text)
    predictor = load_predictor(archive)
    model, (instance,) = predictor._model, predictor._dataset_reader.read(tmp_path / "trees")
    tensors = tensors_of(predictor, [instance])
    score, _ = model.span_scorer(*model.encode(tensors["tokens"], tensors["ngrams"])[1:])
    root, first, second = score(torch.tensor([[0, 0, 1]]), torch.tensor([[2, 1, 2]]))[0]
    totals = (root[:, None, None] + first[:, None] + second).flatten() / model.temperature
    places = ((0, 2), (0, 1), (1, 2))
    fits = [
        completes(
            [Bracket(x, *at) for chain, at in zip(chains, places, strict=True) for x in chain]
        )
        for chains in itertools.product(model.chains, repeat=3)
    ]
    expected = totals.logsumexp(0) - totals[torch.tensor(fits)].logsumexp(0)
    assert model(**tensors)["loss"].item() == pytest.approx(expected.item(), abs=1e-4)


def test_partial_trees_need_a_calibrated_model(tmp_path):
    with pytest.raises(SystemExit, match="sapar calibrate"):
        finetuned(FIXTURES / "archives/v1.tar.gz", tmp_path, "(PARTIAL (NP (XX a)))")


def test_bad_trees_leave_no_run_behind(archive, tmp_path):
    with pytest.raises(SystemExit, match="line 1"):
        finetuned(archive, tmp_path, "(S (NP")
    assert not (tmp_path / "run").exists()
    with pytest.raises(SystemExit, match="overrides do not fit"):
        finetuned(archive, tmp_path, NEW, "-o", '{"traner.num_epochs": 2}')


@pytest.mark.parametrize("loss", ["tree_crf", "span_cross_entropy"])
def test_each_loss_trains_a_parser(tmp_path, tiny_bert, loss):
    (tmp_path / "trees").write_text(f"{NEW}\n(S (NP (PRP We)) (VP (VB saw) (NP (PRP it))))")
    changes = {f"{key}_data_path": str(tmp_path / "trees") for key in ("train", "validation")}
    changes |= {"trainer.optimizer": {"type": "adam", "lr": 0.02}, "model.loss": {"type": loss}}
    archive = train(tmp_path / "run", tiny_bert, data_loader__batches_per_epoch=60, **changes)
    assert evaluate_from_archive(archive, str(tmp_path / "trees"))["evalb_f1_measure"] == 1


def test_a_failure_removes_only_what_it_made(archive, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "trees").write_text(NEW)
    (tmp_path / "mine").mkdir()
    for folder, problem in [("mine", "overrides do not fit"), ("new/..", "is not empty")]:
        with pytest.raises(SystemExit, match=problem):
            main(["finetune", str(archive), "trees", "-s", folder, "-o", '{"traner.x": 2}'])
        assert sorted(path.name for path in tmp_path.rglob("*")) == ["mine", "trees"]


def test_new_labels_and_tags_start_so_that_it_parses_as_it_did(archive, tmp_path):
    trees = "(NEW (ODD (GENE qq)) (STRANGE (RARE zz)))"
    finetuned(archive, tmp_path, trees, "--epochs", "1", "--rate-scale", "1e-9")
    words = [tree.words for tree in read_trees(f"{PTB}#dev", reader="ptb")]
    before, after = (Parser.load(x).parse_many(words) for x in (archive, tmp_path))
    assert list(map(str, after)) == list(map(str, before))


def test_a_second_time_keeps_the_lexicons_settings_and_scales_the_first_rates(archive, tmp_path):
    def settings(model):
        config = load_archive(model).config.as_dict(quiet=True)
        assert "start" not in json.dumps(config)
        return config["vocabulary"], config["trainer"]["optimizer"]["lr"]

    overrides = json.dumps({"vocabulary.max_length": 2})
    finetuned(archive, tmp_path, NEW, "--epochs", "1", "-o", overrides)
    finetuned(tmp_path / "model.tar.gz", tmp_path / "again", NEW, "--epochs", "1")
    first, second = (settings(x / "model.tar.gz") for x in (tmp_path, tmp_path / "again"))
    assert first == second == (settings(archive)[0] | {"max_length": 2}, 0.005)


def test_a_model_that_was_trained_in_parts_is_fine_tuned_in_parts(tmp_path):
    in_parts = {"type": "in_parts", "max_pieces": 60}
    overrides = json.dumps({"trainer.callbacks": [in_parts]})
    finetuned(FIXTURES / "archives/v1.tar.gz", tmp_path, NEW, "--epochs", "1", "-o", overrides)
    finetuned(tmp_path / "model.tar.gz", tmp_path / "again", NEW, "--epochs", "1")
    config = load_archive(tmp_path / "again/model.tar.gz").config.as_dict(quiet=True)
    assert config["trainer"]["callbacks"] == ["calibrate", "keep_freed_memory", in_parts]


def test_a_worse_model_is_not_passed_off(archive, tmp_path, capsys):
    dev = ("--dev", f"{PTB}#dev", "--dev-reader", "ptb")
    after = finetuned(archive, tmp_path, NEW, *steps(30), "--rate-scale", "20", *dev)
    f1 = json.loads((archive.parent / "metrics.json").read_text())[
        "best_validation_evalb_f1_measure"
    ]
    said = capsys.readouterr().out
    assert f"Dev F1 was {100 * f1:.2f} before" in said and "worse.tar.gz" in said
    assert "Epoch 1 of 1" in said and after._model.chains == load_archive(archive).model.chains


def test_the_same_command_continues_a_killed_run_from_standard_input(
    archive, tmp_path, monkeypatch
):
    stock, epochs = GradientDescentTrainer._train_epoch, []

    def train_epoch(trainer, epoch):
        epochs.append(trainer._start_after_epochs_completed)
        if len(epochs) == 2:
            raise KeyboardInterrupt
        return stock(trainer, epoch)

    monkeypatch.setattr(GradientDescentTrainer, "_train_epoch", train_epoch)
    (tmp_path / "trees").write_text(NEW)
    command = ["finetune", str(archive), "-", "-s", str(tmp_path / "r[1]"), "--epochs", "2"]
    with open(tmp_path / "trees") as piped:
        monkeypatch.setattr(sys, "stdin", piped)
        with pytest.raises(SystemExit, match="130"):
            main(command)
        main(command)
    assert epochs == [0, 0, 1, 1] and not (tmp_path / "r[1]/start").exists()
    assert ("NML",) in Parser.load(tmp_path / "r[1]")._engine.backend.abilities.chains


@pytest.mark.parametrize(
    "changes, message",
    [
        (
            {"model.hidden_dim": 64},
            "change the shape of span_scorer.hidden.bias from .32,. to .64,.",
        ),
        ({"model.pos_loss_weight": 0}, "tagger.0.bias from .32,. to nothing"),
        ({"model_name": "other"}, "keeps the model's encoder"),
    ],
)
def test_overrides_cannot_change_the_models_parts(archive, tmp_path, changes, message):
    with pytest.raises(SystemExit, match=message):
        finetuned(archive, tmp_path, NEW, "-o", json.dumps(changes))
