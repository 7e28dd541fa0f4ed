"""A config that says nothing gets what is right, and a stored model keeps what it had."""

import json
import shutil
import sys

import _jsonnet
import pytest
import torch
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary

from sapar_allen import Parser
from sapar_allen.cli.main import main
from sapar_allen.modules.span_attention import CategoricalSpanAttention, SpanAttentionExtractor
from sapar_allen.training.config_checks import prepare_config
from tests.support import CONFIGS, FIXTURES, run

SENTENCE = "The old dog ate the bread in the garden."


def config_of(call):
    source = f"local lib = import '{CONFIGS}/chart_parser.libsonnet'; {call}"
    return json.loads(_jsonnet.evaluate_snippet("config", source))


@pytest.mark.parametrize("kind", [SpanAttentionExtractor, CategoricalSpanAttention])
def test_the_default_logits_are_those_of_equation_5(kind):
    torch.manual_seed(0)
    extractor = kind(8, Vocabulary(tokens_to_add={"ngrams": ["a", "b"]}), embedding_std=1.0)
    states, ngrams = torch.randn(1, 4, 8), torch.tensor([[[2, 1, 2], [3, 2, 3]]])
    vector = extractor(states, torch.tensor([[[1, 2]]]), ngrams=ngrams)[0, 0]
    embeddings = extractor.ngram_embeddings.weight[2:]
    torch.testing.assert_close(vector[8:], (embeddings @ vector[:8]).softmax(0) @ embeddings)


def test_attention_does_not_train_without_its_ngrams():
    extractor = SpanAttentionExtractor(8, Vocabulary(tokens_to_add={"ngrams": ["a"]}))
    with pytest.raises(ConfigurationError, match="ngrams"):
        extractor(torch.randn(1, 4, 8), torch.tensor([[[1, 2]]]))


@pytest.mark.parametrize("is_exported", [False, True])
def test_a_stored_model_that_omits_the_key_keeps_its_scaled_logits(tmp_path, is_exported):
    def weights(name, **options):
        folder = tmp_path / name
        shutil.unpack_archive(FIXTURES / "archives/v1.tar.gz", folder)
        config = json.loads((folder / "config.json").read_text())
        config["model"]["span_extractor"] |= options
        (folder / "config.json").write_text(json.dumps(config))
        if is_exported:
            pytest.importorskip("onnxruntime")
            main(
                ["export", str(folder), str(folder := tmp_path / f"{name}.gz"), "--precision=fp32"]
            )
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("warnings.warn", lambda *_, **__: None)  # of its uniform attention
            result = Parser.load(folder).parse(SENTENCE, explain=True)
        return [x["weight"] for x in result.constituents[0].ngrams]

    assert (
        weights("stored") == weights("on", scale_logits=True) != weights("off", scale_logits=False)
    )


def test_only_the_papers_setting_takes_its_lexicon_from_dev_and_joins_rare_pairs():
    ours, papers = (config_of(f"lib.{name}('corpus', 'bert')") for name in ("parser", "paper"))
    assert (ours["datasets_for_vocab_creation"], ours["vocabulary"]["min_pair_count"]) == (
        ["train"],
        2,
    )
    assert papers["datasets_for_vocab_creation"] == ["train", "validation"]
    assert papers["vocabulary"]["min_pair_count"] == 1
    del ours["datasets_for_vocab_creation"]
    prepare_config(ours)
    assert ours["datasets_for_vocab_creation"] == ["train"]


def test_random_seed_alone_seeds_everything():
    config = config_of("lib.parser('corpus', 'bert') + {random_seed: 7, numpy_seed: 3}")
    prepare_config(config)
    assert (config["pytorch_seed"], config["numpy_seed"]) == (7, 3)


def test_a_model_of_tags_is_tested_on_gold_ones_only_if_the_config_says_so():
    with pytest.raises(ConfigurationError, match="test_data_path: .* flatter"):
        prepare_config(config_of("lib.paper('corpus', 'bert', pos_dim=8)"))
    prepare_config(config_of("lib.paper('corpus', 'bert', pos_dim=8, tags='gold')"))
    config = Params.from_file(CONFIGS / "ptb_catsa_pos.jsonnet", ext_vars={"PTB_TAGS": "mine"})
    assert config["test_data_path"]["tags"] == "mine/test.tags"


def test_an_unset_variable_is_named_with_no_traceback(tmp_path, monkeypatch):
    monkeypatch.delenv("PTB_DIR")
    command = ("-m", "allennlp", "train", CONFIGS / "ptb_catsa.jsonnet", "-s", tmp_path / "run")
    message = run(sys.executable, *command, check=False).stderr
    assert "environment variable PTB_DIR" in message and "Traceback" not in message
