"""Each learned part of each shipped model is alive: without it, the scores change."""

import json
import logging
import math
import warnings

import pytest
import torch
from allennlp.commands.train import train_model_from_file
from allennlp.common import Params
from allennlp.data import Batch
from allennlp.models import load_archive

from sapar_allen.cli.main import main
from sapar_allen.corpora.ptb import PennTreebank
from tests.shrinking import save_tiny_zen, shrinking_overrides
from tests.support import CONFIGS, FIXTURES, PTB, load_predictor, train

SENTENCE = {"sentence": "The old dog ate the bread in the garden.", "explain": True}
TREES = [tree for tree in PennTreebank().read(f"{PTB}#train") if 6 < len(tree.words) < 12][:40]


@pytest.fixture(scope="module")
def trained(tmp_path_factory, tiny_bert):
    """Return a function that trains a shipped config for 25 steps, and gives its archive."""
    archives = {}

    def trained(config):
        if config in archives:
            return archives[config]
        if config == "en":
            pytest.importorskip("peft")
        folder = tmp_path_factory.mktemp("alive")
        (folder / "trees").write_text("".join(f"{tree}\n" for tree in TREES))
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("CTB_DIR", str(folder))
            patch.setenv("EN_DIR", str(folder))
            patch.setenv("ZEN_DIR", str(folder / "zen"))
            if "zen" in config:
                save_tiny_zen(folder / "zen")
            changes = shrinking_overrides(f"{config}.jsonnet", 16, tiny_bert)
            changes |= {"train_data_path": str(folder / "trees"), "dataset_reader.type": "treebank"}
            changes |= {"validation_data_path": None, "test_data_path": None}
            changes |= {"datasets_for_vocab_creation": ["train"], "vocabulary.min_pair_count": 2}
            changes |= {"vocabulary.min_ngram_count": 2}  # or so few trees would give no lexicon
            changes |= {"data_loader": {"batch_size": 8, "batches_per_epoch": 25}}
            changes |= {"trainer.optimizer": {"type": "adam", "lr": 0.01}, "trainer.callbacks": []}
            changes |= {"trainer.learning_rate_scheduler": None, "trainer.patience": None}
            train_model_from_file(CONFIGS / f"{config}.jsonnet", folder / "run", changes)
        return archives.setdefault(config, folder / "run/model.tar.gz")

    return trained


def zeroed(*fragments):
    def take_out(model):
        found = [x for name, x in model.named_parameters() if all(y in name for y in fragments)]
        assert found
        for parameter in found:
            parameter.data.zero_()

    return take_out


def level_attention(model):
    model.span_scorer.extractor._scale = 0.0


def no_zen_ngrams(model):
    model.text_field_embedder.token_embedder_words._ids.clear()


@pytest.mark.parametrize(
    "config, take_out",
    [
        pytest.param("ptb_catsa_pos", level_attention, id="CatSA's weights"),
        pytest.param("ptb_catsa_pos", zeroed("log_delta"), id="delta"),
        pytest.param("ptb_catsa_pos", zeroed("ngram_embeddings"), id="n-gram embeddings"),
        pytest.param("ptb_catsa_pos", zeroed("token_embedder_pos"), id="POS input"),
        pytest.param("ptb_catsa_pos", zeroed("encoder.positions"), id="factored positions"),
        pytest.param("ptb_sa", level_attention, id="SA's weights"),
        pytest.param("wsj_sample_catsa", level_attention, id="the tuned recipe's weights"),
        pytest.param("wsj_sample_catsa", zeroed("product.ends"), id="boundary product"),
        pytest.param("wsj_sample_catsa", zeroed("product.widths"), id="width embeddings"),
        pytest.param("en", level_attention, id="en's weights"),
        pytest.param("en", zeroed("lora_B"), id="en's adapters"),
        pytest.param("en", zeroed("extractor.query"), id="en's narrow n-grams"),
        pytest.param("en_fast", level_attention, id="en_fast's weights"),
        pytest.param("en_fast", zeroed("token_embedder_case"), id="en_fast's letter case"),
        pytest.param("ctb_zen_catsa", no_zen_ngrams, id="ZEN's n-grams"),
        pytest.param("ctb_zen_catsa", zeroed("ngrams.encoder", "dense"), id="ZEN's n-gram layers"),
        pytest.param("ptb_lstm_chart", zeroed("token_embedder_characters"), id="characters"),
        pytest.param("ptb_lstm_chart", zeroed("token_embedder_tokens"), id="word table"),
        pytest.param("ptb_seq2seq", zeroed("energy"), id="the decoder's attention"),
    ],
)
def test_taking_a_part_out_changes_the_scores(trained, config, take_out):
    loaded = load_archive(trained(config))
    reader, model = loaded.dataset_reader, loaded.model.eval()
    instances = [reader.text_to_instance(tree.words, tree.tags, tree) for tree in TREES]
    for instance in instances:
        reader.apply_token_indexers(instance)
    (batch := Batch(instances)).index_instances(model.vocab)
    tensors = batch.as_tensor_dict()

    def loss():
        encoded = model.encode(tensors["tokens"], tensors["ngrams"])
        return model._loss(encoded, tensors["sentences"], tensors["spans"]).item()

    before = loss()
    assert loss() == before
    take_out(model)
    assert abs(loss() - before) > 1e-4 * before  # rounding alone moves it a thousand times less


