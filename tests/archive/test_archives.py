import io
import json
import os
import shutil
import tarfile
import tempfile

import pytest
import torch

from sapar_allen import Parser
from sapar_allen.archive.format import FORMAT_VERSION
from sapar_allen.errors import ArchiveError
from tests.support import (
    FIXTURES,
    load_predictor,
    python,
    run,
    save_tiny_bert,
    train,
    train_command,
)

SENTENCES = ["The old dog ate the bread in the garden.", "Did she say that it rained?", "Go"]
PREDICT = """
import json, socket, sys
socket.socket.connect = socket.getaddrinfo = lambda *_, **__: sys.exit("network")
import allennlp
from allennlp.predictors import Predictor
import sapar_allen
predictor = Predictor.from_path(sys.argv[1])
print(json.dumps([predictor.predict(sentence) for sentence in sys.argv[2:]]))
"""
OTHER_PYTHON = os.environ.get("SAPAR_OTHER_PYTHON")


def predictions(archive):
    predictor = load_predictor(archive)
    return [predictor.predict(sentence) for sentence in SENTENCES]


def test_no_time_is_spent_on_compressing_an_archive(archive):
    with tarfile.open(archive) as members:
        assert archive.stat().st_size > sum(member.size for member in members)


def test_an_archive_needs_no_data_encoder_cache_or_network(tmp_path):
    sources = tmp_path / "sources"
    encoder = save_tiny_bert(sources / "bert")
    shutil.copy(FIXTURES / "ptb/wsj/06/wsj_0601.mrg", sources / "train.mrg")
    (sources / "own.prm").write_text("DELETE_LABEL TOP\n")
    changes = {"train_data_path": f"{sources}/train.mrg", "model.evalb_rules": f"{sources}/own.prm"}
    archive = shutil.copy(train(sources / "run", encoder, **changes), tmp_path)
    expected = predictions(archive)
    shutil.rmtree(sources)
    env = {"HF_HOME": str(tmp_path / "empty"), "HF_HUB_OFFLINE": "0", "TRANSFORMERS_OFFLINE": "0"}
    assert (
        json.loads(python(PREDICT, archive, *SENTENCES, env=env, cwd=tmp_path).stdout) == expected
    )


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_an_archive_of_each_format_version_gives_the_trees_it_always_gave(version):
    if version == 2:
        pytest.importorskip("peft")
    expected = (FIXTURES / f"archives/v{version}.trees").read_text().splitlines()
    results = predictions(FIXTURES / f"archives/v{version}.tar.gz")
    assert [result["trees"] for result in results] == expected


@pytest.mark.skipif(not OTHER_PYTHON, reason="`make test-classic` names the other environment")
def test_archives_cross_between_the_environments_both_ways(archive, tmp_path):
    def there(path):
        return json.loads(run(OTHER_PYTHON, "-c", PREDICT, path, *SENTENCES).stdout)

    assert there(archive) == predictions(archive)
    make_encoder = (
        "import sys, pathlib, tests.support as s; s.save_tiny_bert(pathlib.Path(sys.argv[1]))"
    )
    run(OTHER_PYTHON, "-c", make_encoder, tmp_path / "bert", cwd=FIXTURES.parent)
    changes = {"trainer.num_epochs": 10, "trainer.optimizer": {"type": "adam", "lr": 0.01}}
    run(OTHER_PYTHON, *train_command(tmp_path / "run", str(tmp_path / "bert"), **changes)[1:])
    assert predictions(tmp_path / "run/model.tar.gz") == there(tmp_path / "run/model.tar.gz")


@pytest.fixture
def altered(archive, tmp_path, monkeypatch):
    """Copy the archive with one member changed or added, and unpack only within tmp_path/work."""
    (tmp_path / "work").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "work"))

    def altered(name, change=lambda _: b"", **attributes):
        with tarfile.open(archive) as source, tarfile.open(tmp_path / "new.tar.gz", "w:gz") as new:
            files = {m.name: source.extractfile(m).read() for m in source if m.isfile()}
            del files["sapar/manifest.json"]  # as a forger would
            name = next((known for known in files if known.endswith(name)), name)
            for path, data in (files | {name: change(files.get(name))}).items():
                member = tarfile.TarInfo(path)
                member.size = len(data)
                for key, value in attributes.items() if path == name else ():
                    setattr(member, key, value)
                new.addfile(member, io.BytesIO(data))
        return tmp_path / "new.tar.gz"

    return altered


