"""Named and shared models: how they are found, fetched and kept. The hub is a mock."""

import errno
import shutil
import subprocess
import sys
import tarfile
from types import SimpleNamespace

import huggingface_hub
import pytest
import spacy

from sapar_allen import Parser
from sapar_allen.cli.main import main
from sapar_allen.errors import ArchiveError, DownloadError
from sapar_allen.store.finding import path_for_torch
from sapar_allen.store.preparing import path_for_onnx_runtime
from tests.archive.conftest import ON_THE_HUB, SENTENCE, scores
from tests.support import PTB, load_predictor, python

pytest.importorskip("peft")
safetensors = pytest.importorskip("safetensors.numpy")


def cached(tmp_path):
    return [path for path in (tmp_path / "cache").iterdir() if path.is_dir()]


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

    path_for_torch("tiny")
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
    assert path_for_torch("tiny").parent == tmp_path / "cache"
    shutil.copy(archive, tmp_path / "tiny")
    assert path_for_torch("tiny") == tmp_path / "tiny/model.tar.gz"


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


@pytest.mark.parametrize("is_harmful, precision", [(False, "int8"), (True, "fp32")])
def test_a_packed_model_runs_in_int8_unless_that_changes_its_trees(
    made, hub, tmp_path, monkeypatch, is_harmful, precision
):
    from sapar_allen.runtime import graph_builder

    if is_harmful:
        stock = graph_builder.rounded_weight
        monkeypatch.setattr(graph_builder, "rounded_weight", lambda weight: stock(-30 * weight))
    (model,) = Parser.load(made / "tiny.tar.gz")._engine.backend.models
    assert model.runtime.precision == precision and len(cached(tmp_path)) == 1


def test_two_processes_at_once_after_a_killed_one_share_one_whole_copy(made, hub, tmp_path):
    folder = path_for_onnx_runtime(str(made / "tiny.tar.gz"))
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


def test_an_archive_that_was_tarred_again_and_a_gutted_cache_both_work(made, hub, tmp_path):
    with tarfile.open(made / "tiny.tar.gz") as archive:
        archive.extractall(tmp_path / "files")
    with tarfile.open(tmp_path / "again.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "files", ".")
    (path_for_onnx_runtime("tiny") / "weights.safetensors").unlink()
    assert scores(path_for_onnx_runtime("again.tar.gz", "fp32")) == scores("tiny")


def test_each_release_builds_its_own_copy(hub, monkeypatch):
    from sapar_allen.store import cache

    first = path_for_onnx_runtime("tiny")
    monkeypatch.setattr(cache, "VERSION", "99.0", raising=False)
    assert path_for_onnx_runtime("tiny") != first


def test_a_damaged_copy_in_the_cache_is_built_again(hub):
    expected = scores("tiny")
    for name in ("sapar/runtime/tables.onnx", "vocabulary/ngrams.txt"):
        file = path_for_onnx_runtime("tiny") / name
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
