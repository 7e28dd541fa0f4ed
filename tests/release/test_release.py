"""What releases have documented and stored. The files in `fixtures/release/` are theirs.

Where CHANGELOG.md gives an upgrade step, a test here takes that step.
"""

import json
import shutil
import sys
import tarfile
from importlib import import_module

import _jsonnet
import pytest
import spacy
from allennlp.common.from_params import infer_constructor_params
from allennlp.predictors import Predictor
from spacy.tokens import DocBin

from sapar_allen.cli.main import main
from tests.support import CONFIGS, FIXTURES, run

RELEASE = FIXTURES / "release"
V1 = FIXTURES / "archives/v1.tar.gz"
SENTENCE = "The old dog ate the bread in the garden."
NAMES = [  # that the manual shows
    "sapar_allen:Parser",
    "sapar_allen:ParseError",
    "sapar_allen.data.fields:NgramField",
    "sapar_allen.data.lexicon:NgramLexicon",
    "sapar_allen.modules.span_attention:CategoricalSpanAttention",
    "sapar_allen.modules.span_attention:SpanAttentionExtractor",
    "sapar_allen.predictors.spacy_extensions:add_extensions",
]
NEW_DEFAULTS = {"scale_logits": False, "min_pair_count": 2}
IN_PARTS = {"type": "in_parts", "max_pieces": 1200}
CONFIG_NAMES = """
atb_catsa ctb_catsa ctb_zen_catsa demo mctb_zh_catsa ptb_baseline ptb_catsa ptb_catsa_cross_domain
ptb_catsa_pos ptb_lstm_chart ptb_sa ptb_self_attentive_charlstm ptb_self_attentive_elmo ptb_seq2seq
ptb_stock_parser ptb_xlnet_catsa_pos wsj_sample_catsa wsj_sample_charlstm wsj_sample_roberta_catsa
wsj_sample_seq2seq wsj_sample_stock_parser
"""


def stored(name):
    return json.loads((RELEASE / name).read_text())


@pytest.mark.parametrize("name", sorted(path.name for path in RELEASE.glob("examples/*")))
def test_the_manuals_examples_run(name, archive):
    code = (RELEASE / "examples" / name).read_text("utf-8")
    exec(code.replace("runs/demo/model.tar.gz", str(archive)), {})


@pytest.mark.parametrize("name", NAMES)
def test_import_paths_hold(name):
    module, attribute = name.split(":")
    assert callable(getattr(import_module(module), attribute))


