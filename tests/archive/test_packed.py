"""Adapters, and what a packed archive holds after training, fine-tuning and averaging."""

import json
import tarfile

import numpy
import pytest
from average import average, with_rounded_adapters

from sapar_allen import Parser
from sapar_allen.archive.run_files import ARRAYS
from sapar_allen.cli.main import main
from sapar_allen.store import packed
from sapar_allen.store.finding import path_for_torch
from tests.archive.conftest import ON_THE_HUB, SENTENCE, scores
from tests.support import FIXTURES, PTB, load_predictor, save_tiny_bert, train

pytest.importorskip("peft")
safetensors = pytest.importorskip("safetensors.numpy")


def test_adapters_learn_and_the_encoder_does_not(made):
    model = load_predictor(made / "run/model.tar.gz")._model
    ours = model.text_field_embedder.token_embedder_words.transformer.state_dict()
    theirs = safetensors.load_file(made / ON_THE_HUB / "model.safetensors")
    frozen = {k.replace("base_layer.", ""): x for k, x in ours.items() if "lora_" not in k}
    assert all((x.numpy() == theirs[name]).all() for name, x in frozen.items())
    ups = [x for name, x in ours.items() if "lora_B" in name]
    assert len(ups) == 6 and all(x.abs().sum() > 0 for x in ups)


def test_a_packed_archive_holds_nothing_of_the_encoder_or_of_the_makers_folders(made, tmp_path):
    with tarfile.open(made / "tiny.tar.gz") as archive:
        archive.extractall(tmp_path)
    names = [
        x
        for x in safetensors.load_file(tmp_path / "sapar/trained.safetensors")
        if ".transformer." in x
    ]
    assert names and all(name.endswith((".up", ".down")) for name in names)
    (pieces,) = tmp_path.rglob("pieces.json")
    assert "##a" not in pieces.read_text() and PTB not in (tmp_path / "config.json").read_text()


def test_a_model_with_adapters_can_be_exported(made, tmp_path):
    pytest.importorskip("onnxruntime")
    main(["export", str(made / "run"), str(tmp_path / "int8.tar.gz")])
    assert scores(tmp_path / "int8.tar.gz") == pytest.approx(scores(made / "run"), rel=0.05)


@pytest.mark.parametrize("version", [2, 3])  # of the same model
def test_a_stored_packed_archive_gives_the_tree_that_it_gave(tmp_path, monkeypatch, version):
    monkeypatch.setenv("SAPAR_CACHE", str(tmp_path))
    monkeypatch.chdir(FIXTURES / "archives")  # its encoder is the folder `v2-encoder`
    result = Parser.load(f"v{version}-packed.tar.gz").parse(SENTENCE, function_tags=True)
    assert result.brackets == (FIXTURES / "archives/v2-packed.trees").read_text().strip()


def test_a_wholly_trained_encoder_is_packed_as_its_changes(tmp_path, monkeypatch):
    import transformers

    monkeypatch.setenv("SAPAR_CACHE", str(tmp_path / "cache"))
    encoder = save_tiny_bert(tmp_path / "bert")
    transformers.AutoTokenizer.from_pretrained(encoder).save_pretrained(encoder)
    run = train(tmp_path / "run", encoder, trainer__optimizer={"type": "adam", "lr": 0.1})
    main(["pack", str(run), str(tmp_path / "packed.tar.gz")])
    with tarfile.open(tmp_path / "packed.tar.gz") as archive:
        kept = safetensors.load(archive.extractfile("sapar/trained.safetensors").read())
    theirs = safetensors.load_file(tmp_path / "bert/model.safetensors")
    trained = load_predictor(run)._model.state_dict()
    rebuilt = safetensors.load_file(path_for_torch(str(tmp_path / "packed.tar.gz")) / ARRAYS)
    changed = [name.removesuffix(".change") for name in kept if name.endswith(".change")]
    assert len(changed) >= 6 and not set(changed) & set(kept)
    for name in changed:
        change = abs(trained[name].numpy() - theirs[name.partition(".transformer.")[2]]).max()
        assert abs(trained[name].numpy() - rebuilt[name]).max() < change / 100


def trained_tensors(model):
    with tarfile.open(model) as archive:
        return safetensors.load(archive.extractfile(packed.TRAINED).read())


def test_a_packed_model_is_fine_tuned_by_its_adapters_and_packs_as_small_again(made, hub, tmp_path):
    rates = json.dumps({"trainer.callbacks": ["cpu_int8"], "trainer.optimizer.lr": 1e-4})
    main(["finetune", "tiny", f"{PTB}/wsj/06", "-s", "run", "--epochs", "1", "-o", rates])
    main(["pack", "run", "again.tar.gz"])
    before, after = map(trained_tensors, (made / "tiny.tar.gz", "again.tar.gz"))
    assert before.keys() == after.keys()
    for name in (name for name in before if name.endswith((".up", ".down"))):
        change = abs(after[name] - before[name]).mean()
        assert 0 < change < abs(before[name]).mean()


def test_rounding_moves_only_the_adapters_and_by_little():
    matrix = numpy.random.default_rng(0).normal(size=(32, 64)).astype("float32") / 50
    weights = {"a.lora_A.default.weight": matrix, "a.lora_B.default.weight": 0 * matrix}
    down, up, head = with_rounded_adapters(weights | {"head.weight": matrix}).values()
    assert head is matrix and not up.any()
    assert len(numpy.unique(down)) < 256 and (down.astype("float16") == down).all()
    assert abs(down - matrix).max() < abs(matrix).max() / 100


def test_two_stages_are_averaged_and_pack_as_small_again(made, hub, tmp_path):
    main(["finetune", "tiny", f"{PTB}/wsj/06", "-s", "run", "--epochs", "1"])
    main(["pack", "run", "again.tar.gz"])
    average(["tiny", "again.tar.gz"], f"{PTB}/wsj/06", tmp_path / "mean.tar.gz")
    stages = (made / "tiny.tar.gz", "again.tar.gz", "mean.tar.gz")
    first, second, mean = map(trained_tensors, stages)
    assert mean.keys() == second.keys()
    for name, tensor in first.items():
        rows = len(tensor)
        assert mean[name][:rows] == pytest.approx(tensor / 2 + second[name][:rows] / 2, abs=0.005)
        assert (mean[name][rows:] == second[name][rows:]).all()
