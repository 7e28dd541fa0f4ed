"""A model is checked whole, within limits, at every door."""

import gzip
import json
import shutil
import tarfile

import pytest
from allennlp.models import load_archive

from sapar_allen import ArchiveError, Parser
from tests.support import FIXTURES


@pytest.fixture
def folder(quick_model, tmp_path):
    shutil.unpack_archive(quick_model, tmp_path / "model")
    return tmp_path / "model"


def test_the_loss_or_damage_of_any_file_is_named(folder):
    files = [x for x in folder.rglob("*") if x.is_file() and x.stat().st_size]
    files = [x for x in files if x.name not in ("manifest.json", "meta.json")]
    assert {"ngrams.txt", "spans.onnx", "temperature.json"} <= {file.name for file in files}
    for file in files:
        content = file.read_bytes()
        for damage in (file.unlink, lambda: file.write_bytes(content[:-2])):  # noqa: B023
            damage()
            with pytest.raises(ArchiveError, match=file.name):
                Parser.load(folder)
        file.write_bytes(content)
    assert Parser.load(folder).parse("Go")


def test_a_folder_from_before_the_manifest_is_not_used_without_its_lexicon(folder):
    (folder / "sapar/manifest.json").unlink(missing_ok=True)
    (folder / "vocabulary/ngrams.txt").unlink()
    with pytest.raises(ArchiveError, match="ngrams.txt"):
        Parser.load(folder)


def test_allennlp_does_not_trust_an_unpacked_folder(tmp_path):
    shutil.unpack_archive(FIXTURES / "archives/v1.tar.gz", tmp_path)
    config = json.loads((tmp_path / "config.json").read_text())
    config["dataset_reader"] = {"type": "os.mkdir", "path": str(tmp_path / "made")}
    (tmp_path / "config.json").write_text(json.dumps(config))
    with pytest.raises(ArchiveError, match="refused"):
        load_archive(tmp_path)


@pytest.mark.parametrize("load", [Parser.load, load_archive])
@pytest.mark.parametrize("size, count", [(21 * 10**9, 1), (0, 10_001)])
def test_an_archive_past_a_limit_is_refused_by_its_headers(tmp_path, load, size, count):
    member = tarfile.TarInfo("sapar/large")
    member.size = size
    (tmp_path / "model").write_bytes(gzip.compress(member.tobuf() * count + bytes(1024)))
    with pytest.raises(ArchiveError, match="20 GB in all"):
        load(tmp_path / "model")
