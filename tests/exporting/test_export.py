"""The exported model against its torch original, which is the oracle for every graph."""

import json
import shutil
import tarfile

import pytest
import torch
import transformers
from allennlp.commands.evaluate import evaluate_from_archive

from sapar_allen import Parser, read_trees
from sapar_allen.cli.main import main
from sapar_allen.decoding.request import Request
from sapar_allen.errors import ArchiveError
from sapar_allen.runtime.backend import OnnxBackend
from sapar_allen.runtime.filling import fill
from sapar_allen.text.sentence import Sentence
from tests.support import FIXTURES, PTB, everywhere, load_predictor, python, train

pytest.importorskip("onnxruntime")

WORDS = "model.text_field_embedder.token_embedders.words"
RECORDS = [{"tokens": x.words} for x in read_trees(f"{PTB}#dev", reader="ptb")][:20]
RECORDS += [
    {"tokens": ["qz"]},
    {"tokens": ["of", "the", "dog", "of", "the", "dog", "of", "the", "qzxvkwj"] * 4},
]
RECORDS += [{"sentence": "The dog ate the bread.", "require": [{"start": 1, "end": 3}]}]
LAYERS = {"type": "factored_transformer", "num_layers": 2, "hidden_dim": 16, "num_heads": 2}
LAYERS |= {"head_dim": 4, "feedforward_dim": 8, "num_positions": 7}
OTHER_INPUTS = {
    "dataset_reader.token_indexers": {
        "case": {"type": "letter_case"},
        "pos": {"type": "single_id", "namespace": "pos", "feature_name": "tag_"},
    },
    "model.text_field_embedder.token_embedders": {
        "case": {"type": "embedding", "num_embeddings": 6, "embedding_dim": 4},
        "pos": {"type": "embedding", "vocab_namespace": "pos", "embedding_dim": 6},
    },
}
VARIANTS = {
    "tuned": {
        f"{WORDS}.both_ends": True,
        f"{WORDS}.window": 16,
        "model.boundary_product": True,
        "model.loss": "tree_crf",
    },
    "factored": {"model.encoder": LAYERS, "model.span_extractor": {"type": "span_attention"}},
    "plain": {
        "model.encoder": LAYERS | {"factored": False},
        "model.span_extractor": "boundary_difference",
        "model.pos_loss_weight": 0,
    },
    "inputs": {
        f"{path}.{key}": part for path, parts in OTHER_INPUTS.items() for key, part in parts.items()
    },
}


def export(model, folder, precision="fp32"):
    main(["export", str(model), str(folder / "exported.tar.gz"), "--precision", precision])
    return folder / "exported.tar.gz"


def assert_same_answers(model, exported, **wishes):
    ours, theirs = Parser.load(exported), Parser.load(model)
    assert isinstance(ours._engine.backend, OnnxBackend)
    abilities = theirs._engine.backend.abilities
    assert ours._engine.backend.abilities == abilities
    records = RECORDS
    if abilities.needs_tags:
        records = [x | {"pos_tags": ["NN", "new"] * 3} for x in RECORDS[-1:]]
    wishes |= {
        "confidence": abilities.gives_probabilities,
        "k_best": 3,
        "explain": bool(abilities.explanation),
    }
    found, expected = ([x.record for x in y.parse_many(records, **wishes)] for y in (ours, theirs))
    for record in (*found, *expected):  # what is level may come in either order
        record["k_best"] = [x["score"] for x in record["k_best"]]
        for phrase in record["constituents"]:
            phrase.get("ngrams", []).sort(key=lambda x: x["ngram"])
    close = {"parse_float": lambda x: pytest.approx(float(x), abs=1e-3, rel=1e-4)}
    assert found == json.loads(json.dumps(expected), **close)


@pytest.fixture(scope="module")
def exported(archive, tmp_path_factory):
    return export(archive, tmp_path_factory.mktemp("export"), "int8")


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("variant", VARIANTS)
def test_in_fp32_both_back_ends_give_the_same_answers(variant, tiny_bert, tmp_path):
    changes = VARIANTS[variant] | {"trainer.optimizer": {"type": "adam", "lr": 0.1}}
    if variant == "inputs":
        changes |= everywhere({"trees": f"{PTB}#601", "tags": "gold"})
    model = train(tmp_path / "run", tiny_bert, **changes)
    assert_same_answers(model, export(model, tmp_path))


@pytest.mark.filterwarnings("ignore")
def test_so_they_do_where_a_chart_has_many_tiles(archive, tmp_path, monkeypatch):
    for module in ("chart.scores", "runtime.encoded_batch"):
        monkeypatch.setattr(f"sapar_allen.{module}.TILE", 4)
    monkeypatch.setattr("sapar_allen.runtime.encoded_batch._SPANS_AT_ONCE", 7)
    assert_same_answers(archive, export(archive, tmp_path))


