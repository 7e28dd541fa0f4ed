import json
import signal
import subprocess
import time

import pytest
import torch
from allennlp.commands.evaluate import evaluate_from_archive
from allennlp.common.checks import ConfigurationError
from allennlp.data import Batch, Vocabulary
from allennlp.data.data_loaders import MultiProcessDataLoader
from allennlp.models import load_archive

from sapar_allen.corpora.ptb import PennTreebank
from sapar_allen.data.readers import PennTreebankReader
from sapar_allen.errors import InputError
from sapar_allen.training.precision import multiplies_bfloat16
from sapar_allen.training.scheduler import WarmupPlateau
from tests.support import FIXTURES, PTB, load_predictor, run, train, train_command

SENTENCE = {"tokens": ["The", "dog", "ate", "the", "bread", "."]}
SMALL_LAYERS = {"type": "factored_transformer", "hidden_dim": 16, "feedforward_dim": 16}


def metrics_of(archive):
    return json.loads((archive.parent / "metrics.json").read_text())


def assert_parses(archive):
    assert load_predictor(archive).predict_json(SENTENCE)["trees"].endswith(")")


LSTM = {"type": "lstm", "hidden_size": 8, "bidirectional": True}


@pytest.mark.parametrize(
    "key, part, class_name",
    [
        ("span_extractor", "boundary_difference", "BoundaryDifferenceExtractor"),
        ("span_extractor", "span_attention", "SpanAttentionExtractor"),
        ("span_extractor", "categorical_span_attention", "CategoricalSpanAttention"),
        ("span_extractor", "bidirectional_endpoint", "BidirectionalEndpointSpanExtractor"),
        ("encoder", LSTM, "LstmSeq2SeqEncoder"),
    ],
)
def test_one_override_swaps_a_part(tmp_path, tiny_bert, key, part, class_name):
    part = part if isinstance(part, dict) else {"type": part}
    archive = train(tmp_path, tiny_bert, **{f"model.{key}": part})
    assert class_name in {type(module).__name__ for module in load_archive(archive).model.modules()}
    assert_parses(archive)


@pytest.mark.parametrize("path", ["ptb/brown", "genia", "craft#train", "spmrl#train", "ontonotes"])
def test_each_raw_format_trains(tmp_path, tiny_bert, path):
    paths = {f"{key}_data_path": f"{FIXTURES}/{path}" for key in ("train", "validation", "test")}
    archive = train(tmp_path, tiny_bert, dataset_reader__type="treebank", **paths)
    assert metrics_of(archive)["training_loss"] > 0
    assert_parses(archive)


def test_the_parser_learns_and_its_archive_scores_what_training_recorded(archive):
    recorded = metrics_of(archive)
    assert recorded["best_validation_evalb_f1_measure"] > 0.4
    metrics = evaluate_from_archive(archive, f"{PTB}#dev")
    assert metrics["pos_accuracy"] < 1
    for key in ("evalb_f1_measure", "evalb_complete_match", "pos_accuracy"):
        assert metrics[key] == recorded[f"best_validation_{key}"]


def test_a_grown_vocabulary_is_refused(archive):
    with pytest.raises(ConfigurationError, match="cannot take new labels"):
        evaluate_from_archive(archive, str(FIXTURES / "craft"), extend_vocab=True)


def test_the_loss_reaches_the_ngram_embeddings_and_delta(archive):
    # Dropout could hide the few matches of a rare length.
    loaded = load_archive(archive, overrides={"model.ngram_dropout": 0})
    batch = Batch(list(loaded.dataset_reader.read(f"{PTB}#train")))
    batch.index_instances(loaded.model.vocab)
    tensors = batch.as_tensor_dict()
    torch.manual_seed(0)
    loaded.model.train()(**tensors)["loss"].backward()
    extractor = loaded.model.span_scorer.extractor
    moved = extractor.ngram_embeddings.weight.grad.abs().sum(1) > 0
    assert moved[2:].float().mean() > 0.8 and not moved[:2].any()
    assert extractor.log_delta.grad.all() and extractor.log_delta.all()


