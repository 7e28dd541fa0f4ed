"""Adapters, packed archives, and the cache of named and shared models. The hub is a mock."""

import errno
import json
import shutil
import subprocess
import sys
import tarfile
from types import SimpleNamespace

import huggingface_hub
import pytest
import spacy
from average import average

from sapar_allen import Parser
from sapar_allen.archive import named, packed
from sapar_allen.archive.finding import ready_model
from sapar_allen.archive.run_files import ARRAYS
from sapar_allen.cli.main import main
from sapar_allen.errors import ArchiveError, DownloadError
from sapar_allen.runtime.preparing import runnable_model
from tests.support import FIXTURES, PTB, load_predictor, python, save_tiny_bert, train

pytest.importorskip("peft")
safetensors = pytest.importorskip("safetensors.numpy")

SENTENCE = "The old dog ate the bread in the garden."
ON_THE_HUB = "someone/bert"


def scores(model):
    return [x["score"] for x in Parser.load(model).parse(SENTENCE, k_best=3).k_best]


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A run with adapters over an encoder whose folder has a hub's name, and its packed copy."""
    import transformers

    folder = tmp_path_factory.mktemp("packed")
    encoder = save_tiny_bert(folder / ON_THE_HUB)
    transformers.AutoTokenizer.from_pretrained(encoder).save_pretrained(encoder)
    changes = {"train_data_path": f"{PTB}#601-701", "trainer.num_epochs": 3}
    changes |= {"model.text_field_embedder.token_embedders.words.adapter_rank": 2}
    changes |= {
        "trainer.optimizer": {"type": "adam", "lr": 0.02},
        "model.span_extractor.ngram_dim": 4,
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        train(folder / "run", ON_THE_HUB, **changes)
        main(["pack", "run", "tiny.tar.gz"])
    return folder


@pytest.fixture
def hub(made, tmp_path, monkeypatch):
    """Serve the encoder and a shared model, and make `tiny` a named model. Lists the requests."""
    served = tmp_path / "hub"
    shutil.copytree(made / ON_THE_HUB, served / ON_THE_HUB)
    (served / "someone/parser").mkdir()
    shutil.copy(made / "tiny.tar.gz", served / "someone/parser/model.tar.gz")
    (weights := tmp_path / "weights").mkdir()
    shutil.copy(made / "tiny.tar.gz", weights)
    card = {"summary": "A toy", "encoder": ON_THE_HUB, "encoder_megabytes": 1, "scores": {"dev": 5}}
    card["precision"] = "fp32"
    (weights / "tiny.json").write_text(json.dumps(card))
    requests = []

    def download(repository, file, revision, force_download=False):
        requests.append((repository, file))
        if force_download and (sound := tmp_path / "sound" / file).is_file():
            shutil.copy(sound, served / repository / file)
        if not (served / repository / file).is_file():
            raise ConnectionError("no route to the hub")
        return str(served / repository / file)

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(named, "FOLDER", weights)
    monkeypatch.setenv("SAPAR_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    return requests


def cached(tmp_path):
    return [path for path in (tmp_path / "cache").iterdir() if path.is_dir()]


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


def test_a_name_parses_as_the_trained_model_did_and_then_needs_no_network(made, hub, tmp_path):
    assert scores("tiny") == pytest.approx(scores(made / "run"), abs=0.05)
    assert len(hub) == 2
    shutil.rmtree(tmp_path / "hub")
    assert scores("tiny") and len(hub) == 2


def test_a_name_works_at_every_door(hub, tmp_path, capsys):
    expected = Parser.load("tiny").parse(SENTENCE).brackets
    (tmp_path / "in").write_text(SENTENCE)
    main(["download", "tiny"])
    path = capsys.readouterr().out.strip()
    assert load_predictor(path).predict(SENTENCE)["trees"] == expected
    assert load_predictor(tmp_path / "weights/tiny.tar.gz").predict(SENTENCE)["trees"] == expected
    for model in ("tiny", path, "hf://someone/parser", "hf://someone/parser/model.tar.gz@main"):
        main(["parse", model, "in", "-o", "out"])
        assert (tmp_path / "out").read_text().strip() == expected
    nlp = spacy.blank("en")
    nlp.add_pipe("sapar", config={"model": "tiny"})
    assert next(nlp(SENTENCE).sents)._.parse_string in expected
    main(["models"])
    assert "tiny  A toy" in capsys.readouterr().out

    ready_model("tiny")
    before = sorted((x, x.stat().st_mtime_ns) for x in (tmp_path / "cache").rglob("[!.]*"))
    (tmp_path / "trees").write_text("(S (NEW (NN a)) (VP (VB b)))\n")
    main(["finetune", "tiny", "trees", "-s", "tuned", "--epochs", "1"])
    main(["calibrate", "tiny", f"{PTB}/wsj/22", "calibrated.tar.gz"])
    assert scores("tuned") and scores("calibrated.tar.gz") == pytest.approx(
        scores("tiny"), abs=1e-3
    )
    assert before == sorted((x, x.stat().st_mtime_ns) for x in (tmp_path / "cache").rglob("[!.]*"))


def test_a_path_wins_over_a_name_unless_it_holds_no_model(hub, archive, tmp_path):
    (tmp_path / "tiny").mkdir()
    assert ready_model("tiny").parent == tmp_path / "cache"
    shutil.copy(archive, tmp_path / "tiny")
    assert ready_model("tiny") == tmp_path / "tiny/model.tar.gz"


def test_another_encoder_is_refused(hub, tmp_path):
    file = tmp_path / "hub" / ON_THE_HUB / "model.safetensors"
    tensors = {name: x.copy() for name, x in safetensors.load_file(file).items()}
    tensors["encoder.layer.0.output.dense.bias"][0] += 1e-3
    safetensors.save_file(tensors, file)
    with pytest.raises(ArchiveError, match="not the encoder that this model was trained on"):
        Parser.load("tiny")
    assert not cached(tmp_path)


def test_no_network_and_a_full_disk_are_named_and_leave_nothing(hub, tmp_path, monkeypatch):
    (tmp_path / "hub").rename(tmp_path / "away")
    with pytest.raises(DownloadError, match="could not fetch .* no route"):
        Parser.load("tiny")
    with pytest.raises(SystemExit, match="could not fetch model.tar.gz of someone/parser"):
        main(["download", "hf://someone/parser"])
    assert not cached(tmp_path)
    (tmp_path / "away").rename(tmp_path / "hub")

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("safetensors.numpy.save", full)
        with pytest.raises(DownloadError, match="No space left.*SAPAR_CACHE"):
            Parser.load("tiny")
    assert not cached(tmp_path) and scores("tiny")


def test_two_processes_at_once_after_a_killed_one_share_one_whole_copy(made, hub, tmp_path):
    folder = runnable_model("tiny", "fp32")
    expected = scores(folder)
    (folder / "weights.safetensors").write_bytes(b"half")
    folder.rename(folder.with_name(f".{folder.name}.killed.unfinished"))
    command = [sys.executable, "-m", "sapar_allen", "download", "tiny.tar.gz"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    processes = [subprocess.Popen(command, cwd=made, **pipes) for _ in range(2)]
    outputs, messages = zip(*(x.communicate(timeout=300) for x in processes), strict=True)
    assert outputs == (f"{folder}\n",) * 2 and "".join(messages).count("First use") == 1
    assert cached(tmp_path) == [folder] and scores(folder) == expected


def test_it_is_prepared_without_torch_and_a_command_that_needs_more_says_so(made, tmp_path):
    code = """if True:
        import sys
        sys.modules.update(dict.fromkeys("torch allennlp transformers spacy peft".split()))
        from sapar_allen.cli.main import main
        import importlib.metadata
        importlib.metadata.distributions = lambda **_: []
        main(["parse", "tiny.tar.gz"])
        main(["finetune", "tiny.tar.gz", "trees", "-s", "never"])
    """
    result = python(code, input="Go", cwd=made, env={"SAPAR_CACHE": str(tmp_path)}, check=False)
    assert " Go)" in result.stdout and "[train]" in result.stderr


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


def test_an_archive_that_was_tarred_again_and_a_gutted_cache_both_work(made, hub, tmp_path):
    with tarfile.open(made / "tiny.tar.gz") as archive:
        archive.extractall(tmp_path / "files")
    with tarfile.open(tmp_path / "again.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "files", ".")
    (runnable_model("tiny") / "weights.safetensors").unlink()
    assert scores("again.tar.gz") == scores("tiny")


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
    rebuilt = safetensors.load_file(ready_model(str(tmp_path / "packed.tar.gz")) / ARRAYS)
    changed = [name.removesuffix(".change") for name in kept if name.endswith(".change")]
    assert len(changed) >= 6 and not set(changed) & set(kept)
    for name in changed:
        change = abs(trained[name].numpy() - theirs[name.partition(".transformer.")[2]]).max()
        assert abs(trained[name].numpy() - rebuilt[name]).max() < change / 100


def test_each_release_builds_its_own_copy(hub, monkeypatch):
    from sapar_allen.archive import cache

    first = runnable_model("tiny")
    monkeypatch.setattr(cache, "VERSION", "99.0", raising=False)
    assert runnable_model("tiny") != first


def test_a_damaged_copy_in_the_cache_is_built_again(hub):
    expected = scores("tiny")
    for name in ("sapar/runtime/tables.onnx", "vocabulary/ngrams.txt"):
        file = runnable_model("tiny") / name
        file.write_bytes(file.read_bytes()[:40])
        assert scores("tiny") == expected


@pytest.mark.parametrize("name", ["model.safetensors", "tokenizer.json"])
def test_a_damaged_encoder_is_fetched_once_more(made, hub, tmp_path, name):
    shutil.copytree(made / ON_THE_HUB, tmp_path / "sound")
    (tmp_path / "hub" / ON_THE_HUB / name).write_bytes(b"cut")
    assert Parser.load("tiny").parse(SENTENCE)


@pytest.mark.parametrize(
    "status, cause", [(None, "Offline mode"), (401, "private"), (403, "refused"), (404, "no such")]
)
def test_a_refusal_is_not_blamed_on_the_network(monkeypatch, status, cause):
    def refuse(*_, **__):
        refusal = OSError("the hub's answer")
        refusal.response = SimpleNamespace(status_code=status)
        raise OSError("Please check your connection") from refusal

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", refuse)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", status is None)
    with pytest.raises(DownloadError, match=cause) as error:
        Parser.load("hf://someone/parser")
    assert "Check the network" not in str(error.value)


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
