"""A tiny packed model, and a mock of the hub that serves its encoder."""

import json
import shutil

import huggingface_hub
import pytest

from sapar_allen import Parser
from sapar_allen.archive import named
from sapar_allen.cli.main import main
from sapar_allen.decoding.stored_grammar import borrowed_grammar
from tests.support import PTB, save_tiny_bert, train

SENTENCE = "The old dog ate the bread in the garden."
ON_THE_HUB = "someone/bert"


def scores(model):
    return [x["score"] for x in Parser.load(model).parse(SENTENCE, k_best=3).k_best]


@pytest.fixture(scope="package")
def made(tmp_path_factory):
    """A run with adapters over an encoder whose folder has a hub's name, and its packed copy."""
    transformers = pytest.importorskip("transformers")
    pytest.importorskip("peft")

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
    borrowed_grammar(("VBZ",))  # while `en` can still be found
    monkeypatch.setattr(named, "FOLDER", weights)
    monkeypatch.setenv("SAPAR_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    return requests