@pytest.mark.parametrize("command, flags", stored("flags.json").items())
def test_commands_keep_their_flags(command, flags, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert set(flags) <= set(capsys.readouterr().out.replace(",", " ").split())


@pytest.mark.parametrize("base, parts", stored("parts.json").items())
def test_registered_names_keep_their_options_in_order_and_their_defaults(base, parts):
    module, _, name = base.rpartition(".")
    for part, options in parts.items():
        cls, constructor = getattr(import_module(module), name).resolve_class_name(part)
        found = infer_constructor_params(cls, constructor and getattr(cls, constructor))
        assert [key for key in found if key in options] == list(options), part
        options |= {key: x for key, x in NEW_DEFAULTS.items() if key in options}
        assert all(x == "..." or found[key].default == x for key, x in options.items()), part


@pytest.mark.parametrize("call, config", stored("configs.json").items())
def test_a_users_config_means_what_it_meant(call, config):
    steps = "lexicon_from=['train', 'validation']" + ", min_pair_count=1" * ("pair" not in call)
    call = call.replace(" recipe=", f" {steps}, recipe=").replace("'bert')", f"'bert', {steps})")
    source = f"local lib = import '{CONFIGS}/chart_parser.libsonnet'; {call}"
    found = json.loads(_jsonnet.evaluate_snippet("config", source))
    # These two change how a step is computed, and not its result.
    trainer = found["trainer"]
    trainer["callbacks"] = [x for x in trainer["callbacks"] if x != IN_PARTS]
    if trainer["optimizer"]["parameter_groups"] == [[["."], {"fused": True}]]:
        del trainer["optimizer"]["parameter_groups"]
    learns_grammar = "short_recipe" in call or "tuned_recipe" in call
    assert found["model"].pop("grammar", False) == learns_grammar
    assert found == config


def test_the_shipped_configs_are_still_there():
    assert set(CONFIG_NAMES.split()) <= {path.stem for path in CONFIGS.glob("*.jsonnet")}


def rounded(value):
    return json.loads(json.dumps(value), parse_float=lambda x: pytest.approx(float(x), abs=1e-3))


@pytest.mark.filterwarnings("ignore")
def test_records_get_the_answers_that_they_got(tmp_path, capsys):
    pairs = [json.loads(line) for line in (RELEASE / "records.jsonl").read_text().splitlines()]
    for pair in (pair for pair in pairs if "require" in pair["input"]):  # or its tags would follow
        pair["input"]["pos_tags"] = pair["output"]["pos_tags"]
    shutil.unpack_archive(V1, model := tmp_path / "model")
    (model / "sapar/temperature.json").write_text("1")  # which that release took for granted
    results = Predictor.from_path(model, import_plugins=False).predict_batch_json(
        [pair["input"] for pair in pairs]
    )
    assert results == rounded([pair["output"] for pair in pairs])
    assert list(map(list, results)) == [list(pair["output"]) for pair in pairs]
    (tmp_path / "in").write_text("".join(json.dumps(pair["input"]) + "\n" for pair in pairs[:-1]))
    formats = ["--input-format", "jsonl", "--output-format", "jsonl"]
    main(["parse", str(model), str(tmp_path / "in"), *formats])
    written = list(map(json.loads, capsys.readouterr().out.splitlines()))
    assert all(record.pop("sentence_text") for record in written)
    assert written == rounded(results[:-1])


def test_an_int8_archive_opens():
    pytest.importorskip("onnxruntime")
    from sapar_allen import Parser

    result = Parser.load(RELEASE / "int8.tar.gz").parse(SENTENCE)
    assert result.brackets == (RELEASE / "int8.trees").read_text().strip()


@pytest.mark.parametrize("name", ["docs", "docs-0.2.0"])
def test_saved_spacy_docs_open(name):
    from sapar_allen.predictors.spacy_extensions import add_extensions

    add_extensions()
    (doc,) = DocBin().from_disk(RELEASE / f"{name}.spacy").get_docs(spacy.blank("en").vocab)
    strings = [sentence._.parse_string for sentence in doc.sents]
    assert strings == (RELEASE / f"{name}.trees").read_text().splitlines()
    assert all(0 < p <= 1 for sentence in doc.sents for p in sentence._.probabilities)


def test_a_saved_pipeline_and_its_exported_model_open_without_torch(tmp_path):
    pytest.importorskip("onnxruntime")
    shutil.unpack_archive(RELEASE / "pipeline-0.2.0.tar.gz", tmp_path)
    expected = stored("pipeline-0.2.0.json")
    assert spacy.load(tmp_path / "pipeline")(SENTENCE)[:]._.parse_string in expected["trees"]
    program = """import json, sys
sys.modules["torch"] = None
from sapar_allen import Parser
asked = dict(confidence=True, explain=True, function_tags=True, k_best=2)
print(json.dumps(Parser.load(sys.argv[1]).parse(sys.argv[2], **asked).record))
"""
    found = run(sys.executable, "-c", program, tmp_path / "pipeline/sapar/model-0", SENTENCE)
    assert json.loads(found.stdout) == rounded(expected)


@pytest.mark.skipif(
    sys.version_info < (3, 11), reason="a checkpoint is for the torch that wrote it"
)
def test_a_half_finished_run_recovers(tmp_path):
    from sapar_allen import Parser

    with tarfile.open(RELEASE / "half-run.tar.gz") as archive:
        archive.extractall(tmp_path)
    before = (tmp_path / "run/metrics_epoch_1.json").read_text()
    command = ("-m", "allennlp", "train", "run/config.json", "-s", "run", "--recover")
    run(sys.executable, *command, "--include-package", "sapar_allen", cwd=tmp_path)
    metrics = json.loads((tmp_path / "run/metrics.json").read_text())
    assert (tmp_path / "run/metrics_epoch_1.json").read_text() == before and metrics["epoch"] == 3
    assert metrics["validation_loss"] < json.loads(before)["validation_loss"]
    assert Parser.load(tmp_path / "run").parse(SENTENCE).tokens[0] == "The"