def test_odd_trees_are_learned_and_written_back(tmp_path, tiny_bert):
    trees = [
        "(TOP (S (NP (PRP We)) (VP (VBD won))) (. !))",
        "(TOP (UH Hey))",
        "(TOP (S (NN \\) (NP (NP (NN \u200b) (NN \u00ad)))))",
    ]
    (tmp_path / "odd.mrg").write_text("\n".join(trees), encoding="utf-8")
    paths = {f"{key}_data_path": str(tmp_path / "odd.mrg") for key in ("train", "validation")}
    recipe = {"trainer.optimizer": {"type": "adam", "lr": 0.02}, "trainer.num_epochs": 40}
    predictor = load_predictor(train(tmp_path / "run", tiny_bert, **paths, **recipe))
    instances = list(predictor._dataset_reader.read(tmp_path / "odd.mrg"))
    assert [result["trees"] for result in predictor.predict_batch_instance(instances)] == trees


def test_unseen_chains_and_tags_are_missed_and_a_mistagged_stop_is_still_scored(archive, tmp_path):
    (tmp_path / "new.mrg").write_text("(TOP (NEW (ODD (NEWTAG dog) (. cat) (NN .))))")
    model = (loaded := load_archive(archive)).model.eval()
    batch = Batch(list(loaded.dataset_reader.read(tmp_path / "new.mrg")))
    batch.index_instances(model.vocab)
    assert model(**batch.as_tensor_dict())["loss"].isfinite()
    totals = model._metric._totals
    assert (totals.valid, totals.gold, totals.matched) == (1, 2, 0)
    assert model.get_metrics()["pos_accuracy"] == 0


def test_the_lexicon_never_sees_test_data(tmp_path, tiny_bert):
    for split in ("dev", "test"):
        (tmp_path / split).write_text(f"(NP (NN only{split}))\n" * 5)
    paths = {
        "validation_data_path": str(tmp_path / "dev"),
        "test_data_path": str(tmp_path / "test"),
    }
    train(tmp_path / "a", tiny_bert, "ptb_catsa.jsonnet", model__encoder=None, **paths)
    lexicon = Vocabulary.from_files(tmp_path / "a/vocabulary").get_token_to_index_vocabulary(
        "ngrams"
    )
    assert "onlydev" in lexicon and "onlytest" not in lexicon
    with pytest.raises(ConfigurationError, match="would see the test data"):
        train(tmp_path / "b", tiny_bert, datasets_for_vocab_creation=None, **paths)


def test_a_config_that_would_leave_the_tokenizer_behind_is_refused(tmp_path, tiny_bert):
    with pytest.raises(ConfigurationError, match="include_in_archive"):
        train(tmp_path, tiny_bert, include_in_archive=[])


def test_a_parser_can_do_without_a_pos_head_and_a_lexicon(tmp_path, tiny_bert):
    changes = {"model.pos_loss_weight": 0, "vocabulary.min_ngram_count": 10**6}
    archive = train(tmp_path, tiny_bert, **changes)
    assert "validation_pos_accuracy" not in metrics_of(archive)
    assert set(load_predictor(archive).predict_json(SENTENCE)["pos_tags"]) == {"XX"}


def test_loader_workers_read_each_tree_once():
    def sentences(workers):
        loader = MultiProcessDataLoader(
            PennTreebankReader(), f"{PTB}#train", batch_size=4, num_workers=workers
        )
        return sorted(str(x["sentences"].metadata.gold) for x in loader.iter_instances())

    assert sentences(2) == sentences(0)


def test_a_tree_over_the_limit_is_refused_or_skipped_on_request():
    with pytest.raises(InputError, match=r"tree \d+: \d+ words, over `max_words` \(20\)"):
        list(PennTreebankReader(max_words=20).read(f"{PTB}#dev"))
    assert len(list(PennTreebankReader(max_words=20, skip_bad_trees=True).read(f"{PTB}#dev"))) == 29


def test_the_rate_warms_up_and_halves_on_a_plateau():
    optimizer = torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=8.0)
    scheduler, rates = WarmupPlateau(optimizer, warmup_steps=2, patience=1), []
    for step, metric in enumerate([0.1, 0.5, 0.5, 0.6, 0.4, 0.6, 0.7], start=1):
        scheduler.step_batch(step)
        rates.append(optimizer.param_groups[0]["lr"])
        scheduler.step(metric)
    assert rates == [4, 8, 8, 8, 8, 8, 4]


