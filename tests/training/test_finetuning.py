import itertools
import json
import shutil

import pytest
import torch
from allennlp.commands.evaluate import evaluate_from_archive
from allennlp.data import Batch
from allennlp.models import load_archive

from sapar_allen.cli.main import main
from sapar_allen.trees.syntax import parse_trees
from sapar_allen.trees.tree import Bracket
from tests.support import FIXTURES, load_predictor, tensors_of, train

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
