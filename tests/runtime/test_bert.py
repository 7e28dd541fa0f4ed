"""The built encoder, against the one in transformers."""

import numpy
import pytest
import torch
import transformers

from sapar_allen.features.pieces import Framed
from sapar_allen.runtime.bert import _samples, build_bert
from sapar_allen.runtime.bert_samples import sample_sentences
from sapar_allen.runtime.graph_builder import graph_file, module_weights
from sapar_allen.runtime.rounding import fixed_scale
from sapar_allen.runtime.session import Session

pytest.importorskip("onnxruntime")

SIZES = {"vocab_size": 300, "hidden_size": 64, "intermediate_size": 128, "num_attention_heads": 4}


class Letters:
    prefix, suffix = [2], [3]  # noqa: RUF012

    def framed(self, words):
        return Framed([2, *(4 + ord(word[0]) % 200 for word in words), 3], [], [])


def encoder(kind):
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(kind, num_hidden_layers=2, **SIZES)
    model = transformers.AutoModel.from_config(config).eval().requires_grad_(False)
    for weight in model.parameters():
        weight += 0.1 * torch.randn_like(weight)
    return model


def parts(model):
    return model.config.to_dict(), {name: x.numpy() for name, x in model.state_dict().items()}


def built(model, path, int8):
    with graph_file(path / "encoder.onnx", int8=int8) as graph:
        build_bert(graph, *parts(model), Letters(), last_layers=1)
    session = Session(path / "encoder.onnx")
    return lambda pieces, mask: session({"pieces": pieces, "mask": mask})["states"]


@pytest.mark.parametrize("kind", ["bert", "roberta"])
def test_the_samples_are_what_each_matrix_multiplies(kind):
    model, seen = encoder(kind), {}
    layer = model.encoder.layer[1]
    matrices = [layer.attention.self.key, layer.attention.output.dense]
    for matrix in (*matrices, layer.intermediate.dense, layer.output.dense):
        matrix.register_forward_pre_hook(lambda one, x: seen.setdefault(one, []).append(x[0][0]))
    for pieces in sample_sentences(Letters(), SIZES["vocab_size"], 510):
        positions = torch.arange(len(pieces))[None] + 2 * (kind == "roberta")
        model(torch.tensor([pieces]), position_ids=positions)
    config, weights = parts(model)
    layers = [module_weights(weights, f"encoder.layer.{depth}") for depth in (0, 1)]
    _, sample = _samples(config, module_weights(weights, "embeddings"), layers, Letters())
    for ours, theirs in zip(sample, seen.values(), strict=True):
        numpy.testing.assert_allclose(ours, torch.cat(theirs), atol=0.005)


@pytest.mark.parametrize(("int8", "most"), [(False, 1e-4), (True, 0.04)])
def test_the_states_are_close_to_those_of_transformers(int8, most, tmp_path):
    model, pieces = encoder("bert"), numpy.random.default_rng(1).integers(4, 300, (6, 30))
    theirs = model(torch.tensor(pieces))[0].numpy()
    ours = built(model, tmp_path, int8)(pieces, numpy.ones_like(pieces))
    spread = numpy.linalg.norm(theirs - theirs.mean(axis=(0, 1)))
    assert numpy.linalg.norm(ours - theirs) < most * spread


@pytest.mark.parametrize(("int8", "most"), [(False, 1e-4), (True, 0.04)])
def test_heads_and_units_that_nothing_reads_are_left_out(int8, most, tmp_path):
    model, pieces = encoder("bert"), numpy.random.default_rng(1).integers(4, 300, (6, 30))
    built(model, tmp_path / "whole", int8)
    for layer in model.encoder.layer:
        layer.attention.output.dense.weight[:, 16:50] = 0  # two heads, and a little of a third
        layer.output.dense.weight[:, ::2] = 0
    ours = built(model, tmp_path / "thin", int8)(pieces, numpy.ones_like(pieces))
    theirs = model(torch.tensor(pieces))[0].numpy()
    spread = numpy.linalg.norm(theirs - theirs.mean(axis=(0, 1)))
    assert numpy.linalg.norm(ours - theirs) < most * spread
    whole, thin = ((tmp_path / name / "encoder.data").stat().st_size for name in ("whole", "thin"))
    assert thin < whole


def test_in_int8_a_sentence_has_the_same_states_beside_any_other(tmp_path):
    states = built(encoder("bert"), tmp_path, int8=True)
    pieces = numpy.random.default_rng(1).integers(4, 300, (3, 20))
    mask = numpy.ones_like(pieces)
    numpy.testing.assert_array_equal(states(pieces, mask)[:1], states(pieces[:1], mask[:1]))


def test_a_fitted_scale_keeps_huge_features_from_rounding_the_others_away(tmp_path):
    chance = numpy.random.default_rng(2)
    sample, rows, weight = chance.normal(size=(3, 200, 64)).astype(numpy.float32)
    for vectors in (sample, rows):
        vectors[:, :2] = 5 * vectors[:, :2] + 60

    def error(fitted):
        with graph_file(tmp_path / f"{fitted}.onnx", int8=True) as graph:
            given = graph.input("rows", numpy.float32, "count", 64)
            if fitted:
                graph.round_features(given, fixed_scale(sample, headroom=1.5), sample)
            graph.rename(graph.linear(given, weight), "product")
            graph.output("product")
        found = Session(tmp_path / f"{fitted}.onnx")({"rows": rows})["product"]
        return numpy.linalg.norm(found - rows @ weight.T)

    assert error(fitted=True) < error(fitted=False) / 3