def test_a_run_killed_mid_epoch_recovers_even_from_a_torn_checkpoint(tmp_path, tiny_bert):
    folder = tmp_path / "run"
    changes = {"train_data_path": f"{PTB}#train", "trainer.num_epochs": 4}
    changes["trainer.checkpointer"] = {"type": "atomic", "save_every_num_batches": 5}
    command = train_command(folder, tiny_bert, **changes)
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not list(folder.glob("training_state_e1_b[1-9]*")):
            time.sleep(0.01)
        process.kill()
    assert process.returncode == -signal.SIGKILL and not (folder / "model.tar.gz").exists()
    first_epoch = (folder / "metrics_epoch_0.json").read_text()
    (folder / "model_state_e3_b0.th").write_bytes((folder / "best.th").read_bytes()[:999])

    run(*command, "--recover")
    assert (folder / "metrics_epoch_0.json").read_text() == first_epoch
    metrics = metrics_of(folder / "model.tar.gz")
    assert metrics["epoch"] == 3
    assert metrics["validation_loss"] < json.loads(first_epoch)["validation_loss"]
    assert_parses(folder / "model.tar.gz")


def test_two_workers_train_and_report_the_scores_that_evaluate_gives(tmp_path, tiny_bert):
    # The first worker gets all the long trees, and so many more batches than the second.
    trees = sorted(PennTreebank().read(f"{PTB}#train"), key=lambda tree: -len(tree.words))
    mixed = [tree for pair in zip(trees[:100], trees[::-1], strict=False) for tree in pair]
    (tmp_path / "uneven").write_text("\n".join(map(str, mixed)))
    changes = {f"{key}_data_path": str(tmp_path / "uneven") for key in ("train", "validation")}
    changes |= {"distributed": {"cuda_devices": [-1, -1]}, "evaluate_on_test": True}
    changes |= {"trainer.optimizer": {"type": "adam", "lr": 0.02}, "trainer.num_epochs": 6}
    changes |= {"trainer.learning_rate_scheduler.warmup_steps": 2}
    run(*train_command(tmp_path / "run", tiny_bert, **changes), env={"GLOO_SOCKET_IFNAME": "lo"})
    archive = tmp_path / "run/model.tar.gz"
    for prefix, path in (("best_validation", str(tmp_path / "uneven")), ("test", f"{PTB}#test")):
        f1 = evaluate_from_archive(archive, path)["evalb_f1_measure"]
        assert metrics_of(archive)[f"{prefix}_evalb_f1_measure"] == f1 > 0


@pytest.mark.skipif(torch.__version__ < (2, 0), reason="CPU autocast lacks operators")
@pytest.mark.parametrize("extractor", ["categorical_span_attention", "bidirectional_endpoint"])
def test_mixed_precision_gives_nearly_the_same_loss_in_fp32(tmp_path, tiny_bert, extractor):
    changes = {"model.encoder": SMALL_LAYERS, "model.span_extractor.type": extractor}
    loaded = load_archive(train(tmp_path, tiny_bert, **changes))
    batch = Batch(list(loaded.dataset_reader.read(f"{PTB}#dev")))
    batch.index_instances(loaded.model.vocab)
    model, tensors = loaded.model.eval(), batch.as_tensor_dict()
    with torch.autocast("cpu", dtype=torch.bfloat16):
        loss = model(**tensors)["loss"]
    loss.backward()
    assert loss.dtype == torch.float32
    assert loss.item() == pytest.approx(model(**tensors)["loss"].item(), rel=0.02)
    assert all(x.grad.isfinite().all() for x in model.parameters() if x.requires_grad)


@pytest.mark.skipif(torch.__version__ < (2, 0), reason="CPU autocast lacks operators")
@pytest.mark.parametrize("able", [True, False])
def test_only_training_on_an_able_cpu_is_in_bfloat16(tmp_path, tiny_bert, monkeypatch, able):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": able}, raising=False)
    seen = set()

    def note(module, _, output):
        if isinstance(module, torch.nn.Linear):
            seen.add((module.training, output.dtype))

    with torch.nn.modules.module.register_module_forward_hook(note):
        train(tmp_path, tiny_bert, "wsj_sample_catsa.jsonnet", trainer__callbacks=["cpu_bfloat16"])
    assert seen == {(True, torch.bfloat16 if able else torch.float32), (False, torch.float32)}


@pytest.mark.parametrize(
    ("name", "features", "pays"),
    [
        ("AMD EPYC", ["avx512_bf16"], True),
        ("AMD EPYC", [], False),
        ("Intel Xeon", ["avx512_bf16"], False),
        ("Intel Xeon", ["avx512_bf16", "amx_bf16"], True),
    ],
)
def test_intel_needs_amx_for_bfloat16(monkeypatch, name, features, pays):
    known = {"cpu_name": name, **dict.fromkeys(features, True)}
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: known, raising=False)
    assert multiplies_bfloat16() is pays