def test_so_they_do_with_adapters_and_function_tags(tmp_path):
    model = FIXTURES / "archives/v2.tar.gz"
    assert_same_answers(model, export(model, tmp_path), function_tags=True)


def with_encoder(kind, tiny_bert, folder, layers=1, changes=(), **options):
    transformers.AutoTokenizer.from_pretrained(tiny_bert).save_pretrained(folder / kind)
    sizes = transformers.AutoConfig.from_pretrained(tiny_bert)
    keys = ("vocab_size", "hidden_size", "num_hidden_layers", "num_attention_heads")
    options |= {key: getattr(sizes, key) for key in keys} | {
        "intermediate_size": 16,
        "num_hidden_layers": layers,
    }
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(kind, initializer_range=0.3, **options)
    transformers.AutoModel.from_config(config).save_pretrained(folder / kind)
    return train(folder / "run", str(folder / kind), **dict(changes))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", ["roberta", "electra"])
def test_so_they_do_on_other_encoders(kind, tiny_bert, tmp_path):
    model = with_encoder(kind, tiny_bert, tmp_path, pad_token_id=0)
    assert_same_answers(model, export(model, tmp_path))
    assert Parser.load(export(model, tmp_path, "int8")).parse("Go home").tokens == ["Go", "home"]


@pytest.mark.filterwarnings("ignore")
def test_so_they_do_when_packed_with_the_top_layers_left_out(tiny_bert, tmp_path):
    model = with_encoder("bert", tiny_bert, tmp_path, layers=3, changes={f"{WORDS}.layers": 2})
    weights = torch.load(tmp_path / "run/best.th")
    assert {name.split(".layer.")[1][0] for name in weights if ".layer." in name} == {"0", "1"}
    main(["pack", str(model), str(tmp_path / "packed.tar.gz")])
    whole = export(tmp_path / "packed.tar.gz", tmp_path)
    assert_same_answers(model, export(model, tmp_path / "run"))
    assert (
        Parser.load(whole).parse("Go home").brackets == Parser.load(model).parse("Go home").brackets
    )


def test_a_trace_that_strays_from_its_source_is_refused(tiny_bert, tmp_path):
    model = with_encoder("longformer", tiny_bert, tmp_path, attention_window=4, pad_token_id=0)
    with pytest.raises(SystemExit, match="a `longformer`, cannot be exported"):
        export(model, tmp_path)
    assert not (tmp_path / "exported.tar.gz").exists()


@pytest.mark.parametrize(
    "weight, output",
    [("span_scorer.output", "scores"), ("function_tagger.output", "logits"), ("tagger.3", "tags")],
)
def test_a_graph_that_strays_in_any_output_is_refused(tmp_path, monkeypatch, weight, output):
    def fill_wrongly(graph, outline, weights):
        fill(graph, outline, weights | {f"{weight}.weight": -weights[f"{weight}.weight"]})

    monkeypatch.setattr("sapar_allen.runtime.assembly.fill", fill_wrongly)
    with pytest.raises(SystemExit, match=f"its {output} differ from the model's"):
        export(FIXTURES / "archives/v2.tar.gz", tmp_path)


def test_a_wide_layer_is_rounded_and_stays_close(tiny_bert, tmp_path):
    wide = LAYERS | {"hidden_dim": 512, "num_layers": 1}
    model = train(tmp_path / "run", tiny_bert, model__encoder=wide)
    with tarfile.open(export(model, tmp_path, "int8")) as files:
        assert b"MatMulIntegerToFloat" in files.extractfile("sapar/runtime/tables.onnx").read()
    ours, theirs = (
        Parser.load(path).parse(RECORDS[0], k_best=1).k_best[0]["score"]
        for path in (tmp_path / "exported.tar.gz", model)
    )
    assert ours == pytest.approx(theirs, rel=0.03) and ours != theirs


def test_a_part_with_no_graph_is_named_and_the_encoder_is_still_exported(
    tiny_bert, tmp_path, capsys
):
    model = train(tmp_path / "run", tiny_bert, model__span_extractor={"type": "endpoint"})
    assert Parser.load(export(model, tmp_path, "int8")).parse("Go").tokens == ["Go"]
    assert "model.span_extractor (`endpoint`) has no ONNX graph" in capsys.readouterr().out


def test_allennlp_scores_the_int8_model_about_the_same(archive, exported):
    full, int8 = (evaluate_from_archive(path, f"{PTB}#dev") for path in (archive, exported))
    assert int8["evalb_f1_measure"] == pytest.approx(full["evalb_f1_measure"], abs=0.03)
    assert int8["loss"] == pytest.approx(full["loss"], rel=0.02) and int8["loss"] != full["loss"]
    assert not any("transformer" in key for key in load_predictor(exported)._model.state_dict())