@pytest.mark.parametrize("config", sorted(path.name for path in CONFIGS.glob("*.jsonnet")))
def test_every_shipped_config_with_span_attention_has_the_kind_that_learns(config):
    names = ("CTB_DIR", "ATB_DIR", "MCTB_DIR", "ZEN_DIR", "EN_DIR", "ELMO_OPTIONS", "ELMO_WEIGHTS")
    params = Params.from_file(
        CONFIGS / config, ext_vars=dict.fromkeys((*names, "ZH_DIR", "XX_DIR", "ICON_DIR"), "")
    )
    extractor = params.as_dict(quiet=True)["model"].get("span_extractor", {"type": ""})
    others = ("ptb_sa", "demo", "student", "en", "en_fast", "zh", "xx")
    is_attention = extractor["type"].endswith("span_attention")
    assert is_attention == ("catsa" in config or config.removesuffix(".jsonnet") in others)
    assert not (extractor.get("scale_logits") or extractor.get("uniform_weights"))


def test_the_entropy_is_that_of_the_weights_that_explain_gives(archive, tmp_path):
    predictor = load_predictor(archive)
    result = predictor.predict_json(SENTENCE)
    shares = []
    for ngrams in {(x["start"], x["end"]): x["ngrams"] for x in result["constituents"]}.values():
        for size in range(5):
            weights = [x["weight"] for x in ngrams if x["ngram"].count(" ") == size]
            if len(weights) > 1:
                shares.append(-sum(x * math.log(x) for x in weights) / math.log(len(weights)))
    (tmp_path / "tree").write_text(result["trees"])
    (batch := Batch(list(predictor._dataset_reader.read(tmp_path / "tree")))).index_instances(
        predictor._model.vocab
    )
    with torch.no_grad():
        predictor._model(**batch.as_tensor_dict())
    found = predictor._model.get_metrics()["attention_entropy"]
    assert len(shares) > 2 and found == pytest.approx(sum(shares) / len(shares), abs=1e-4)


def test_live_attention_is_reported_and_draws_no_warning(archive):
    metrics = json.loads((archive.parent / "metrics.json").read_text())
    assert metrics["best_validation_attention_entropy"] < 0.9
    assert metrics["training_attention_entropy"] < 0.9
    assert "is uniform" not in (archive.parent / "out.log").read_text()
    predictor = load_predictor(archive)
    with warnings.catch_warnings():
        warnings.filterwarnings("error", ".*uniform")
        assert "trees" in predictor.predict_json(SENTENCE)


def test_uniform_attention_is_pointed_out_by_training_explain_and_ngrams(tmp_path, tiny_bert):
    records = []
    handler = logging.Handler()
    handler.emit = records.append
    logging.getLogger("sapar_allen.models").addHandler(handler)
    dead = train(
        tmp_path,
        tiny_bert,
        model__span_extractor={"type": "categorical_span_attention", "scale_logits": True},
    )
    logging.getLogger("sapar_allen.models").removeHandler(handler)
    assert any("attention is uniform" in record.getMessage() for record in records)
    with pytest.warns(UserWarning, match="attention is uniform"):
        load_predictor(dead).predict_json(SENTENCE)
    with pytest.warns(UserWarning, match="attention is uniform"):
        main(["ngrams", str(dead), str(FIXTURES / "sentences.txt"), "--input-format", "lines"])