def with_weights(change):
    def rewrite(data):
        buffer = io.BytesIO()
        torch.save(change(torch.load(io.BytesIO(data))), buffer)
        return buffer.getvalue()

    return rewrite


def test_members_that_leave_the_folder_are_refused(altered, tmp_path):
    for name, attributes in [
        ("../x", {}),
        (str(tmp_path / "work/x"), {}),
        ("link", {"type": tarfile.SYMTYPE, "linkname": str(tmp_path)}),
        ("link", {"type": tarfile.LNKTYPE, "linkname": str(tmp_path / "new.tar.gz")}),
    ]:
        with pytest.raises(ArchiveError, match="refused, because its member"):
            load_predictor(altered(name, **attributes))
        assert not list((tmp_path / "work").iterdir())


def test_a_pickled_object_among_the_weights_is_not_run(altered, tmp_path):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    with pytest.raises(ArchiveError, match="other than tensors"):
        load_predictor(altered("weights.th", with_weights(lambda w: w | {"x": MakesAFolder()})))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("shorthand", [False, True])
def test_a_config_cannot_call_a_function(altered, tmp_path, shorthand):
    def change(data):
        reader = {"type": "os.makedirs", "name": str(tmp_path / "ran")}
        return json.dumps(
            json.loads(data) | {"dataset_reader": reader["type"] if shorthand else reader}
        ).encode()

    with pytest.raises(ArchiveError, match="would import and call 'os.makedirs'"):
        load_predictor(altered("config.json", change))
    assert not (tmp_path / "ran").exists()


def test_an_encoder_config_cannot_ask_for_other_code(altered, archive):
    def change(data):
        asks = {"auto_map": {"AutoModel": "mine.Model"}, "_attn_implementation_internal": "a/b"}
        return json.dumps(json.loads(data) | asks | {"attn_implementation": "a/b"}).encode()

    assert predictions(altered("bert/config.json", change)) == predictions(archive)


def test_damage_is_named(altered, archive, tmp_path):
    without_bias = with_weights(lambda w: {k: v for k, v in w.items() if k != "tagger.0.bias"})
    with pytest.raises(RuntimeError, match="Missing keys: .*tagger.0.bias"):
        load_predictor(altered("weights.th", without_bias))
    with pytest.raises(ArchiveError, match="weights.th is cut short"):
        load_predictor(altered("weights.th", lambda data: data[:5000]))
    for size in (0, 5000, -4):
        (tmp_path / "cut.tar.gz").write_bytes(archive.read_bytes()[:size])
        with pytest.raises(ArchiveError, match="cut short"):
            load_predictor(tmp_path / "cut.tar.gz")


def test_a_later_format_version_asks_for_an_upgrade(altered):
    with pytest.raises(ArchiveError, match="format version 99.*Upgrade"):
        load_predictor(altered("format.json", lambda _: b'{"version": 99}'))


def test_an_archive_that_was_tarred_again_is_still_checked(tmp_path):
    with tarfile.open(FIXTURES / "archives/v1.tar.gz") as archive:
        archive.extractall(tmp_path / "files")
    (tmp_path / "files/link").symlink_to("config.json")
    with tarfile.open(tmp_path / "again.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "files", ".")
    with pytest.raises(ArchiveError, match="refused, because its member"):
        load_predictor(tmp_path / "again.tar.gz")
    shutil.rmtree(tmp_path / "files/sapar")  # or its weights would pass for another model's
    with pytest.raises(ArchiveError, match="no folder sapar"):
        Parser.load(tmp_path / "files")


@pytest.mark.parametrize("name, content", [("format.json", b"[]"), ("temperature.json", b"{")])
def test_a_damaged_file_of_ours_is_named(altered, name, content):
    with pytest.raises(ArchiveError, match=f"{name} is damaged"):
        Parser.load(altered(name, lambda _: content))