def test_in_int8_neither_the_batch_nor_the_threads_change_a_tree(exported, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    parser = Parser.load(exported, batch_pieces=64)
    assert list(map(str, parser.parse_many(RECORDS))) == [str(parser.parse(x)) for x in RECORDS]


def test_it_parses_without_torch_and_compiles_nothing(exported):
    code = """if True:
        import sys
        for name in "torch allennlp transformers spacy onnx safetensors nltk scipy".split():
            sys.modules[name] = None
        from sapar_allen.cli.main import main
        main(["parse", sys.argv[1], "--output-format", "jsonl", "--confidence", "--k-best", "2"])
    """
    lines = python(code, exported, input="Go\n" + "qzxvkwj " * 150).stdout.splitlines()
    assert [len(json.loads(line)["tokens"]) for line in lines] == [1, 150]


def test_ensembles_take_exported_models_alone_or_with_others(archive, exported):
    def score(*models):
        return Parser.load(*models).parse(RECORDS[0], k_best=1).k_best[0]["score"]

    assert score(exported, exported) == pytest.approx(score(exported))
    assert score(exported, archive) == pytest.approx(score(archive), rel=0.05)


def test_a_gpu_takes_the_cuda_provider(exported, monkeypatch):
    import onnxruntime

    asked = []

    def session(path, options, providers, **_):
        asked.append(providers[0])
        return stock(path, options, providers[-1:])

    stock = onnxruntime.InferenceSession
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: ["CUDAExecutionProvider"])
    monkeypatch.setattr(onnxruntime, "InferenceSession", session)
    with pytest.raises(ArchiveError, match="could not start on GPU 1"):
        Parser.load(exported, cuda_device=1)
    assert asked == [("CUDAExecutionProvider", {"device_id": 1})]


def test_a_damaged_graph_is_named(exported, tmp_path):
    with tarfile.open(exported) as files:
        files.extractall(tmp_path)
    (tmp_path / "sapar/manifest.json").unlink()
    (tmp_path / "sapar/runtime/spans.data").write_bytes(b"half")
    with pytest.raises(ArchiveError, match="spans.onnx could not be loaded"):
        Parser.load(tmp_path)
    shutil.rmtree(tmp_path / "sapar/encoders")
    with pytest.raises(ArchiveError, match="is damaged"):
        Parser.load(tmp_path)


def test_an_error_names_the_model_and_not_our_copy_of_it(archive, tmp_path):
    with tarfile.open(archive) as files:
        files.extractall(tmp_path / "mine")
    config = tmp_path / "mine/config.json"
    config.write_text(config.read_text().replace("categorical_span_attention", "unknown"))
    with pytest.raises(SystemExit, match="/mine could not be loaded"):
        export(tmp_path / "mine", tmp_path)


def test_exporting_twice_or_over_the_model_is_refused(archive, exported, tmp_path):
    with pytest.raises(SystemExit, match="no `transformer_words` encoder"):
        main(["export", str(exported), str(tmp_path / "again.tar.gz")])
    with pytest.raises(SystemExit, match="is a folder"):
        main(["export", str(archive), str(archive.parent)])
    with pytest.raises(SystemExit, match="is the model itself"):
        main(["export", str(archive), str(archive)])


def test_logits_far_larger_than_the_traced_examples_give_the_scores_of_torch(archive, tmp_path):
    shutil.unpack_archive(archive, model := tmp_path / "model")
    (model / "sapar/manifest.json").unlink()
    weights = torch.load(model / "weights.th")
    rows = (model / "vocabulary/ngrams.txt").read_text().splitlines()
    (table,) = (weights[name] for name in weights if "ngram_embeddings" in name)
    table[2:] *= 1e-3
    row = table[len(table) - len(rows) + rows.index("bread")]
    row *= 120 / row.norm()
    torch.save(weights, model / "weights.th")
    export(model, tmp_path)
    sentence = "The old dog ate the bread in the garden ."
    exported = Parser.load(tmp_path / "exported.tar.gz")
    (graphs,) = exported._engine.backend.models
    tables = graphs.tables([graphs.inputs(Request(Sentence(sentence.split())))])[0]
    assert max(tables["start_terms"].max(), tables["end_terms"].max()) > 1e39  # too much for fp32
    (found,), (expected,) = (
        parser.parse(sentence, k_best=1).k_best for parser in (exported, Parser.load(model))
    )
    assert found == expected | {"score": pytest.approx(expected["score"], rel=1e-3)}
