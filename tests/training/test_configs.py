import json
import shutil

import pytest
import torch
from allennlp.commands.train import train_model_from_file
from allennlp.common import Params

from sapar_allen.corpora.ptb import PennTreebank
from sapar_allen.training.precision import in_bfloat16
from sapar_allen.trees.syntax import parse_trees
from tests.shrinking import FAMILIES, save_tiny_elmo, save_tiny_zen, shrinking_overrides
from tests.support import CONFIGS, FIXTURES, PTB, everywhere, load_predictor, tensors_of

RECORD = {"tokens": ["The", "old", "dog", "(", "."], "pos_tags": ["DT", "JJ", "NN", "X", "."]}


@pytest.fixture(scope="module")
def few_trees(tmp_path_factory):
    path = tmp_path_factory.mktemp("few") / "trees"
    trees = [tree for tree in PennTreebank().read(f"{PTB}#train") if len(tree.words) < 7]
    path.write_text("".join(f"{tree}\n" for tree in trees[:6]))
    return str(path)


@pytest.mark.parametrize("config", sorted(path.name for path in CONFIGS.glob("*.jsonnet")))
def test_every_shipped_config_trains_archives_loads_and_predicts(
    tmp_path, tiny_bert, few_trees, monkeypatch, config
):
    folders = {"CTB_DIR": FIXTURES / "ctb", "ATB_DIR": FIXTURES / "atb", "MCTB_DIR": tmp_path}
    folders["EN_DIR"] = folders["ZH_DIR"] = folders["XX_DIR"] = folders["ICON_DIR"] = tmp_path
    if "elmo" in config:
        folders |= zip(("ELMO_OPTIONS", "ELMO_WEIGHTS"), save_tiny_elmo(tmp_path), strict=True)
    if "zen" in config:
        save_tiny_zen(folders.setdefault("ZEN_DIR", tmp_path / "zen"))
    for name, folder in folders.items():
        monkeypatch.setenv(name, str(folder))
    if config in ("en.jsonnet", "zh.jsonnet", "xx.jsonnet"):
        pytest.importorskip("peft")
    changes = shrinking_overrides(config, 8, tiny_bert)
    if not config.startswith(("ctb", "atb")):
        changes |= everywhere(
            {"trees": few_trees, "tags": "gold"} if "pos" in config else few_trees
        )
    changes["evaluate_on_test"] = True
    if "cross_domain" in config:
        del changes["test_data_path"]
    train_model_from_file(CONFIGS / config, tmp_path / "run", changes)
    shutil.rmtree(tmp_path / "zen", ignore_errors=True)

    metrics = json.loads((tmp_path / "run/metrics.json").read_text())
    assert 0 <= metrics["test_evalb_f1_measure"] <= 1 and metrics["training_loss"] > 0
    predictor = load_predictor(tmp_path / "run/model.tar.gz")
    result = predictor.predict_json(RECORD)
    if hasattr(predictor._model, "temperature"):  # ELMo, for one, has a memory
        scored = RECORD | {"k_best": 1}
        assert predictor.predict_json(scored) == predictor.predict_json(scored)
    assert set(result) == {"trees", "tokens", "pos_tags", "constituents"}
    assert parse_trees(result["trees"])[0].words == ("The", "old", "dog", "-LRB-", ".")


@pytest.mark.parametrize("family", FAMILIES)
def test_each_family_overfits_thirty_trees(overfit, family):
    metrics = json.loads((overfit(f"{family}.jsonnet").parent / "metrics.json").read_text())
    assert metrics["test_evalb_f1_measure"] >= 0.95


@pytest.mark.parametrize("family", FAMILIES)
def test_neighbours_in_a_batch_change_no_parse(overfit, family):
    predictor = load_predictor(overfit(f"{family}.jsonnet"))
    records = [{"sentence": x} for x in ("Go", "The dog ate the bread before dawn.", "We won.")]
    assert predictor.predict_batch_json(records) == list(map(predictor.predict_json, records))


def test_any_cell_of_the_grid_is_one_call(tmp_path):
    (tmp_path / "cell.jsonnet").write_text(
        f"(import '{CONFIGS}/chart_parser.libsonnet')"
        ".parser('c', 'bert', span_extractor='span_attention', pos_dim=8, tags='t')"
    )
    config = Params.from_file(tmp_path / "cell.jsonnet").as_flat_dict()
    assert config["test_data_path.tags"] == "t/test.tags"
    assert config["model.text_field_embedder.token_embedders.pos.embedding_dim"] == 8


@pytest.mark.skipif(torch.__version__ < (2, 0), reason="CPU autocast lacks operators")
@pytest.mark.parametrize("family", FAMILIES)
def test_each_family_parses_alike_in_bfloat16(overfit, family):
    predictor = load_predictor(overfit(f"{family}.jsonnet"))
    tree = next(iter(PennTreebank().read(overfit(f"{family}.jsonnet").parents[1] / "trees")))
    batch = tensors_of(
        predictor, [predictor._dataset_reader.text_to_instance(tree.words, gold=tree)]
    )
    with in_bfloat16("cpu"):
        loss, found = (
            predictor._model(**batch)["loss"],
            predictor.predict_json({"tokens": tree.words}),
        )
    assert loss.isfinite() and found == predictor.predict_json({"tokens": tree.words})
